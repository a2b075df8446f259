package io.chunjun.connector.mysql;

import io.chunjun.connector.jdbc.dialect.Loader;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.connector.jdbc.dialect.TabbedRows;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import java.io.InputStream;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Sends rows as the file of a LOAD DATA LOCAL statement, encoding them as the driver reads. */
final class StreamLoader implements Loader {
  private static final int CHUNK_BYTES = 64 << 10;
  private static final Set<Integer> FORBIDDEN = Set.of(1148, 3948, 4166);

  private final MySqlSession session;
  private final Loader fallback;
  private final Warnings warnings;
  private final TabbedRows rows;
  private final String sql;
  private final Bytes chunk = new Bytes(2 * CHUNK_BYTES);
  private boolean forbidden;

  /** The fallback takes over if the statement turns out to be forbidden, as by a proxy. */
  StreamLoader(MySqlSession session, WriteTarget target, Loader fallback) {
    this.session = session;
    this.fallback = fallback;
    this.warnings = new Warnings(session, target);
    this.rows = new TabbedRows(target.columns().stream().map(this::writer).toList());
    this.sql = statement(session.syntax(), target);
  }

  @Override
  public int load(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    int start = from;
    while (start < to && !forbidden) {
      int end = start + Math.min(to - start, warnings.mostRows());
      try (Statement statement = session.plainStatement()) {
        statement
            .unwrap(org.mariadb.jdbc.Statement.class)
            .setLocalInfileInputStream(new Encoded(batch, start, end));
        long stored = statement.executeLargeUpdate(sql);
        Warnings.check(statement, warnings.blankLabels(batch, start, end), 0);
        Warnings.checkCount(stored, end - start);
        start = end;
      } catch (SQLException e) {
        forbidden = FORBIDDEN.contains(e.getErrorCode());
        if (!forbidden) {
          throw e;
        }
      }
    }
    return start < to ? fallback.load(batch, start, to) : 0;
  }

  @Override
  public void close() throws SQLException {
    fallback.close();
  }

  /** The separators are in hexadecimal digits, which no sql_mode reads differently. */
  private static String statement(Syntax syntax, WriteTarget target) {
    List<String> fields = new ArrayList<>();
    List<String> decoded = new ArrayList<>();

    for (Column column : target.columns()) {
      String name = syntax.quote(column.name());
      String variable = "@chunjun_" + fields.size();
      String decoding = decoding(column);
      fields.add(decoding.isEmpty() ? name : variable);
      if (!decoding.isEmpty()) {
        decoded.add(name + " = " + decoding.replace("%s", variable));
      }
    }
    return "LOAD DATA LOCAL INFILE 'chunjun rows' INTO TABLE "
        + syntax.quote(target.table().name())
        + " CHARACTER SET utf8mb4 FIELDS TERMINATED BY X'09' ESCAPED BY X'5C' LINES TERMINATED BY"
        + " X'0A' ("
        + String.join(", ", fields)
        + ")"
        + (decoded.isEmpty() ? "" : " SET " + String.join(", ", decoded));
  }

  /** The expression that makes a value of a field's text; empty if the server needs none. */
  private static String decoding(Column column) {
    return switch (column.type().kind()) {
      case BYTES -> "UNHEX(%s)";
      case BITS, BOOLEAN -> "CAST(CONV(%s, 2, 10) AS UNSIGNED)";
      // With a trigger or a SET clause, a field's 0 is numbered despite NO_AUTO_VALUE_ON_ZERO.
      default -> column.details().nextNumber() == null ? "" : "%s";
    };
  }

  private TabbedRows.CellWriter writer(Column column) {
    if (column.raw().name().equals("year")) {
      // As text, 0 is the year 2000.
      return (vector, row, out) ->
          out.add(vector.longAt(row) == 0 ? "0000" : Long.toString(vector.longAt(row)));
    }
    return switch (column.type().kind()) {
      case BOOLEAN -> (vector, row, out) -> ValueText.writeLong(vector.longAt(row), out);
      case BYTES -> ValueText::write;
      // The server reads a double and narrows it. A float's shortest digits could round twice.
      case FLOAT -> (vector, row, out) -> out.add(ValueText.of((double) vector.floatAt(row)));
      case INSTANT -> this::writeInstant;
      default -> TabbedRows.TEXT;
    };
  }

  private void writeInstant(ColumnVector vector, int row, Bytes out) {
    if (vector.isPlain(row)) {
      ValueText.writeTimestamp(session.zone().wallClock(vector.longAt(row)), "", out);
    } else {
      TabbedRows.TEXT.write(vector, row, out);
    }
  }

  /** The server parses one chunk while the next is encoded. */
  private final class Encoded extends InputStream {
    private final RowBatch batch;
    private final int end;
    private int next;
    private int sent;

    Encoded(RowBatch batch, int from, int to) {
      this.batch = batch;
      this.next = from;
      this.end = to;
      chunk.clear();
    }

    @Override
    public int read(byte[] into, int offset, int most) {
      if (sent == chunk.size()) {
        chunk.clear();
        sent = 0;
        while (next < end && chunk.size() < CHUNK_BYTES / 2) {
          rows.writeRow(batch, next++, chunk);
        }
      }
      int length = Math.min(most, chunk.size() - sent);
      System.arraycopy(chunk.array(), sent, into, offset, length);
      sent += length;
      return chunk.size() == 0 ? -1 : length;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }
  }
}
