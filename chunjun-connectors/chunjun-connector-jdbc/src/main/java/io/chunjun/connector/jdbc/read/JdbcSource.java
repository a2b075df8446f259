package io.chunjun.connector.jdbc.read;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.catalog.JdbcCatalog;
import io.chunjun.connector.jdbc.catalog.Sessions;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.option.ConnectionOptions;
import io.chunjun.connector.jdbc.option.CursorOptions;
import io.chunjun.connector.jdbc.option.ReaderOptions;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Condition;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Portion;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.Selection;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.log.RangedRead;
import io.chunjun.core.option.Options;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.probe.Probes;
import io.chunjun.core.row.Event;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/** The reading half of a JDBC job. */
public final class JdbcSource implements SourceSide {
  private final Sessions sessions;
  private final List<Scan> scans;
  private final Options options;
  private final long limit;
  private final JobContext context;
  private final List<SourceTable> tables;

  /** One for each scan of an incremental job; otherwise none. */
  private final List<CursorScan> cursors;

  private JdbcSource(
      Sessions sessions,
      List<Scan> scans,
      List<CursorScan> cursors,
      Options options,
      long limit,
      JobContext context) {
    this.limit = limit;
    this.sessions = sessions;
    this.scans = scans;
    this.options = options;
    this.context = context;
    this.cursors = cursors;
    this.tables =
        new ArrayList<>(
            scans.stream()
                .map(
                    scan ->
                        cursors.isEmpty()
                            ? scan.asSource()
                            : new SourceTable(scan.label(), scan.shape().columns(), -1))
                .toList());
  }

  /**
   * What a job file's reader or a SQL table names. A cursor must meet every row, so it takes only a
   * selection's columns.
   */
  public static SourceSide ofJob(
      Sessions sessions, Options job, @Nullable Selection given, JobContext context) {
    Selection selection =
        given != null && job.isSet(CursorOptions.COLUMN)
            ? new Selection(given.columns(), Condition.ALWAYS, 0, given.key())
            : given;
    List<Scan> scans = new ArrayList<>();
    for (Options connection : job.list(ReaderOptions.CONNECTION)) {
      Session session = sessions.firstOf(ConnectionOptions.endpoints(job, connection));
      scans.addAll(new ScanPlanner(session, selection, context).ofConnection(job, connection));
    }
    boolean limits = selection != null && scans.stream().noneMatch(scan -> scan.items().isEmpty());
    List<CursorScan> cursors =
        job.isSet(CursorOptions.COLUMN)
            ? scans.stream()
                .map(scan -> CursorScan.of(sessions.of(scan.endpoint()), scan, job, context))
                .toList()
            : List.of();
    return new JdbcSource(
        sessions, scans, cursors, job, limits ? requireNonNull(selection).limit() : 0, context);
  }

  /** Whole tables of one database. */
  public static JdbcSource ofTables(
      Sessions sessions,
      Endpoint endpoint,
      List<Table> tables,
      Options options,
      JobContext context) {
    return ofPortions(
        sessions,
        endpoint,
        tables.stream().map(table -> Portion.of(table, table.columns())).toList(),
        options,
        context);
  }

  public static JdbcSource ofPortions(
      Sessions sessions,
      Endpoint endpoint,
      List<Portion> portions,
      Options options,
      JobContext context) {
    ScanPlanner planner = new ScanPlanner(sessions.of(endpoint), null, context);
    return new JdbcSource(
        sessions,
        portions.stream().map(planner::ofPortion).toList(),
        List.of(),
        options,
        0,
        context);
  }

  @Override
  public List<SourceTable> tables() {
    return List.copyOf(tables);
  }

  @Override
  public String identity(int table) {
    return sessions.dialect().location(scans.get(table).endpoint())
        + " "
        + scans.get(table).label();
  }

  @Override
  public Optional<Following> following() {
    String selection =
        options.find(ReaderOptions.WHERE).orElse("")
            + options.find(ReaderOptions.CUSTOM_SQL).orElse("");
    return cursors.stream()
        .findFirst()
        .map(cursor -> new Following(cursor.column().name(), selection.strip()));
  }

  @Override
  public boolean readsByKey() {
    return scans.stream().noneMatch(scan -> scan.items().isEmpty());
  }

  @Override
  public boolean isEndless() {
    return !cursors.isEmpty() && options.get(CursorOptions.POLLING);
  }

  @Override
  public void prepare() {
    endpoints().forEach(this::runPreSql);
  }

  @Override
  public List<SplitPlan> plan(int parallelism, List<ReadOrder> orders) {
    return IntStream.range(0, scans.size())
        .mapToObj(
            table ->
                cursors.isEmpty() && limit == 0 && !orders.get(table).unsplit()
                    ? split(table, parallelism)
                    : SplitPlan.WHOLE)
        .toList();
  }

