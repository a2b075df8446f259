package io.chunjun.connector.jdbc.write;

import io.chunjun.connector.jdbc.catalog.Sessions;
import io.chunjun.connector.jdbc.catalog.TableFinder;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.option.ColumnOptions;
import io.chunjun.connector.jdbc.option.ConnectionOptions;
import io.chunjun.connector.jdbc.option.TablePatterns;
import io.chunjun.connector.jdbc.option.WriterOptions;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.LoadOrder;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.ReadBack;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.flink.BatchSink;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.Options;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The writing half of a JDBC job. */
public final class JdbcSink implements SinkSide {
  private final Sessions sessions;
  private final Options options;
  private final JobContext context;
  private final Function<List<SourceTable>, List<Destination>> pairing;
  private final JdbcTargets state;
  private final Function<Endpoint, Database> reopening;
  private List<Destination> destinations = List.of();
  private boolean appliesChanges;

  private JdbcSink(
      Sessions sessions,
      Options options,
      JobContext context,
      Function<Endpoint, Database> reopening,
      Function<List<SourceTable>, List<Destination>> pairing) {
    this.reopening = reopening;
    this.sessions = sessions;
    this.options = options;
    this.context = context;
    this.pairing = pairing;
    this.state = new JdbcTargets(sessions.dialect(), options, context);
  }

  /** What a job file's writer names. Columns pair up by position. */
  public static SinkSide ofJob(
      Sessions sessions, Options job, JobContext context, Function<Endpoint, Database> reopening) {
    return new JdbcSink(
        sessions,
        job,
        context,
        reopening,
        sources -> pairInOrder(named(sessions, job), sources, job));
  }

  /** One table for each source table. Columns pair up by name. */
  public static SinkSide ofTables(
      Sessions sessions,
      Endpoint endpoint,
      List<Table> tables,
      WriteMode mode,
      Options options,
      JobContext context,
      Function<Endpoint, Database> reopening) {
    return new JdbcSink(
        sessions,
        options,
        context,
        reopening,
        sources ->
            IntStream.range(0, tables.size())
                .mapToObj(
                    i ->
                        Destination.of(
                            endpoint,
                            tables.get(i),
                            sameNames(sources.get(i), tables.get(i)),
                            mode,
                            options))
                .toList());
  }

  @Override
  public Plan plan(List<SourceTable> sources) {
    List<Destination> paired = pairing.apply(sources);
    destinations =
        state.adopt(
            appliesChanges ? paired.stream().map(Destination::applyingChanges).toList() : paired,
            appliesChanges);
    noteComputedColumns(sources);
    List<Table> tables = destinations.stream().map(each -> each.target().table()).toList();
    boolean ordered =
        sessions.of(destinations.get(0).endpoint()).editor(context).enforcesForeignKeys();
    LoadOrder order = new LoadOrder(ordered ? tables : List.of());
    List<TargetTable> targets =
        destinations.stream()
            .map(each -> new TargetTable(each.label(), each.listed(), orderOf(each, order)))
            .toList();
    FitPolicy policy = FitPolicy.from(options, context.zone());
    int mostWriters = mostWriters();
    JdbcWriters writers = new JdbcWriters(sessions.dialect(), destinations);
    sessions.close();
    return new Plan(targets, BatchSink.of(sources, targets, policy, writers), mostWriters);
  }

  @Override
  public List<Column> columns() {
    return only().listed();
  }

  @Override
  public List<Integer> widths(List<SourceTable> sources) {
    return pairing.apply(sources).stream().map(each -> each.listed().size()).toList();
  }

  @Override
  public List<String> applyChanges() {
    Destination destination = only();
    List<Column> key = destination.target().key();
    if (key.isEmpty() || key.stream().anyMatch(Column::nullable)) {
      throw new RefusedException(
          "Table "
              + destination.label()
              + " cannot apply a log's updates and deletes: it has no primary key, or unique key"
              + " without NULLs, among the written columns.\n"
              + "Add one, or read only inserts.");
    } else if (destination.target().mode() == WriteMode.IGNORE
        || destination.target().mode() == WriteMode.UPDATE_ONLY
        || destination.target().keepOnNull()) {
      throw new RefusedException(
          "Table "
              + destination.label()
              + " would miss a log's updates with the writeMode ignore or update-only, or with"
              + " allReplace false. Remove that option.");
    }
    appliesChanges = true;
    return key.stream().map(Column::name).toList();
  }

