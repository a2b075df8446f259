package io.chunjun.connector.sqlite;

import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;

/** A running query. It takes cells from below JDBC, which tells no storage class without boxing. */
final class RowCursor implements Reading.Cursor {
  private final Statement statement;
  private final ResultSet result;
  private final CellDecoder[] decoders;

  private RowCursor(Statement statement, ResultSet result, CellDecoder[] decoders) {
    this.statement = statement;
    this.result = result;
    this.decoders = decoders;
  }

  static RowCursor open(SqliteSession session, String query, List<Column> columns)
      throws SQLException {
    CellDecoder[] decoders =
        columns.stream()
            .map(column -> new CellDecoder(column, session.encoding()))
            .toArray(CellDecoder[]::new);
    Statement statement = session.plainStatement();
    try {
      return new RowCursor(statement, statement.executeQuery(query), decoders);
    } catch (SQLException e) {
      statement.close();
      throw e;
    }
  }

  @Override
  public boolean fill(RowBatch batch) throws SQLException {
    // This holds the connection's lock and fails if the statement is closed, so an abort can
    // neither free the statement under us nor look like the end of the rows.
    return ((CoreStatement) statement)
        .pointer.<Boolean, SQLException>safeRun(
            (db, pointer) -> {
              while (result.next()) {
                for (int i = 0; i < decoders.length; i++) {
                  read(db, pointer, i, batch.column(i));
                }
                batch.endRow();
                if (batch.isFull()) {
                  return true;
                }
              }
              return false;
            });
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }

  private void read(DB db, long pointer, int index, ColumnVector into) throws SQLException {
    CellDecoder decoder = decoders[index];
    switch (db.column_type(pointer, index)) {
      case Codes.SQLITE_INTEGER -> decoder.integer(db.column_long(pointer, index), into);
      case Codes.SQLITE_FLOAT -> decoder.real(db.column_double(pointer, index), into);
      case Codes.SQLITE_TEXT -> decoder.text(db.column_blob(pointer, index), into);
      case Codes.SQLITE_BLOB -> decoder.blob(db.column_blob(pointer, index), into);
      default -> into.addNull();
    }
  }
}
