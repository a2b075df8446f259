package io.chunjun.core.connector;

/** One item of a check. A failed one refuses the job, and its text has the remedy. */
public record Finding(Level level, Topic topic, String text) {
  public static final Finding EXACTLY_ONCE =
      passed(
          Topic.GUARANTEE,
          "exactly once, by a ledger in the target; after a crash the same command goes on");

  /** How it came out. */
  public enum Level {
    PASSED,
    WARNED,
    FAILED
  }

  /** What it is about, in the order in which the items are listed. */
  public enum Topic {
    CONNECTION,
    GRANTS,
    ROW_SECURITY,
    LOG,
    TABLE,
    TYPE,
    CASCADES,
    SPLITS,
    DDL,
    GUARANTEE
  }

  public static Finding passed(Topic topic, String text) {
    return new Finding(Level.PASSED, topic, text);
  }

  public static Finding warned(Topic topic, String text) {
    return new Finding(Level.WARNED, topic, text);
  }

  public static Finding failed(Topic topic, String text) {
    return new Finding(Level.FAILED, topic, text);
  }
}
