package io.chunjun.core.sql;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.internal.SplitBatcher;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.RowBatch;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The step from a source's events to the rows of a query that keeps its splits. */
final class SplitRows extends RichFlatMapFunction<Event, RowData> {
  private static final long serialVersionUID = 1L;

  private final DeclaredRows.Wanted wanted;
  private final boolean isLastButOne;
  private final Map<Integer, DeclaredRows> bySchema = new HashMap<>();
  private transient @Nullable SplitBatcher end;

  private SplitRows(DeclaredRows.Wanted wanted, boolean isLastButOne) {
    this.wanted = wanted;
    this.isLastButOne = isLastButOne;
  }

  static DataStream<RowData> of(
      DataStream<Event> events,
      DeclaredRows.Wanted wanted,
      TypeInformation<RowData> type,
      boolean isLastButOne) {
    return events.flatMap(new SplitRows(wanted, isLastButOne), type).name("rows").uid("rows");
  }

  @Override
  public void open(OpenContext context) {
    end = SplitBatcher.ofThisChain();
  }

  @Override
  public void flatMap(Event event, Collector<RowData> rows) {
    if (event instanceof Event.Rows batch) {
      DeclaredRows declared = requireNonNull(bySchema.get(batch.schemaId()), "unannounced schema");
      RowBatch fitted = declared.fitted(batch.batch());
      SplitBatcher last = requireNonNull(end);
      if (!isLastButOne || !last.passOn(batch.lane(), fitted)) {
        last.gather(
            batch.lane(), fitted.size(), () -> declared.forEachFitted(fitted, rows::collect));
      }
    } else if (event instanceof Event.Schema schema) {
      bySchema.put(schema.id(), wanted.from(schema.columns()));
    } else {
      requireNonNull(end).send(event);
    }
  }
}
