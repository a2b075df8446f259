package io.chunjun.core.log;

import io.chunjun.core.row.RowBatch;
import java.time.Instant;
import java.util.List;

/** What a {@link LogReader} tells, on the thread that polls it. */
public interface LogListener {
  /**
   * Comes before a transaction's rows, also when a reader starts inside one. A transaction without
   * rows for the listener needs only its {@link #reached}.
   *
   * @param position at or before exactly those positions whose snapshots have the transaction
   * @param time when it committed
   */
  void begin(String position, Instant time);

  /**
   * The batch for one change of a table, with its layout's columns. The reader adds an INSERT, a
   * DELETE, or an UPDATE_BEFORE and then an UPDATE_AFTER. An old image has at least the key, and
   * NULL where the log has nothing; in a table without a key it is whole. A new image has {@link
   * Unchanged#VALUE} where the log leaves an unchanged value out.
   */
  RowBatch change(Layout table);

  /** Whether foreign keys acted on the changes that follow. It is true at each begin. */
  void cascades(boolean acted);

  /**
   * A reader that starts at this position goes on right here. It is told after each transaction.
   */
  void reached(String position, Instant time);

  /**
   * The tables change here, in this order. A reader that starts at the position, with the changed
   * layouts, goes on right after them. That may be inside a transaction.
   */
  void tables(List<TableEvent> events, String position, Instant time);

  /** The reader has passed on all that the server had a moment ago. */
  void caughtUp();

  /** Asked after each change, each position and each list of table events. */
  boolean wantsMore();
}
