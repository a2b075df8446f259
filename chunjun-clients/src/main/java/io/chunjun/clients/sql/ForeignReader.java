package io.chunjun.clients.sql;

import io.chunjun.clients.job.Job;
import io.chunjun.clients.planner.FlinkSql;
import io.chunjun.clients.planner.TableFactories;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.option.Options;
import io.chunjun.core.sql.DeclaredTable;
import io.chunjun.core.sql.SinkTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.connector.ChangelogMode;

/** Plans a JSON job whose reader is a Flink connector that gives upserts and deletes. */
final class ForeignReader {
  private static final String WRITER = "job writer";

  private ForeignReader() {}

  static OpenJob open(
      Job job,
      Job.Transform transform,
      TableDescriptor reader,
      SqlLaunch launch,
      Map<String, String> flink) {
    JobContext context = launch.context(job.readers());
    Options allowed = job.writer().options();
    // Told the target's key, the planner deletes a row of the target whose key an update changes.
    List<Integer> key;
    try (SinkSide sink = job.writer().connector().openSink(allowed, context)) {
      List<String> columns = sink.columns().stream().map(Column::name).toList();
      key = sink.applyChanges().stream().map(columns::indexOf).toList();
    }
    TableFactories.Own writer =
        new TableFactories.Own(
            table -> {
              throw new IllegalStateException("the writer is declared after the query");
            },
            table ->
                new SinkTable(
                    DeclaredTable.of(table, allowed, launch),
                    unused -> SqlJobs.writer(job, context, ChangelogMode.all()),
                    key.isEmpty() ? SinkTable.Takes.ALL_CHANGES : SinkTable.Takes.CHANGES_BY_KEY));
    FlinkSql sql =
        new FlinkSql(
            flink, identifier -> Optional.of(writer).filter(own -> identifier.equals(WRITER)));
    return SqlJobs.opened(
        sql,
        launch,
        () ->
            PlannerErrors.explained(
                "",
                1,
                () -> {
                  sql.declare(transform.source(), reader);
                  sql.insert(transform.query(), transform.sink(), WRITER, key);
                  return new SqlWork(sql, launch, flink, job.canonical());
                }));
  }
}
