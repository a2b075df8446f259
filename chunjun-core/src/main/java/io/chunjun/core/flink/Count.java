package io.chunjun.core.flink;

/** What is counted for each table. */
public enum Count {
  READ("numRead"),
  /** The size of the rows read, in their batches. */
  BYTES("byteRead"),
  /** Rows that are committed. */
  WRITTEN("numWrite"),
  FILTERED("numFiltered"),
  DIRTY("nErrors"),
  /** Milliseconds from the start of each split to its commit. */
  MILLIS("readDuration"),
  /** In an endless job's first table: the epoch milliseconds up to which each reader has got. */
  CAUGHT_UP("caughtUpAt"),
  /** How many readers have added theirs, if that can be more than one. */
  FOLLOWERS("followers");

  /** The metric group whose value is the table's position in the job. */
  public static final String TABLE_GROUP = "table";

  private final String metric;

  Count(String metric) {
    this.metric = metric;
  }

  /** The name of the Flink counter. */
  public String metric() {
    return metric;
  }
}
