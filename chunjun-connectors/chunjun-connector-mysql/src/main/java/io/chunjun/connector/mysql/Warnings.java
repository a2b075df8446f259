package io.chunjun.connector.mysql;

import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Turns a statement's warnings into errors. Under LOAD DATA LOCAL and INSERT IGNORE they are the
 * only sign that a value was changed or a row left out.
 */
final class Warnings {
  static final int DUPLICATE = 1062;
  private static final int TRUNCATED = 1265;

  /** These say that a statement is unsafe to log or out of date, and nothing of its rows. */
  private static final Set<Integer> NOT_ABOUT_ROWS = Set.of(1287, 1592, 1681);

  private final List<Column> columns;

  /** The ENUM columns in which '' is no label. The server stores it, but with a warning. */
  private final int[] enums;

  private final int mostWarnings;

  Warnings(MySqlSession session, WriteTarget target) {
    mostWarnings = session.mostWarnings();
    columns = target.columns();
    enums =
        IntStream.range(0, columns.size())
            .filter(
                i ->
                    columns.get(i).raw().name().equals("enum")
                        && !columns.get(i).raw().labels().contains(""))
            .toArray();
  }

  /** One column name for each '' that goes into an ENUM. */
  List<String> blankLabels(RowBatch batch, int from, int to) {
    List<String> blanks = new ArrayList<>();
    for (int position : enums) {
      ColumnVector vector = batch.column(position);
      for (int row = from; row < to; row++) {
        if (vector.isPlain(row) && vector.lengthAt(row) == 0) {
          blanks.add(columns.get(position).name());
        }
      }
    }
    return blanks;
  }

  /** The most rows for a statement, so that the warnings to be expected leave room for others. */
  int mostRows() {
    return enums.length == 0 ? Integer.MAX_VALUE : mostRowsThatWarn();
  }

  /** The same where each row may also be a duplicate. */
  int mostRowsThatWarn() {
    return Math.max(1, mostWarnings / (enums.length + 2));
  }

  /** Throws the first warning that neither a blank label nor a skipped duplicate explains. */
  static void check(Statement statement, List<String> blankLabels, long duplicates)
      throws SQLException {
    Map<String, Integer> blanks = new HashMap<>();
    blankLabels.forEach(column -> blanks.merge(column, 1, Integer::sum));
    long unexplained = duplicates;
    SQLException first = null;
    for (SQLWarning w = statement.getWarnings(); w != null; w = w.getNextWarning()) {
      int code = w.getErrorCode();
      String message = String.valueOf(w.getMessage());
      boolean expected = NOT_ABOUT_ROWS.contains(code);
      if (code == DUPLICATE) {
        expected = unexplained-- > 0;
      } else if (code == TRUNCATED) {
        expected =
            blanks.keySet().stream()
                .filter(column -> message.contains("'" + column + "'"))
                .findFirst()
                .map(column -> blanks.merge(column, -1, Integer::sum) >= 0)
                .orElse(false);
      }
      if (!expected && (first == null || Refusals.BAD_JSON.contains(first.getErrorCode()))) {
        // What a JSON function says names no column. The check that called it does.
        first = new SQLException(message, "01000", code);
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /** A row can go missing without a warning, as when the server is set to hide duplicates. */
  static void checkCount(long stored, int sent) throws RowsRefusedException {
    if (stored != sent) {
      throw new RowsRefusedException(
          List.of(), "the server left the row out without a reason; its key may be there already");
    }
  }
}
