package io.chunjun.connector.jdbc.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import java.util.List;

/**
 * Encodes rows as the tab-separated text that bulk loaders read: a backslash escapes, and {@code
 * \N} is NULL. Each value is escaped by itself, so no value can end its field, row or stream.
 */
public final class TabbedRows {
  /** Writes a cell that is not null, escaping whatever needs it. */
  @FunctionalInterface
  public interface CellWriter {
    void write(ColumnVector vector, int row, Bytes out);
  }

  /** For cells of any kind but bytes: their usual text. */
  public static final CellWriter TEXT =
      (vector, row, out) -> {
        if (!vector.isPlain(row)) {
          byte[] text = ValueText.of(requireNonNull(vector.get(row))).getBytes(UTF_8);
          escape(text, 0, text.length, out);
        } else if (vector.type().inLong()) {
          ValueText.write(vector, row, out);
        } else {
          escape(vector.heap(), vector.offsetAt(row), vector.lengthAt(row), out);
        }
      };

  private final CellWriter[] writers;

  public TabbedRows(List<CellWriter> writers) {
    this.writers = writers.toArray(CellWriter[]::new);
  }

  public void writeRow(RowBatch batch, int row, Bytes out) {
    for (int i = 0; i < writers.length; i++) {
      ColumnVector vector = batch.column(i);
      if (vector.isNull(row)) {
        out.add('\\');
        out.add('N');
      } else {
        writers[i].write(vector, row, out);
      }
      out.add(i == writers.length - 1 ? '\n' : '\t');
    }
  }

  public static void escape(byte[] bytes, int offset, int length, Bytes out) {
    int start = offset;
    int end = offset + length;
    for (int i = offset; i < end; i++) {
      int escaped =
          switch (bytes[i]) {
            case '\\' -> '\\';
            case '\t' -> 't';
            case '\n' -> 'n';
            case '\r' -> 'r';
            case 0 -> '0';
            default -> 0;
          };
      if (escaped != 0) {
        out.add(bytes, start, i - start);
        out.add('\\');
        out.add(escaped);
        start = i + 1;
      }
    }
    out.add(bytes, start, end - start);
  }
}
