package io.chunjun.core.function;

import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.RepeatingTarget;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.connector.WriterFactory;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.flink.BatchSink;
import io.chunjun.core.plugin.Packed;
import io.chunjun.core.sql.FlinkTypes;
import io.chunjun.core.sql.RowCodec;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * A {@link SinkFunction} as a job's writer, which the job announces as at least once. One instance
 * runs at a time, for one transaction: it is opened, invoked, finished, checkpointed and closed
 * before its rows count as written. So no row stays behind in its buffers.
 */
@SuppressWarnings("deprecation") // The functions are deprecated, and connectors still bring them.
public abstract class FunctionSink implements SinkSide {
  private final TargetState state;
  private final JobContext context;

  /** The identity says, without any secret, what is written. */
  protected FunctionSink(String identity, JobContext context) {
    this.state = new RepeatingTarget(identity, context);
    this.context = context;
  }

  /** The function for rows of the type that {@link #rows} has chosen. */
  protected abstract SinkFunction<RowData> function(RowType rows);

  /** The type that it wants, with as many fields. A value that does not fit is a dirty row. */
  protected RowType rows(RowType offered) {
    return offered;
  }

  @Override
  public final Plan plan(List<SourceTable> sources) {
    RowType rows =
        rows(
            new RowType(
                sources.get(0).columns().stream()
                    .map(
                        column ->
                            new RowType.RowField(
                                column.name(), column.type().dataType().getLogicalType()))
                    .toList()));
    String label = state.identity();
    List<TargetTable> targets =
        Collections.nCopies(
            sources.size(),
            new TargetTable(label, FlinkTypes.columns(label, rows, context.zone()), ReadOrder.ANY));
    WriterFactory writers =
        new FunctionWriter.Factory(
            label, Packed.of(function(rows)), new RowCodec(rows.getChildren()));
    FitPolicy policy = FitPolicy.exactIn(context.zone());
    return new Plan(targets, BatchSink.of(sources, targets, policy, writers), 1);
  }

  @Override
  public final Optional<TargetState> state() {
    return Optional.of(state);
  }
}
