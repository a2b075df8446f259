package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** A prepared statement that runs once for each row, in order. */
public final class RowStatement implements Loader {
  private final Writing writing;
  private final PreparedStatement statement;
  private final int[] positions;
  private final Writing.Binder[] binders;
  private final int[] nullTypes;
  private final boolean countsSkipped;

  /** The text must come from {@link Dml} for the same target. */
  public RowStatement(Session session, WriteTarget target, Dml.Text text) throws SQLException {
    List<Column> columns = text.parameters().stream().map(target.columns()::get).toList();
    this.writing = session.writing();
    this.positions = text.parameters().stream().mapToInt(Integer::intValue).toArray();
    this.binders = columns.stream().map(writing::binder).toArray(Writing.Binder[]::new);
    this.nullTypes = columns.stream().mapToInt(writing::nullType).toArray();
    this.countsSkipped = target.skipsUnstored();
    this.statement = session.connection().prepareStatement(text.sql());
  }

  @Override
  public int load(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    int[] counts = run(batch, from, to);
    return countsSkipped ? (int) Arrays.stream(counts).filter(count -> count == 0).count() : 0;
  }

  /** Returns each row's update count, which a driver may give as SUCCESS_NO_INFO. */
  public int[] run(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    statement.clearBatch();
    for (int row = from; row < to; row++) {
      bind(batch, row);
      statement.addBatch();
    }
    int[] counts = statement.executeBatch();
    writing.checkWarnings(statement);
    return counts;
  }

  /** Runs the statement for one row, and returns whether it found or changed any. */
  public boolean matches(RowBatch batch, int row) throws SQLException, RowsRefusedException {
    bind(batch, row);
    if (!statement.execute()) {
      return statement.getUpdateCount() > 0;
    }
    try (ResultSet result = statement.getResultSet()) {
      return result.next();
    }
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }

  private void bind(RowBatch batch, int row) throws SQLException, RowsRefusedException {
    for (int i = 0; i < positions.length; i++) {
      ColumnVector vector = batch.column(positions[i]);
      if (vector.isNull(row)) {
        statement.setNull(i + 1, nullTypes[i]);
      } else {
        binders[i].bind(statement, i + 1, vector, row);
      }
    }
  }
}
