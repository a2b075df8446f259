package io.chunjun.connector.jdbc.read;

import io.chunjun.connector.jdbc.catalog.Sessions;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.option.ConnectionOptions;
import io.chunjun.connector.jdbc.option.ReaderOptions;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.Split;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.option.Options;
import io.chunjun.core.row.Event;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;

/** The reading half of a JDBC job. */
public final class JdbcSource implements SourceSide {
  private final Sessions sessions;
  private final List<Scan> scans;
  private final Options options;
  private final JobContext context;
  private final List<SourceTable> tables;

  private JdbcSource(Sessions sessions, List<Scan> scans, Options options, JobContext context) {
    this.sessions = sessions;
    this.scans = scans;
    this.options = options;
    this.context = context;
    this.tables = new ArrayList<>(scans.stream().map(Scan::asSource).toList());
  }

  /** What a job file's reader names. */
  public static SourceSide ofJob(Sessions sessions, Options job, JobContext context) {
    List<Scan> scans = new ArrayList<>();
    for (Options connection : job.list(ReaderOptions.CONNECTION)) {
      Session session = sessions.firstOf(ConnectionOptions.endpoints(job, connection));
      scans.addAll(new ScanPlanner(session, context).ofConnection(job, connection));
    }
    return new JdbcSource(sessions, scans, job, context);
  }

  /** Whole tables of one database. */
  public static SourceSide ofTables(
      Sessions sessions,
      Endpoint endpoint,
      List<Table> tables,
      Options options,
      JobContext context) {
    ScanPlanner planner = new ScanPlanner(sessions.of(endpoint), context);
    return new JdbcSource(
        sessions, tables.stream().map(planner::ofTable).toList(), options, context);
  }

  @Override
  public List<SourceTable> tables() {
    return List.copyOf(tables);
  }

  @Override
  public Source<Event, ?, ?> source(int parallelism, List<ReadOrder> orders) {
    List<Endpoint> endpoints = scans.stream().map(Scan::endpoint).distinct().toList();
    endpoints.forEach(this::runPreSql);
    List<Split<JdbcReader.Query>> splits = new ArrayList<>();
    int[] splitsAt = new int[endpoints.size()];
    for (int table = 0; table < scans.size(); table++) {
      Scan scan = scans.get(table);
      int endpoint = endpoints.indexOf(scan.endpoint());
      for (String sql : queries(table, parallelism, orders.get(table))) {
        splits.add(Split.of(table, new JdbcReader.Query(table, endpoint, sql)));
        splitsAt[endpoint]++;
      }
    }
    Map<Integer, List<String>> sharing = new HashMap<>();
    for (Scan scan : scans) {
      int endpoint = endpoints.indexOf(scan.endpoint());
      if (splitsAt[endpoint] > 1 && sessions.of(scan.endpoint()).reading().sharesSnapshots()) {
        sharing.computeIfAbsent(endpoint, absent -> new ArrayList<>()).add(scan.fromItem());
      }
    }
    sessions.close();
    List<String> labels = scans.stream().map(Scan::label).toList();
    List<Shape> shapes = scans.stream().map(Scan::shape).toList();
    return SplitSource.of(
        tables(),
        orders,
        splits,
        new JdbcReaders(sessions.dialect(), endpoints, sharing, labels, shapes));
  }

  @Override
  public void close() {
    sessions.close();
  }

  private List<String> queries(int table, int parallelism, ReadOrder order) {
    Scan scan = scans.get(table);
    Splitter splitter = new Splitter(sessions.of(scan.endpoint()), scan, options, context);
    try {
      List<String> conditions = order.unsplit() ? List.of() : splitter.conditions(parallelism);
      if (splitter.knownRows() >= 0) {
        tables.set(
            table, new SourceTable(scan.label(), scan.shape().columns(), splitter.knownRows()));
      }
      return conditions.isEmpty()
          ? List.of(scan.query(null))
          : conditions.stream().map(scan::query).toList();
    } catch (SQLException e) {
      throw SqlErrors.refusal("Cannot split " + scan.label(), e);
    }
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
