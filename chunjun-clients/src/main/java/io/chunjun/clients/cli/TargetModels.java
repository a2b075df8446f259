package io.chunjun.clients.cli;

import io.chunjun.clients.job.Job;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.transform.Steps;
import java.util.List;

/** Says what a table needs in order to hold a job's rows. */
public final class TargetModels {
  private TargetModels() {}

  static Table of(List<Column> columns, List<String> key) {
    String engine =
        columns.stream()
            .map(column -> column.raw().engine())
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse("");
    return new Table(
            TableName.of("model"),
            engine,
            false,
            columns,
            null,
            List.of(),
            List.of(),
            List.of(),
            null,
            0,
            0)
        .bare("model", columns, key);
  }

  /** It keeps the key of a single source table that passes unchanged. */
  static Table of(Job job, JobContext context) {
    if (job.transform() != null || job.following() != null) {
      throw new RefusedException(
          "The columns of this job's target follow from a query or a log. Declare the table in a"
              + " SQL job, or create it yourself.");
    }
    return of(job.reader(), job.steps(), context);
  }

  /** For a reader's rows after some transformers. */
  public static Table of(Job.Side reader, Steps steps, JobContext context) {
    try (SourceSide source = reader.connector().openSource(reader.options(), context);
        Store store = reader.connector().inspectReader(reader.options(), context)) {
      List<String> chosen = store.chosen();
      SourceTable read = source.tables().get(0);
      if (read.columns().isEmpty() && !chosen.isEmpty()) {
        read = new SourceTable(read.label(), store.describe(chosen.get(0)), -1);
      }
      int width = read.columns().size();
      List<Column> columns = steps.tables(List.of(read), () -> List.of(width)).get(0).columns();
      boolean keepsKey = chosen.size() == 1 && steps.isEmpty();
      List<String> key = keepsKey ? store.key(chosen.get(0)) : List.of();
      return of(
          columns, columns.stream().map(Column::name).toList().containsAll(key) ? key : List.of());
    }
  }
}
