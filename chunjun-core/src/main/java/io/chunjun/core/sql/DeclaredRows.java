package io.chunjun.core.sql;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.Rejection;
import io.chunjun.core.fit.RowFitter;
import io.chunjun.core.row.RowBatch;
import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.table.data.RowData;

/**
 * Turns a source's batches into rows of a SQL table, or fails at a value that its type cannot hold.
 */
final class DeclaredRows {
  private final String table;
  private final RowCodec codec;
  private final List<Integer> positions;
  private final RowFitter fitter;

  /** What the job needs in order to make one. */
  record Wanted(String table, List<Column> columns, RowCodec codec, FitPolicy policy)
      implements Serializable {
    /** Refuses a source that lacks one of the columns. */
    DeclaredRows from(List<Column> given) {
      return new DeclaredRows(this, given);
    }
  }

  private DeclaredRows(Wanted wanted, List<Column> given) {
    this.table = wanted.table;
    this.codec = wanted.codec;
    List<Column> sources =
        wanted.columns.stream()
            .map(
                column ->
                    Names.match(column.name(), given, Column::name)
                        .orElseThrow(
                            () ->
                                new RefusedException(
                                    "The source of table "
                                        + table
                                        + " has no column \""
                                        + column.name()
                                        + "\". "
                                        + Suggestions.offer(
                                            column.name(),
                                            given.stream().map(Column::name).toList()))))
            .toList();
    RowFitter.check(table, sources, wanted.columns, wanted.policy);
    this.positions = sources.stream().map(given::indexOf).toList();
    this.fitter = new RowFitter(table, sources, wanted.columns, wanted.policy);
  }

  void forEach(RowBatch batch, Consumer<RowData> action) {
    forEachFitted(fitted(batch), action);
  }

  void forEachFitted(RowBatch fitted, Consumer<RowData> action) {
    for (int row = 0; row < fitted.size(); row++) {
      action.accept(codec.row(fitted, row));
    }
  }

  RowBatch fitted(RowBatch batch) {
    RowFitter.Fitted fitted =
        fitter.fit(batch.withColumns(positions.stream().map(batch::column).toList()));
    for (Rejection rejection : fitted.rejections()) {
      throw new JobFailedException(
          rejection.describe(
              "Table "
                  + table
                  + " is declared too narrow for a row. Widen the type, or declare it STRING."));
    }
    return fitted.rows();
  }
}
