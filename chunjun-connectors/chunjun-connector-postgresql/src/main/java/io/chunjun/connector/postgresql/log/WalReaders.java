package io.chunjun.connector.postgresql.log;

import io.chunjun.core.log.LogReader;
import io.chunjun.core.log.LogReaders;
import io.chunjun.core.log.LogTask;

/** Opens readers of a job's slot. */
record WalReaders(LogAccess access) implements LogReaders {
  @Override
  public LogReader open(LogTask task) {
    return new WalReader(access, task);
  }

  @Override
  public boolean isAtOrBefore(String position, String other) {
    return LogPosition.parse(position).compareTo(LogPosition.parse(other)) <= 0;
  }

  @Override
  public String shown(String position) {
    return LogPosition.text(LogPosition.parse(position).commit());
  }
}
