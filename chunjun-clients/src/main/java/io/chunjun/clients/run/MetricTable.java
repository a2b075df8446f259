package io.chunjun.clients.run;

import io.chunjun.clients.job.Reporting;
import io.chunjun.clients.sync.DatabaseUrl;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Options;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import io.chunjun.restore.StoredRows;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of ChunJun's metric plugin. An existing one gets those of the columns that it has. */
record MetricTable(Options options, Run run) {
  private static final String NAME = "metric_name";
  private static final String VALUE = "metric_value";
  private static final List<Column> COLUMNS =
      Stream.concat(
              Stream.of("job_id", "job_name", NAME, VALUE)
                  .map(name -> Column.of(name, ValueType.of(Kind.TEXT))),
              Stream.of(
                  Column.of("create_time", ValueType.of(Kind.INSTANT).scaled(0))
                      .shownIn(ZoneOffset.UTC)))
          .toList();

  void insert(String job, Map<String, String> metrics) {
    DatabaseUrl url = url();
    JobContext context = Run.silent(run.host()).context(1, null);
    List<Column> columns = prepare(url, context);
    String id = UUID.randomUUID().toString().replace("-", "");
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    try (SinkSide sink = url.connector().openSink(writerOptions(url, columns), context)) {
      SourceTable source = new SourceTable("metrics", columns, metrics.size());
      Journal.Totals totals =
          StoredRows.write(
              StoredRows.Into.of(sink.plan(List.of(source)), 0),
              columns,
              List.copyOf(metrics.entrySet()),
              metric -> {
                List<Object> all = List.of(id, job, metric.getKey(), metric.getValue(), now);
                List<@Nullable Object> row = new ArrayList<>();
                columns.forEach(column -> row.add(all.get(COLUMNS.indexOf(column))));
                return row;
              },
              metric -> false,
              part -> Journal.NONE);
      if (totals.written() != metrics.size()) {
        throw new JobFailedException(options.get(Reporting.TABLE) + " has refused some of them.");
      }
    }
  }

  private List<Column> prepare(DatabaseUrl url, JobContext context) {
    String name = options.get(Reporting.TABLE);
    Options settings = url.writing(Map.of(), "", new Findings());
    try (Database database = url.access().openTarget(url.address(), settings, context)) {
      List<Column> there = OwnTables.prepared(database.catalog(), name, COLUMNS).columns();
      return COLUMNS.stream()
          .filter(
              ours ->
                  List.of(NAME, VALUE).contains(ours.name())
                      || there.stream().anyMatch(its -> its.name().equalsIgnoreCase(ours.name())))
          .toList();
    }
  }

  private Options writerOptions(DatabaseUrl url, List<Column> columns) {
    Map<String, @Nullable Object> json = new HashMap<>(url.options());
    json.put("username", url.address().user());
    json.put("password", url.address().password());
    json.put("column", columns.stream().map(Column::name).toList());
    json.put(
        "connection",
        Map.of("jdbcUrl", url.address().url(), "table", options.get(Reporting.TABLE)));
    Findings findings = new Findings();
    Options parsed = url.connector().writerOptions().parse(json, options.path(), findings);
    findings.refuseIfAny();
    return parsed;
  }

  private DatabaseUrl url() {
    String given = options.get(Reporting.JDBC_URL);
    DatabaseUrl parsed =
        DatabaseUrl.parse(
            options.path(Reporting.JDBC_URL),
            options
                .find(Reporting.DATABASE)
                .map(Matcher::quoteReplacement)
                .map(name -> given.replaceFirst("(//[^/?]*)(/[^?]*)?", "$1/" + name))
                .orElse(given),
            text -> text,
            options.find(Reporting.PASSWORD).orElse(null),
            run.host().connectors());
    DatabaseAccess.Address address = parsed.address();
    return new DatabaseUrl(
        parsed.connector(),
        new DatabaseAccess.Address(
            address.url(),
            options.find(Reporting.USERNAME).orElse(address.user()),
            address.password()),
        Map.of("properties", options.find(Reporting.PROPERTIES).orElse(Map.of())));
  }
}
