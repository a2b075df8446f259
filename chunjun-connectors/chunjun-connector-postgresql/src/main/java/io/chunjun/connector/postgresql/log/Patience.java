package io.chunjun.connector.postgresql.log;

import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.core.error.JobFailedException;
import java.sql.SQLException;
import java.time.Duration;

/** Waits for the server to come to some state. */
final class Patience {
  private static final long LONGEST_PAUSE_MILLIS = 100;

  /** A question to the server. */
  @FunctionalInterface
  interface Check {
    boolean holds() throws SQLException;
  }

  private Patience() {}

  /** Returns whether it came to hold in time. */
  static boolean within(Duration limit, Check check) throws SQLException {
    long start = System.nanoTime();
    for (long millis = 1; !check.holds(); millis = Math.min(2 * millis, LONGEST_PAUSE_MILLIS)) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      pause(millis);
    }
    return true;
  }

  static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("Interrupted while waiting for PostgreSQL.", e);
    }
  }

  static boolean isLockTimeout(SQLException e) {
    return SqlErrors.state(e).equals("55P03");
  }
}
