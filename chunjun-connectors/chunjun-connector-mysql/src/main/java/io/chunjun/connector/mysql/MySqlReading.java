package io.chunjun.connector.mysql;

import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.connector.jdbc.dialect.Summing;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.ValueType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads through prepared statements, whose binary rows are exact and cheap for the server. */
final class MySqlReading extends Reading {
  private static final Pattern UNLIMITED_ORDER =
      Pattern.compile("(?is)\\border\\s+by\\b(?!.*\\b(limit|fetch)\\s+(\\d|first|next))");
  private static final long FETCHED_BYTES = 4 << 20;
  private static final long MOST_FETCHED_ROWS = 256;
  private static final int MOST_FRACTION = 6;
  private static final int MOST_SCALE = 38;

  private final MySqlSession session;

  MySqlReading(MySqlSession session) {
    super(session);
    this.session = session;
  }

  /** Preparing checks names and rights without running the query or wrapping its text. */
  @Override
  public List<Column> describe(String query) throws SQLException {
    List<RawType> raws = new ArrayList<>();
    List<String> names = new ArrayList<>();
    try (PreparedStatement statement = session.connection().prepareStatement(query)) {
      ResultSetMetaData result = statement.getMetaData();
      for (int i = 1; i <= result.getColumnCount(); i++) {
        names.add(result.getColumnLabel(i));
        raws.add(rawType(result, i));
      }
    }
    if (names.isEmpty()) {
      throw new SQLException("the statement gives no columns. Use a SELECT");
    }
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      ValueType type = new MySqlTypes().toValueType(raws.get(i));
      Column column = Column.of(names.get(i), raws.get(i), type);
      columns.add(type.kind() == Kind.INSTANT ? column.shownIn(session.zone().known()) : column);
    }
    return columns;
  }

  @Override
  public String selectItem(Column column, String expression) {
    Kind kind = column.type().kind();
    if (kind == Kind.INSTANT) {
      // Its text is ambiguous when clocks go back. In a derived table a zero date gives NULL here.
      return String.format("COALESCE(UNIX_TIMESTAMP(%1$s), IF(%1$s IS NULL, NULL, 0))", expression);
    } else if (kind == Kind.BITS || kind == Kind.BOOLEAN) {
      // A BIT arrives as bytes from a table, but as digits from some expressions.
      return "CAST(" + expression + " AS UNSIGNED)";
    } else if (kind == Kind.TEXT && MySqlTypes.hasUnmappedBytes(column.raw())) {
      // Converting puts ? for a byte without a character. Such a value comes raw, behind a mark.
      return String.format(
          "IF(CHAR_LENGTH(REPLACE(CONVERT(%1$s USING utf8mb4), '?', '')) ="
              + " CHAR_LENGTH(REPLACE(%1$s, '?', '')), CAST(CONVERT(%1$s USING utf8mb4) AS BINARY),"
              + " CONCAT(X'FF', CAST(%1$s AS BINARY)))",
          expression);
    }
    return expression;
  }

  @Override
  public Optional<Summing> summing() {
    return Optional.of(new MySqlSumming());
  }

  @Override
  public Cursor open(String query, List<Column> columns) throws SQLException {
    PreparedStatement statement = session.connection().prepareStatement(query);
    try {
      statement.setFetchSize(fetchSize(statement.getMetaData()));
      ResultSet result = statement.executeQuery();
      return new BinaryCursor(
          session, statement, result, new RowDecoder(result.getMetaData(), columns));
    } catch (SQLException | RuntimeException e) {
      try (statement) {
        throw e;
      }
    }
  }

  /** The server streams regardless; this is how many rows the driver holds at a time. */
  private static int fetchSize(ResultSetMetaData result) throws SQLException {
    long widest = 1;
    for (int i = 1; i <= result.getColumnCount(); i++) {
      int size = result.getColumnDisplaySize(i);
      widest += size > 0 ? size : FETCHED_BYTES;
    }
    return (int) Math.max(1, Math.min(MOST_FETCHED_ROWS, FETCHED_BYTES / widest));
  }

  private static RawType rawType(ResultSetMetaData result, int index) throws SQLException {
    String shown = result.getColumnTypeName(index).toLowerCase(Locale.ROOT);
    String name = shown.replace(" unsigned", "");
    long size = 0;
    int scale = ValueType.ANY_SCALE;
    switch (name) {
      case "decimal" -> {
        scale = Math.min(result.getScale(index), MOST_SCALE);
        size = Math.max(result.getPrecision(index), Math.max(1, scale));
        shown = "decimal(" + size + "," + scale + ")";
      }
      case "time", "datetime", "timestamp" ->
          scale = Math.min(result.getScale(index), MOST_FRACTION);
      case "bit", "char", "varchar", "binary", "varbinary" -> {
        size = Math.max(0, result.getColumnDisplaySize(index));
        shown = name + "(" + size + ")";
      }
      // A result does not tell an ENUM's or SET's labels, nor has NULL a type.
      case "enum", "set", "null" -> name = "varchar";
      default -> {}
    }
    return new RawType(
        MySqlTypes.ENGINE,
        name,
        shown,
        size,
        scale,
        !result.isSigned(index),
        null,
        null,
        List.of());
  }

  /** MariaDB drops the ORDER BY of a derived table that has no LIMIT. */
  @Override
  public String derived(String query) {
    return super.derived(
        UNLIMITED_ORDER.matcher(query).find()
            ? "(" + query + "\n) LIMIT 18446744073709551615"
            : query);
  }
}
