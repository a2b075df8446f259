package io.chunjun.connector.file.read;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import io.chunjun.connector.file.format.Compression;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.StoredFile;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.queue.format.Field;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.Selection;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.option.Options;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.row.Event;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Source;

/** The reading half of a job that reads files. */
public final class FileSource implements SourceSide {
  private static final long LEAST_SPLIT = 8 << 20;
  private static final long MOST_SPLIT = 256 << 20;
  private static final int SPLITS_FOR_EACH_READER = 4;

  /** Opening a file takes about as long as reading this much. */
  private static final long COST_OF_A_FILE = 64 << 10;

  private final Connection connection;
  private final List<TableFiles> tables;
  private final Options options;
  private final JobContext context;
  private Supplier<List<TableShape>> shapes;

  private FileSource(
      Connection connection,
      List<TableFiles> tables,
      Options options,
      JobContext context,
      Supplier<List<TableShape>> shaping) {
    this.connection = connection;
    this.tables = tables;
    this.options = options;
    this.context = context;
    this.shapes = once(shaping);
  }

  /** For a JSON job. It takes the connection over. */
  public static FileSource ofJob(
      Connection connection, TableFiles files, Options options, JobContext context) {
    return new FileSource(
        connection,
        List.of(files),
        options,
        context,
        () -> List.of(shape(files, options, List.of(), context)));
  }

  /** For a SQL table. */
  public static FileSource ofQuery(
      Connection connection,
      TableFiles files,
      Options options,
      Selection.Declared table,
      JobContext context) {
    List<Wish> wishes =
        table.columns().stream()
            .map(
                column ->
                    Wish.named(
                        new Field(
                            column, true, table.policy(), null, table.nested().get(column.name()))))
            .toList();
    return new FileSource(
        connection,
        List.of(files),
        options,
        context,
        () -> List.of(files.of(wishes, true, context::note)));
  }

  /** For a sync. A table with a schema file is read in that one's types. */
  public static FileSource ofTables(
      Connection connection,
      List<TableFiles> files,
      List<Optional<Table>> schemas,
      Options options,
      JobContext context) {
    return new FileSource(
        connection,
        files,
        options,
        context,
        () ->
            IntStream.range(0, files.size())
                .mapToObj(
                    i ->
                        schemas
                            .get(i)
                            .map(schema -> files.get(i).of(wishesOf(schema), true, context::note))
                            .orElseGet(files.get(i)::ofAll))
                .toList());
  }

  @Override
  public Set<String> files() {
    return tables.stream()
        .flatMap(table -> table.files().stream())
        .map(file -> connection.shown(file.path()))
        .collect(Collectors.toSet());
  }

  @Override
  public void writtenTo(SinkSide sink) {
    List<Column> target;
    try {
      target = tables.size() == 1 ? sink.columns() : List.of();
    } catch (RefusedException untold) {
      return;
    }
    if (!target.isEmpty()) {
      shapes = once(() -> List.of(shape(tables.get(0), options, target, context)));
    }
  }

  @Override
  public List<SourceTable> tables() {
    return IntStream.range(0, tables.size())
        .mapToObj(i -> new SourceTable(tables.get(i).label(), shapes.get().get(i).columns(), -1))
        .toList();
  }

  @Override
  public String identity(int table) {
    return connection.shown(tables.get(table).place());
  }

  /** Today's file at a path says nothing of yesterday's rows. */
  @Override
  public Coverage coverage(int table) {
    List<Origin> origins = shapes.get().get(table).origins();
    return Coverage.opaque(
        options.canonical(),
        IntStream.range(0, origins.size())
            .boxed()
            .filter(column -> origins.get(column).place() == Origin.Place.CONSTANT)
            .collect(Collectors.toMap(column -> column, column -> origins.get(column).text())));
  }

  @Override
  public List<SplitPlan> plan(int parallelism, List<ReadOrder> orders) {
    long total =
        tables.stream()
            .flatMap(table -> table.files().stream())
            .mapToLong(file -> file.size() + COST_OF_A_FILE)
            .sum();
    long usual =
        parallelism == 1
            ? Long.MAX_VALUE
            : Longs.constrainToRange(
                total / parallelism / SPLITS_FOR_EACH_READER, LEAST_SPLIT, MOST_SPLIT);
    long bytes = options.find(ReaderOptions.SPLIT_BYTES).orElse(usual);
    return Connection.refusing(
        () ->
            IntStream.range(0, tables.size())
                .mapToObj(
                    i -> plan(tables.get(i), orders.get(i).unsplit() ? Long.MAX_VALUE : bytes))
                .toList());
  }

  @Override
  public Source<Event, ?, ?> source(ReadTask task) {
    return SplitSource.of(
        tables(),
        task,
        new PieceReader.Factory(
            connection.volumes(),
            shapes.get(),
            task.orders().stream().map(ReadOrder::unsplit).toList()));
  }

  @Override
  public void close() {
    connection.close();
  }

  private SplitPlan plan(TableFiles table, long bytes) {
    List<String> splits = new ArrayList<>();
    List<Piece> small = new ArrayList<>();
    long gathered = 0;
    for (StoredFile file : table.files()) {
      if (file.size() - file.size() / 3 > bytes && file.compression() == Compression.NONE) {
        cut(table, file, bytes)
            .forEach(part -> splits.add(Piece.text(List.of(new Piece(file, part)))));
        continue;
      }
      small.add(new Piece(file, ""));
      gathered += file.size() + COST_OF_A_FILE;
      if (gathered >= bytes) {
        splits.add(Piece.text(small));
        small.clear();
        gathered = 0;
      }
    }
    if (!small.isEmpty() || splits.isEmpty()) {
      splits.add(Piece.text(small));
    }
    return new SplitPlan(splits, true);
  }

  private List<String> cut(TableFiles table, StoredFile file, long bytes) {
    return connection.ask(
        "read",
        file.path(),
        volume -> {
          try (InputFile input = new InputFile(volume, file)) {
            return table.format().cut(input, bytes);
          }
        });
  }

  private static TableShape shape(
      TableFiles files, Options options, List<Column> target, JobContext context) {
    List<Options> listed = ReaderOptions.listed(options);
    if (listed.isEmpty()) {
      return target.isEmpty()
          ? files.ofAll()
          : files.of(
              target.stream()
                  .map(column -> Wish.named(Wish.like(column.name(), column, null, context.zone())))
                  .toList(),
              true,
              context::note);
    }
    return files.of(
        IntStream.range(0, listed.size())
            .mapToObj(
                i ->
                    Wish.listed(
                        listed.get(i),
                        i,
                        listed.size() == target.size() ? target.get(i) : null,
                        context.zone()))
            .toList(),
        false,
        context::note);
  }

  private static List<Wish> wishesOf(Table schema) {
    return schema.columns().stream()
        .map(column -> Wish.named(Wish.like(column.name(), column, null, ZoneOffset.UTC)))
        .toList();
  }

  private static Supplier<List<TableShape>> once(Supplier<List<TableShape>> shaping) {
    return Suppliers.memoize(() -> Connection.refusing(shaping));
  }
}
