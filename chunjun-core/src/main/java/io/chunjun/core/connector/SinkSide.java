package io.chunjun.core.connector;

import io.chunjun.core.row.Event;
import java.util.List;
import org.apache.flink.api.connector.sink2.Sink;

/** A job's writing half, in the launching process. The methods are called in this order. */
public interface SinkSide extends AutoCloseable {
  /** Gives each source table its target, or refuses. It changes nothing. */
  Plan plan(List<SourceTable> sources);

  /**
   * Runs once, after every check and before the first row. Returns whether it may have changed the
   * tables, which are then planned again.
   */
  default boolean prepare() {
    return false;
  }

  /** Runs once, after the last row is committed. */
  default void finish() {}

  /** Whether the rows go to standard output. */
  default boolean printsRows() {
    return false;
  }

  @Override
  default void close() {}

  /**
   * How the job writes.
   *
   * @param targets one for each source table
   * @param sink for most connectors a {@code BatchSink}
   * @param mostWriters how many may write at the same time
   */
  record Plan(List<TargetTable> targets, Sink<Event> sink, int mostWriters) {}
}
