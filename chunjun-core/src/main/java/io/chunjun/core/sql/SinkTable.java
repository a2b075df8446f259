package io.chunjun.core.sql;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.flink.BatchSink;
import io.chunjun.core.flink.EventType;
import io.chunjun.core.internal.Batcher;
import io.chunjun.core.internal.Delivery;
import io.chunjun.core.internal.SplitBatcher;
import io.chunjun.core.row.Event;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** A connector's writer as a SQL table. */
public final class SinkTable implements DynamicTableSink, SupportsWritingMetadata {
  private final Function<JobContext, SinkSide> opener;
  private final Takes takes;
  private final Map<String, DataType> offered;
  private DeclaredTable table;
  private List<String> metadata = List.of();

  /** What the query gives. The planner says so when it first asks, and never in a batch. */
  private @Nullable ChangelogMode given;

  /** The kinds of row that it can be given. */
  public enum Takes {
    INSERTS,
    CHANGES_BY_KEY,
    ALL_CHANGES
  }

  public SinkTable(DeclaredTable table, Function<JobContext, SinkSide> opener, Takes takes) {
    this(table, opener, takes, Map.of());
  }

  SinkTable(
      DeclaredTable table,
      Function<JobContext, SinkSide> opener,
      Takes takes,
      Map<String, DataType> offered) {
    this.offered = offered;
    this.table = table;
    this.opener = opener;
    this.takes = takes;
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    if (takes == Takes.INSERTS) {
      return ChangelogMode.insertOnly();
    }
    given = requireNonNullElse(given, requested);
    ChangelogMode.Builder mode = ChangelogMode.newBuilder();
    requested.getContainedKinds().stream()
        .filter(kind -> takes == Takes.ALL_CHANGES || kind != RowKind.UPDATE_BEFORE)
        .forEach(mode::addContainedKind);
    // Flink would refuse the NULLs of a delete that has only its key.
    return mode.keyOnlyDeletes(takes == Takes.CHANGES_BY_KEY && table.notNullBesideKey().isEmpty())
        .build();
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    return new DataStreamSinkProvider() {
      @Override
      public DataStreamSink<?> consumeDataStream(
          ProviderContext provider, DataStream<RowData> rows) {
        CheckpointConfig checkpoints = rows.getExecutionEnvironment().getCheckpointConfig();
        boolean recovers =
            context.isBounded()
                || (checkpoints.isCheckpointingEnabled()
                    && !checkpoints.isUnalignedCheckpointsEnabled()
                    && checkpoints.getCheckpointingConsistencyMode()
                        == CheckpointingMode.EXACTLY_ONCE);
        return write(
            rows,
            getParallelism().orElse(Math.max(1, rows.getParallelism())),
            recovers ? Launch.Recovery.CHECKPOINT_OR_START : Launch.Recovery.NOTHING);
      }

      @Override
      public Optional<Integer> getParallelism() {
        return table.options().find(TableOptions.SINK_PARALLELISM).map(Long::intValue);
      }
    };
  }

  @Override
  public Map<String, DataType> listWritableMetadata() {
    return offered;
  }

  @Override
  public void applyWritableMetadata(List<String> keys, DataType consumed) {
    metadata = keys;
    table = table.projected((RowType) consumed.getLogicalType());
  }

  @Override
  public DynamicTableSink copy() {
    SinkTable copy = new SinkTable(table, opener, takes, offered);
    copy.given = given;
    copy.metadata = metadata;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return table.name();
  }

  private DataStreamSink<?> write(DataStream<RowData> rows, int wished, Launch.Recovery recovery) {
    List<Column> columns = table.columns();
    Launch.Write write =
        table
            .launch()
            .write(
                new SourceTable(table.name(), columns, -1),
                this::open,
                requireNonNullElse(given, ChangelogMode.insertOnly()),
                recovery);
    if (!table.options().isSet(TableOptions.SINK_PARALLELISM)) {
      table
          .launch()
          .offer(
              new Launch.End(
                  rows,
                  results ->
                      results
                          .transform(
                              "batches", new EventType(), new SplitBatcher(columns, table.codec()))
                          .uid("batches")));
    }
    long mostRows = table.options().get(TableOptions.FLUSH_ROWS);
    Batcher batcher =
        write.waits()
            ? new Batcher(columns, table.codec(), Long.MAX_VALUE, 0)
            : new Batcher(
                columns,
                table.codec(),
                mostRows == 0 ? Long.MAX_VALUE : mostRows,
                table.options().get(TableOptions.FLUSH_MILLIS));
    DataStream<Event> events =
        rows.transform("batches of " + table.name(), new EventType(), batcher)
            .setParallelism(wished > write.plan().mostWriters() ? 1 : wished);
    Sink<Event> sink = write.plan().sink().apply(Journal.NONE);
    return sink instanceof BatchSink batches
        ? new Delivery(batches, columns, write.waits(), write.journal(), write.tally())
            .attachTo(events, table.name())
        : events.sinkTo(sink).name("write " + table.name()).setParallelism(events.getParallelism());
  }

  private SinkSide open() {
    SinkSide sink = opener.apply(table.context(1));
    sink.endsInMetadata(metadata);
    return sink;
  }
}
