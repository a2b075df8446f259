package io.chunjun.connector.postgresql.log;

import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.log.LogReader;
import io.chunjun.core.log.LogReaders;
import io.chunjun.core.log.LogTask;
import java.sql.SQLException;

/** Opens readers of a job's slot. */
record WalReaders(LogAccess access) implements LogReaders {
  @Override
  public LogReader open(LogTask task) {
    return new WalReader(access, task);
  }

  @Override
  public String end() {
    try (PostgresSession session = access.administer()) {
      return LogPosition.text(new LogCatalog(session, access).mark());
    } catch (SQLException e) {
      throw SqlErrors.failure("Cannot mark the log of " + access.endpoint(), e);
    }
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