  /** A table whose policies hide rows has been refused, unless the job allows that. */
  @Override
  public List<Finding> examine() {
    List<Finding> hidden =
        scans.stream()
            .filter(
                scan ->
                    scan.table() != null
                        && new JdbcCatalog(sessions, scan.endpoint(), context)
                            .hasRowSecurity(requireNonNull(scan.table())))
            .map(
                scan ->
                    Finding.warned(
                        Finding.Topic.ROW_SECURITY,
                        "policies can hide rows of "
                            + scan.label()
                            + " from this user, which the job allows"))
            .toList();
    List<Finding> findings =
        new ArrayList<>(
            hidden.isEmpty()
                ? List.of(
                    Finding.passed(
                        Finding.Topic.ROW_SECURITY, "no policy hides a row of the source"))
                : hidden);
    findings.add(Finding.passed(Finding.Topic.GRANTS, "this user may read the source's columns"));
    options
        .list(ReaderOptions.PRE_SQL)
        .forEach(
            script ->
                findings.add(
                    Finding.passed(
                        Finding.Topic.DDL, options.path(ReaderOptions.PRE_SQL) + ": " + script)));
    return findings;
  }

  @Override
  public Coverage coverage(int table) {
    return scans.get(table).coverage();
  }

  @Override
  public Optional<Probes> probes() {
    return Optional.of(new JdbcProbe.Factory(sessions.dialect(), scans));
  }

  @Override
  public List<BigInteger> cuts(int table, int column, int parallelism) {
    return ranges(table, scans.get(table).shape().columns().get(column), parallelism).bounds();
  }

  @Override
  public Optional<SourceSide> upTo(List<Optional<String>> positions) {
    List<Scan> covered = new ArrayList<>();
    for (int i = 0; i < scans.size(); i++) {
      Scan scan = scans.get(i);
      covered.add(
          cursors
              .get(i)
              .covered(sessions.of(scan.endpoint()).syntax(), positions.get(i))
              .map(scan::where)
              .orElse(scan));
    }
    return Optional.of(new JdbcSource(sessions, covered, List.of(), options, 0, context));
  }

  @Override
  public Source<Event, ?, ?> source(ReadTask task) {
    try (sessions) {
      List<Endpoint> endpoints = endpoints();
      return SplitSource.of(
          tables(),
          task,
          cursors.isEmpty()
              ? new JdbcReaders(
                  sessions.dialect(), endpoints, sharing(task, endpoints), scans, limit)
              : new CursorReader.Factory(sessions.dialect(), cursors, task.orders()));
    }
  }

  @Override
  public void close() {
    sessions.close();
  }

  JdbcReaders readersSharingNothing() {
    return new JdbcReaders(sessions.dialect(), endpoints(), Map.of(), scans, limit);
  }

  RangedRead.Ranges ranges(int table, Column column, int parallelism) {
    Scan scan = scans.get(table);
    try {
      return new Splitter(sessions.of(scan.endpoint()), scan, options, context)
          .ranges(column, parallelism);
    } catch (SQLException e) {
      throw SqlErrors.refusal("Cannot split " + scan.label(), e);
    }
  }

  private SplitPlan split(int table, int parallelism) {
    Scan scan = scans.get(table);
    Splitter splitter = new Splitter(sessions.of(scan.endpoint()), scan, options, context);
    try {
      List<String> conditions = splitter.conditions(parallelism);
      if (splitter.knownRows() >= 0) {
        tables.set(
            table, new SourceTable(scan.label(), scan.shape().columns(), splitter.knownRows()));
      }
      return conditions.size() < 2
          ? SplitPlan.WHOLE
          : new SplitPlan(conditions, splitter.isStable());
    } catch (SQLException e) {
      throw SqlErrors.refusal("Cannot split " + scan.label(), e);
    }
  }

  /** The FROM items of each endpoint that has several splits to read in one snapshot. */
  private Map<Integer, List<String>> sharing(ReadTask task, List<Endpoint> endpoints) {
    Map<Integer, List<String>> sharing = new HashMap<>();
    task.lanes().stream()
        .map(lane -> scans.get(lane.lane().table()))
        .collect(Collectors.groupingBy(Scan::endpoint))
        .forEach(
            (endpoint, read) -> {
              if (read.size() > 1 && sessions.of(endpoint).reading().sharesSnapshots()) {
                sharing.put(
                    endpoints.indexOf(endpoint),
                    read.stream().map(Scan::fromItem).distinct().toList());
              }
            });
    return sharing;
  }

  private List<Endpoint> endpoints() {
    return scans.stream().map(Scan::endpoint).distinct().toList();
  }

  private void runPreSql(Endpoint endpoint) {
    if (!options.isSet(ReaderOptions.PRE_SQL)) {
      return;
    }
    try (Session session = Session.openOrRefuse(sessions.dialect(), endpoint, Purpose.ADMINISTER)) {
      for (String script : options.list(ReaderOptions.PRE_SQL)) {
        session.runScript(script);
      }
    } catch (SQLException e) {
      throw SqlErrors.failure(options.path(ReaderOptions.PRE_SQL) + " failed", e);
    }
  }
}
