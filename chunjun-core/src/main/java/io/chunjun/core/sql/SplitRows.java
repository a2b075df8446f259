package io.chunjun.core.sql;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.internal.SplitBatcher;
import io.chunjun.core.row.Event;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The step from a source's events to the rows of a query that keeps its splits. */
final class SplitRows extends RichFlatMapFunction<Event, RowData> {
  private static final long serialVersionUID = 1L;

  private final DeclaredRows.Wanted wanted;
  private final Map<Integer, DeclaredRows> bySchema = new HashMap<>();
  private transient @Nullable SplitBatcher end;

  SplitRows(DeclaredRows.Wanted wanted) {
    this.wanted = wanted;
  }

  @Override
  public void open(OpenContext context) {
    end = SplitBatcher.ofThisChain();
  }

  @Override
  public void flatMap(Event event, Collector<RowData> rows) {
    if (event instanceof Event.Rows batch) {
      DeclaredRows declared = requireNonNull(bySchema.get(batch.schemaId()), "unannounced schema");
      requireNonNull(end)
          .gather(
              batch.lane(),
              batch.batch().size(),
              () -> declared.forEach(batch.batch(), rows::collect));
    } else if (event instanceof Event.Schema schema) {
      bySchema.put(schema.id(), wanted.from(schema.columns()));
    } else {
      requireNonNull(end).send(event);
    }
  }
}
