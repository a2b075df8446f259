package io.chunjun.core.log;

import java.io.Serializable;
import java.time.Instant;

/** Where a new job begins. */
public sealed interface LogStart extends Serializable {
  /** Copies the tables, and then follows. */
  record Snapshot() implements LogStart {}

  /** Follows, and copies nothing. */
  record Now() implements LogStart {}

  /** A position as the database's users write it. */
  record At(String position) implements LogStart {}

  /** The first transaction that committed at this time or later. */
  record Since(Instant time) implements LogStart {}
}
