package io.chunjun.core.connector;

import io.chunjun.core.row.Event;
import java.util.List;
import org.apache.flink.api.connector.source.Source;

/** A job's reading half, in the launching process. Every job is a list of tables. */
public interface SourceSide extends AutoCloseable {
  List<SourceTable> tables();

  /**
   * Plans the read. Most connectors return a {@code SplitSource}.
   *
   * @param orders one for each table
   */
  Source<Event, ?, ?> source(int parallelism, List<ReadOrder> orders);

  @Override
  default void close() {}
}
