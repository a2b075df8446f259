package io.chunjun.connector.postgresql;

import io.chunjun.connector.jdbc.dialect.Loader;
import io.chunjun.connector.jdbc.dialect.TabbedRows;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.postgresql.copy.CopyIn;

/**
 * Adds rows with COPY: in the binary format or, for types and special values that only the server
 * can parse, in the text format.
 */
final class CopyLoader implements Loader {
  /** The server works on each piece while the next is encoded. */
  private static final int PIECE = 64 << 10;

  private static final TabbedRows.CellWriter BYTEA =
      (vector, row, out) -> {
        out.add("\\\\x");
        ValueText.write(vector, row, out);
      };

  private final PostgresSession session;
  private final String statement;
  private final BinaryEncoder[] encoders;
  private final TabbedRows text;
  private final Bytes buffer = new Bytes(2 * PIECE);

  CopyLoader(PostgresSession session, String quotedTable, WriteTarget target) {
    List<Column> columns = target.columns();
    this.session = session;
    this.statement =
        "COPY "
            + quotedTable
            + " ("
            + session.syntax().quoteAll(target.columnNames())
            + ") FROM STDIN";
    this.encoders =
        columns.stream()
            .flatMap(column -> BinaryEncoder.of(column).stream())
            .toArray(BinaryEncoder[]::new);
    this.text =
        new TabbedRows(
            columns.stream()
                .map(column -> column.type().kind() == Kind.BYTES ? BYTEA : TabbedRows.TEXT)
                .toList());
  }

  @Override
  public int load(RowBatch batch, int from, int to) throws SQLException {
    boolean binary =
        encoders.length == batch.width()
            && IntStream.range(0, batch.width()).noneMatch(i -> batch.column(i).hasSpecials());
    CopyIn copy = session.copies().copyIn(binary ? statement + " (FORMAT binary)" : statement);
    buffer.clear();
    buffer.add(BinaryEncoder.HEADER, 0, binary ? BinaryEncoder.HEADER.length : 0);
    int row = from;
    while (row < to) {
      row = binary ? encodeBinary(batch, row, to) : encodeText(batch, row, to);
      if (binary && row == to) {
        buffer.addShort(-1);
      }
      copy.writeToCopy(buffer.array(), 0, buffer.size());
      buffer.clear();
    }
    return to - from - (int) copy.endCopy();
  }

  /** Returns the first row that is not in the piece. */
  private int encodeBinary(RowBatch batch, int from, int to) {
    int row = from;
    for (; row < to && buffer.size() < PIECE; row++) {
      buffer.addShort(encoders.length);
      for (int i = 0; i < encoders.length; i++) {
        ColumnVector vector = batch.column(i);
        if (vector.isNull(row)) {
          buffer.addInt(-1);
        } else {
          encoders[i].encode(vector, row, buffer);
        }
      }
    }
    return row;
  }

  private int encodeText(RowBatch batch, int from, int to) {
    int row = from;
    for (; row < to && buffer.size() < PIECE; row++) {
      text.writeRow(batch, row, buffer);
    }
    return row;
  }
}
