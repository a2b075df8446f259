package io.chunjun.core.log;

import java.io.Serializable;

/** Travels with the job and opens a log's reader where it runs. */
public interface LogReaders extends Serializable {
  /**
   * The reader connects at its first poll, and fails there if the log no longer has the position.
   */
  LogReader open(LogTask task);

  /** As {@link ChangeLog#end}, on a connection of its own. */
  String end();

  /** Whether the first position is at or before the second. */
  boolean isAtOrBefore(String position, String other);

  /** A position for people, in the form that {@link LogStart.At} takes. */
  String shown(String position);

  /** Needed only where the log leaves out cascades. */
  default Collations collations() {
    return (column, texts) -> texts;
  }
}
