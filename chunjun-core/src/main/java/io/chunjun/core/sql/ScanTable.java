package io.chunjun.core.sql;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Condition;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Selection;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.flink.EventType;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.row.Event;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/** A connector's reader as a SQL table, to scan or to look rows up in. */
public sealed class ScanTable
    implements ScanTableSource,
        LookupTableSource,
        SupportsProjectionPushDown,
        SupportsLimitPushDown,
        SupportsReadingMetadata
    permits FilteringTable, PartitionedTable {
  private final BiFunction<Selection, JobContext, SourceSide> opener;

  private final ChangelogMode changes;
  private final DeclaredTable whole;
  private final Map<String, DataType> offered;
  private DeclaredTable table;
  private List<String> metadata = List.of();
  private Condition condition = Condition.ALWAYS;
  private long limit;

  /** {@code changes} are the kinds of row that the source gives. */
  public ScanTable(
      DeclaredTable table,
      ChangelogMode changes,
      BiFunction<Selection, JobContext, SourceSide> opener) {
    this(table, changes, opener, Map.of());
  }

  ScanTable(
      DeclaredTable table,
      ChangelogMode changes,
      BiFunction<Selection, JobContext, SourceSide> opener,
      Map<String, DataType> offered) {
    if (changes.keyOnlyDeletes() && !table.notNullBesideKey().isEmpty()) {
      throw new RefusedException(
          "A delete in table "
              + table.name()
              + " may have only its key. Remove NOT NULL from "
              + String.join(", ", table.notNullBesideKey())
              + ", here and in the tables that get its rows.");
    }
    this.changes = changes;
    this.whole = table;
    this.offered = offered;
    this.table = table;
    this.opener = opener;
  }

  ScanTable(ScanTable other) {
    this(other.whole, other.changes, other.opener, other.offered);
    this.table = other.table;
    this.metadata = other.metadata;
    this.condition = other.condition;
    this.limit = other.limit;
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return changes;
  }

  @Override
  public boolean supportsNestedProjection() {
    return false;
  }

  @Override
  public void applyProjection(int[][] fields, DataType projected) {
    table = table.projected((RowType) projected.getLogicalType());
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    return offered;
  }

  @Override
  public void applyReadableMetadata(List<String> keys, DataType produced) {
    metadata = keys;
    table = table.projected((RowType) produced.getLogicalType());
  }

  FitPolicy policy() {
    return table.policy();
  }

  void narrow(Collection<Condition> conditions) {
    condition =
        new Condition.All(Stream.concat(Stream.of(condition), conditions.stream()).toList());
  }

  @Override
  public void applyLimit(long rows) {
    limit = rows;
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    TypeInformation<RowData> rows = context.createTypeInformation(table.type());
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext provider, StreamExecutionEnvironment environment) {
        return scan(environment, rows);
      }

      @Override
      public boolean isBounded() {
        try (SourceSide source = open()) {
          return !source.isEndless();
        }
      }
    };
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    try (SourceSide source = open()) {
      return Lookups.provider(
          table, wanted(), source, Stream.of(context.getKeys()).map(path -> path[0]).toList());
    }
  }

  @Override
  public DynamicTableSource copy() {
    return new ScanTable(this);
  }

  @Override
  public String asSummaryString() {
    return table.name();
  }

  private DataStream<RowData> scan(
      StreamExecutionEnvironment environment, TypeInformation<RowData> rows) {
    int wished =
        table
            .options()
            .find(TableOptions.SCAN_PARALLELISM)
            .map(Long::intValue)
            .orElse(Math.max(1, environment.getParallelism()));
    try (SourceSide source = open()) {
      DataStream<RowData> planned =
          read(
              source, table.launch().scan(table.name(), source, wished), wished, environment, rows);
      table
          .launch()
          .offer(
              new Launch.Start(
                  planned,
                  this::open,
                  wished,
                  events -> SplitRows.of(events, wanted(), rows, false),
                  events -> SplitRows.of(events, wanted(), rows, true)));
      return planned;
    }
  }

  DataStream<RowData> read(
      SourceSide source,
      Launch.Scan scan,
      int wished,
      StreamExecutionEnvironment environment,
      TypeInformation<RowData> rows) {
    int parallelism =
        source.isEndless()
            ? Math.max(source.tables().size(), Math.min(wished, scan.task().lanes().size()))
            : wished;
    Source<Event, ?, ?> events = source.source(scan.task());
    return environment
        .fromSource(
            events instanceof SplitSource splits ? splits.checkpointed(scan.tally()) : events,
            WatermarkStrategy.noWatermarks(),
            "read " + table.name(),
            new EventType())
        .setParallelism(parallelism)
        .flatMap(new ToRows(wanted(), scan.positions(), scan.rejects()), rows)
        .name("rows of " + table.name())
        .setParallelism(parallelism);
  }

  private SourceSide open() {
    int channels = table.options().find(TableOptions.SCAN_PARALLELISM).orElse(1L).intValue();
    SourceSide source =
        opener.apply(
            new Selection(table.type().getFieldNames(), condition, limit, table.key(), declared()),
            table.context(channels));
    try {
      source.tables().forEach(each -> wanted().from(each.columns()));
      return source;
    } catch (RuntimeException e) {
      source.close();
      throw e;
    }
  }

  private Selection.Declared declared() {
    List<Column> produced = table.columns();
    Map<Column, String> keys = new LinkedHashMap<>();
    for (int i = 0; i < metadata.size(); i++) {
      keys.put(produced.get(produced.size() - metadata.size() + i), metadata.get(i));
    }
    return new Selection.Declared(whole.carriedColumns(), whole.nested(), keys, table.policy());
  }

  DeclaredRows.Wanted wanted() {
    return new DeclaredRows.Wanted(table.name(), table.columns(), table.codec(), table.policy());
  }
}
