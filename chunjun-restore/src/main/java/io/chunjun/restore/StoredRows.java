package io.chunjun.restore;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.TaggedValue;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/** A source of rows that the launcher holds, such as dirty rows. */
public final class StoredRows {
  private static final int ROWS_IN_SPLIT = 500;

  /** Each value is a {@link TaggedValue}. */
  private record Rows(List<List<String>> rows) implements Serializable {}

  private final List<SourceTable> tables;
  private final Map<Lane, Rows> lanes = new LinkedHashMap<>();

  public StoredRows(List<SourceTable> tables) {
    this.tables = tables;
  }

  /** Adds a table's rows, and returns which of them each new lane has. */
  public <T> Map<Lane, List<T>> add(
      int table, List<T> items, Function<T, List<@Nullable Object>> values) {
    Map<Lane, List<T>> added = new HashMap<>();
    for (List<T> part : Lists.partition(items, ROWS_IN_SPLIT)) {
      Lane lane = new Lane(table, added.size());
      added.put(lane, part);
      lanes.put(
          lane,
          new Rows(
              part.stream()
                  .map(item -> values.apply(item).stream().map(TaggedValue::of).toList())
                  .toList()));
    }
    return added;
  }

  /** The source of all rows that were added. */
  public Source<Event, ?, ?> source(List<ReadOrder> orders) {
    List<ReadTask.Assignment> all =
        lanes.keySet().stream().map(lane -> new ReadTask.Assignment(lane, "", null)).toList();
    return SplitSource.of(
        tables,
        new ReadTask("", orders, all, RateLimit.NONE, false),
        lane -> requireNonNull(lanes.get(lane.lane())),
        Reader::new);
  }

  public List<SourceTable> tables() {
    return tables;
  }

  /** Gives each split as it was stored. */
  private static final class Reader implements SplitReader<Rows> {
    private Iterator<List<String>> rows = Collections.emptyIterator();

    @Override
    public void open(Rows split, Map<String, String> view) {
      rows = split.rows.iterator();
    }

    @Override
    public boolean fill(RowBatch batch) {
      while (rows.hasNext() && !batch.isFull()) {
        List<String> row = rows.next();
        for (int i = 0; i < batch.width(); i++) {
          batch.column(i).add(TaggedValue.parse(row.get(i)));
        }
        batch.endRow();
      }
      return rows.hasNext();
    }

    @Override
    public void close() {}
  }
}
