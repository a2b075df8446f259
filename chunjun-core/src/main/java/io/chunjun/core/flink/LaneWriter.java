package io.chunjun.core.flink;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.connector.BatchWriter;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.fit.RowFitter;
import io.chunjun.core.fit.RowRejectedException;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import io.chunjun.core.row.RowBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.jspecify.annotations.Nullable;

/**
 * One subtask of a {@link BatchSink}.
 *
 * <p>Invariant: one split is one transaction. Only the split's end commits it, never a checkpoint
 * or the end of input, and rows count as written only after that commit.
 */
final class LaneWriter implements SinkWriter<Event> {
  private final List<TargetTable> targets;
  private final FitPolicy policy;
  private final BatchWriter writer;
  private final TableCounters counters;
  private final Map<Integer, RowFitter> fitters = new HashMap<>();
  private @Nullable Lane open;
  private long sent;
  private long skipped;

  LaneWriter(
      List<TargetTable> targets, FitPolicy policy, BatchWriter writer, TableCounters counters) {
    this.targets = targets;
    this.policy = policy;
    this.writer = writer;
    this.counters = counters;
  }

  @Override
  public void write(Event event, Context context) {
    if (event instanceof Event.Rows rows) {
      write(rows);
    } else if (event instanceof Event.Schema schema) {
      TargetTable target = targets.get(schema.table());
      fitters.put(
          schema.id(), new RowFitter(target.label(), schema.columns(), target.columns(), policy));
    } else if (event instanceof Event.SplitEnd end) {
      commit(end.lane());
    }
  }

  @Override
  public void flush(boolean endOfInput) {
    if (endOfInput && open != null) {
      throw new IllegalStateException("The input ended inside split " + open);
    }
  }

  @Override
  public void close() {
    writer.close();
  }

  private void write(Event.Rows rows) {
    enter(rows.lane());
    int table = rows.lane().table();
    RowFitter fitter = requireNonNull(fitters.get(rows.schemaId()), "unannounced schema");
    try {
      RowBatch fitted = fitter.fit(rows.batch());
      writeOrBisect(table, fitter, fitted, 0, fitted.size());
      sent += fitted.size();
    } catch (RowRejectedException e) {
      counters.add(table, Count.DIRTY, 1);
      throw new JobFailedException(e.rejection().describe());
    }
  }

  /** Halves a refused range, in order, until the row at fault stands alone. */
  private void writeOrBisect(int table, RowFitter fitter, RowBatch batch, int from, int to)
      throws RowRejectedException {
    try {
      skipped += writer.write(table, batch, from, to);
    } catch (RowsRefusedException e) {
      if (to - from == 1) {
        List<Rejection.Cell> row = Rejection.cells(fitter.columns(), batch, from);
        List<Rejection.Cell> offending =
            row.stream().filter(cell -> e.columns().contains(cell.column())).toList();
        throw new RowRejectedException(
            new Rejection(
                targets.get(table).label(), offending, String.valueOf(e.getMessage()), row));
      }
      int middle = (from + to) >>> 1;
      writeOrBisect(table, fitter, batch, from, middle);
      writeOrBisect(table, fitter, batch, middle, to);
    }
  }

  private void commit(Lane lane) {
    enter(lane);
    writer.commit(lane);
    counters.add(lane.table(), Count.WRITTEN, sent - skipped);
    counters.add(lane.table(), Count.FILTERED, skipped);
    open = null;
    sent = 0;
    skipped = 0;
  }

  private void enter(Lane lane) {
    if (open != null && !open.equals(lane)) {
      throw new IllegalStateException("Split " + lane + " arrived inside split " + open);
    }
    open = lane;
  }
}
