package io.chunjun.connector.sqlite;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.type.RawType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.CoreStatement;

/** Reads a query by stepping through it, so rows stream. */
final class SqliteReading extends Reading {
  private static final Pattern DOUBLE_QUOTED = Pattern.compile("\"[^\"]*\"");

  private final SqliteSession session;
  private volatile @Nullable Spool spool;

  SqliteReading(SqliteSession session) {
    super(session);
    this.session = session;
  }

  /** Preparing a statement does not run it. */
  @Override
  public List<Column> describe(String query) throws SQLException {
    if (SqlTokens.of(query).stream().anyMatch(token -> token.text().equals(";"))) {
      throw new SQLException("it holds several statements; give each query by itself");
    }
    try (PreparedStatement statement = session.connection().prepareStatement(query)) {
      return ((CoreStatement) statement)
          .pointer.<List<Column>, SQLException>safeRun(
              (db, pointer) -> {
                List<Column> columns = new ArrayList<>();
                for (int i = 0; i < db.column_count(pointer); i++) {
                  String name = db.column_name(pointer, i);
                  if (db.column_table_name(pointer, i) == null
                      && DOUBLE_QUOTED.matcher(name).matches()) {
                    // SQLite has made a string of a name that it does not know.
                    throw new SQLException("no such column: " + name);
                  }
                  RawType raw =
                      SqliteTypes.parse(
                          requireNonNullElse(db.column_decltype(pointer, i), ""), null);
                  columns.add(SqliteTypes.column(name, raw, true, ColumnDetails.NONE));
                }
                if (columns.isEmpty()) {
                  throw new SQLException("it is not a query");
                }
                return columns;
              });
    }
  }

  @Override
  public Cursor open(String query, List<Column> columns) throws SQLException {
    if (!session.blocksOwnWriter()) {
      return RowCursor.open(session, query, columns);
    }
    try (Cursor rows = RowCursor.open(session, query, columns)) {
      Spool whole = Spool.of(rows, columns);
      spool = whole;
      return whole;
    }
  }

  /** Frees the file of a read that was broken off. */
  void close() {
    Spool last = spool;
    if (last != null) {
      last.close();
    }
  }
}
