package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.row.RowBatch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A cursor over a JDBC result set, with each column's reader resolved once. */
public final class ResultCursor implements Reading.Cursor {
  private final Statement statement;
  private final ResultSet result;
  private final Reading.CellReader[] readers;

  /** The cursor owns the statement. */
  public ResultCursor(Statement statement, ResultSet result, List<Reading.CellReader> readers) {
    this.statement = statement;
    this.result = result;
    this.readers = readers.toArray(Reading.CellReader[]::new);
  }

  @Override
  public boolean fill(RowBatch batch) throws SQLException {
    while (result.next()) {
      for (int i = 0; i < readers.length; i++) {
        readers[i].read(result, i + 1, batch.column(i));
      }
      batch.endRow();
      if (batch.isFull()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() throws SQLException {
    try (statement) {
      result.close();
    }
  }
}
