package io.chunjun.connector.mysql.log;

import io.chunjun.core.error.JobFailedException;

/** The ways in which a binary log ends a job. */
final class Failures {
  private static final String SNAPSHOT =
      "A new snapshot is needed: run a sync with --reload '*', or any other job with --fresh.";

  private Failures() {}

  /** The log does not have all changes since the position. */
  static JobFailedException lost(String cause) {
    return new JobFailedException("Cannot go on in the binary log: " + cause + ".\n" + SNAPSHOT);
  }

  static JobFailedException unreadable(String place, RuntimeException cause) {
    return new JobFailedException(
        "Cannot decode the binary log after "
            + place
            + ": "
            + cause.getMessage()
            + ".\n"
            + SNAPSHOT,
        cause);
  }
}
