package io.chunjun.core.flink;

import io.chunjun.core.error.JobFailedException;

/**
 * The moments at which a crash is hardest to recover from. The contract suite names one in a system
 * property, which is surer than killing a job at the right time.
 */
public enum CrashPoint {
  /** A query's rows wait in the ledger, and no checkpoint covers them. */
  BEFORE_CHECKPOINT,
  /** The writer has a transaction's rows. */
  BEFORE_COMMIT,
  /** The target has committed them, and nothing else knows. */
  AFTER_COMMIT,
  /** A finished run has moved one of its files into place. */
  WHILE_PUBLISHING;

  /** The property whose point ends the process at once, as kill -9 does. */
  public static final String HALT_AT = "chunjun.halt-at";

  /** The property whose point fails the job, for one that runs in a test's own process. */
  public static final String FAIL_AT = "chunjun.fail-at";

  private static final int KILLED = 137;

  public void pass() {
    if (name().equals(System.getProperty(HALT_AT))) {
      System.err.println(announcement());
      Runtime.getRuntime().halt(KILLED);
    } else if (name().equals(System.getProperty(FAIL_AT))) {
      throw new JobFailedException(announcement());
    }
  }

  public String announcement() {
    return "Crashing at " + name() + ", as a system property asks.";
  }
}