  @Override
  public List<Script> before() {
    return scripts(WriterOptions.PRE_SQL).bound();
  }

  @Override
  public List<Script> after() {
    return scripts(WriterOptions.POST_SQL).bound();
  }

  @Override
  public boolean clearsTargets() {
    return scripts(WriterOptions.PRE_SQL).clearEveryTable();
  }

  @Override
  public Optional<TargetState> state() {
    return Optional.of(state);
  }

  @Override
  public List<ReadBack> readBack() {
    FitPolicy policy = FitPolicy.from(options, context.zone());
    return destinations.stream()
        .map(
            each ->
                new ReadBack(
                    each.written(),
                    policy,
                    sessions.dialect().location(each.endpoint()),
                    () -> reopening.apply(each.endpoint())))
        .toList();
  }

  @Override
  public void close() {
    sessions.close();
    state.close();
  }

  private int mostWriters() {
    int most = sessions.dialect().mostWriters();
    for (Destination each : Set.copyOf(destinations)) {
      try {
        most = Math.min(most, sessions.of(each.endpoint()).writing().mostWriters(each.target()));
      } catch (SQLException e) {
        throw SqlErrors.refusal("Cannot read the definition of " + each.label(), e);
      }
    }
    return most;
  }

  private Destination only() {
    return pairing.apply(List.of(new SourceTable("", List.of(), -1))).get(0);
  }

  private Scripts scripts(Option<List<String>> option) {
    return new Scripts(sessions, destinations, options.list(option), options.path(option));
  }

  private static ReadOrder orderOf(Destination destination, LoadOrder tables) {
    ReadOrder order = tables.of(destination.target().table());
    WriteMode mode = destination.target().mode();
    return new ReadOrder(
        order.stage(), order.unsplit(), mode != WriteMode.INSERT && mode != WriteMode.IGNORE);
  }

  private void noteComputedColumns(List<SourceTable> sources) {
    for (int table = 0; table < sources.size(); table++) {
      List<Column> given = sources.get(table).columns();
      Destination destination = destinations.get(table);
      for (int i = 0; i < Math.min(given.size(), destination.listed().size()); i++) {
        if (destination.listed().get(i).isGenerated() && !given.get(i).isGenerated()) {
          context.note(
              "Column "
                  + destination.listed().get(i).name()
                  + " is not written: table "
                  + destination.label()
                  + " computes it.");
        }
      }
    }
  }

  private static List<Destination> named(Sessions sessions, Options job) {
    List<Destination> named = new ArrayList<>();
    for (Options connection : job.list(WriterOptions.CONNECTION)) {
      Session session = sessions.firstOf(ConnectionOptions.endpoints(job, connection));
      TableFinder finder = new TableFinder(session);
      List<Table> tables =
          TablePatterns.expand(connection.list(ConnectionOptions.TABLE)).stream()
              .flatMap(text -> finder.tables(connection, text).stream())
              .toList();
      for (Table table : tables) {
        List<Column> listed = new ArrayList<>();
        for (Options entry : job.list(ColumnOptions.WRITE)) {
          if (ColumnOptions.isAll(entry)) {
            listed.addAll(table.columns());
          } else {
            listed.addAll(
                TableFinder.requireColumns(
                    entry.get(ColumnOptions.NAME),
                    table.columns(),
                    "table " + table.name(),
                    entry.path()));
          }
        }
        named.add(Destination.of(session.endpoint(), table, listed, WriterOptions.mode(job), job));
      }
    }
    return named;
  }

  private static List<Destination> pairInOrder(
      List<Destination> named, List<SourceTable> sources, Options job) {
    if (named.size() == 1) {
      return Collections.nCopies(sources.size(), named.get(0));
    }
    if (named.size() != sources.size()) {
      throw new RefusedException(
          job.path(WriterOptions.CONNECTION)
              + ": names "
              + named.size()
              + " tables, but the reader has "
              + sources.size()
              + ". Name one table for all rows, or one for each of the reader's.");
    }
    return named;
  }

  private static List<Column> sameNames(SourceTable source, Table table) {
    return source.columns().stream().map(column -> table.columnToWrite(column.name())).toList();
  }
}
