package io.chunjun.clients.run;

import static java.util.stream.Collectors.joining;

import io.chunjun.clients.job.ConfProp;
import io.chunjun.clients.sync.DatabaseUrl;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Options;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import io.chunjun.restore.ActiveRun;
import io.chunjun.restore.DirtyRow;
import io.chunjun.restore.StoredRows;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports committed bad rows to ChunJun's log or JDBC output. A crash can report one twice. */
final class DirtyOutput {
  private static final Logger LOG = LoggerFactory.getLogger(DirtyOutput.class);
  private static final List<Column> COLUMNS =
      Stream.concat(
              Stream.of(
                      "job_id",
                      "job_name",
                      "operator_name",
                      "dirty_data",
                      "error_message",
                      "field_name")
                  .map(name -> Column.of(name, ValueType.of(Kind.TEXT))),
              Stream.of(
                  Column.of("create_time", ValueType.of(Kind.INSTANT).scaled(0))
                      .shownIn(ZoneOffset.UTC)))
          .toList();

  private final Host host;
  private final RunOptions run;
  private final Options options;
  private final ActiveRun active;
  private final JobContext context;
  private long reported;

  DirtyOutput(Host host, RunOptions run, ActiveRun active, JobContext context) {
    this.host = host;
    this.run = run;
    this.options = run.properties().own();
    this.active = active;
    this.context = context;
  }

  /** {@code dirty} is the run's count so far; the ledger is read only if there may be news. */
  void export(long dirty) {
    if (options.get(ConfProp.OUTPUT) == ConfProp.Output.DEFAULT || dirty <= reported) {
      return;
    }
    List<DirtyRow> all = active.book().dirtyRows();
    List<DirtyRow> rows = all.stream().filter(row -> !row.exported()).toList();
    if (rows.isEmpty() || send(rows, all.size() - rows.size())) {
      rows.forEach(active.book()::markExported);
      reported = all.stream().filter(row -> row.key().contains(active.id())).count();
    }
  }

  private boolean send(List<DirtyRow> rows, int earlier) {
    if (options.get(ConfProp.OUTPUT) == ConfProp.Output.LOG) {
      IntStream.range(0, rows.size())
          .filter(i -> (earlier + i) % options.get(ConfProp.LOG_INTERVAL) == 0)
          .forEach(i -> LOG.warn("Dirty row: {}", rows.get(i).asJson()));
      context.note(
          "Bad rows go to the log, by default under " + host.state().resolve("logs") + ".");
      return true;
    }
    try {
      insert(rows);
      return true;
    } catch (JobFailedException | RefusedException e) {
      String message =
          "Bad rows stay in the ledger, but cannot go to "
              + options.get(ConfProp.TABLE)
              + ": "
              + e.getMessage();
      long most = options.get(ConfProp.MAX_FAILED);
      if (most >= 0 && rows.size() >= most) {
        throw new JobFailedException(message, e);
      }
      context.note(message);
      return false;
    }
  }

  private void insert(List<DirtyRow> rows) {
    String text =
        options
            .find(ConfProp.DATABASE)
            .map(
                name ->
                    options
                        .get(ConfProp.JDBC_URL)
                        .replaceFirst(
                            "(//[^/?]*)(/[^?]*)?", "$1/" + Matcher.quoteReplacement(name)))
            .orElse(options.get(ConfProp.JDBC_URL));
    DatabaseUrl url =
        DatabaseUrl.parse(
            options.path(ConfProp.JDBC_URL),
            text,
            value -> value,
            options.find(ConfProp.PASSWORD).orElse(null),
            host.connectors());
    DatabaseAccess.Address address =
        new DatabaseAccess.Address(
            url.address().url(),
            options.find(ConfProp.USERNAME).orElse(url.address().user()),
            url.address().password());
    String name = options.get(ConfProp.TABLE);
    try (Database database =
        url.access()
            .openTarget(
                address,
                url.access().targetOptions().parse(Map.of(), "", new Findings()),
                context)) {
      Table table = OwnTables.prepared(database.catalog(), name, COLUMNS);

      try (SinkSide sink = database.sink(List.of(table), WriteMode.INSERT)) {
        StoredRows.write(
            StoredRows.Into.of(sink.plan(List.of(new SourceTable(name, COLUMNS, rows.size()))), 0),
            COLUMNS,
            rows,
            this::values,
            row -> false,
            part -> Journal.NONE);
      }
    }
  }

  private List<@Nullable Object> values(DirtyRow row) {
    Rejection rejection = row.rejection();
    String columns =
        rejection.offending().stream().map(Rejection.Cell::column).collect(joining(","));
    return Arrays.asList(
        active.id().replace("-", ""),
        run.name().replaceFirst(".*/", ""),
        rejection.table(),
        Secrets.mask(row.values().toString()),
        rejection.cause().replace("\0", ""),
        columns,
        row.at().truncatedTo(ChronoUnit.SECONDS));
  }
}
