package io.chunjun.connector.file.format;

import io.chunjun.connector.queue.format.Cell;
import io.chunjun.connector.queue.format.Field;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.type.Kind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a record's values by their positions in the file. Only wanted ones may be given. */
public final class RowBuilder {
  private static final int UNWANTED = -1;

  private final List<Column> own;
  private final int[] columns;
  private final Cell[] cells;
  private final boolean[] fitsAsItIs;
  private RowBatch rows;

  /** {@code positions} has for each field its place among the file's columns, or -1. */
  public RowBuilder(
      List<Column> own, boolean hasTypes, List<Field> fields, List<Integer> positions) {
    this.own = own;
    this.columns = new int[own.size()];
    this.cells = Cell.of(fields);
    this.fitsAsItIs = new boolean[own.size()];
    this.rows = RowBatch.of(Field.columns(fields));
    Arrays.fill(columns, UNWANTED);
    for (int i = 0; i < fields.size(); i++) {
      int position = positions.get(i);
      if (position != UNWANTED) {
        columns[position] = i;
        fitsAsItIs[position] =
            hasTypes && own.get(position).type().equals(fields.get(i).column().type());
      }
    }
  }

  /** Says where the next values go. */
  public RowBuilder into(RowBatch batch) {
    rows = batch;
    return this;
  }

  public boolean wants(int position) {
    return position < columns.length && columns[position] != UNWANTED;
  }

  /** The kind that the job reads there. */
  public Kind kind(int position) {
    return vector(position).type().kind();
  }

  public void addNull(int position) {
    vector(position).addNull();
  }

  /** A value that is spelt as text. Bytes are then Base64. */
  public void addText(int position, char[] text, int offset, int length)
      throws UndecodableException {
    cell(position).addText(text, offset, length, vector(position));
  }

  /** A boxed value of any {@link Kind}. */
  public void add(int position, @Nullable Object value) throws UndecodableException {
    if (fitsAsItIs[position]) {
      vector(position).add(value);
    } else {
      cell(position).add(value, vector(position));
    }
  }

  /** A value in the carrier of the file's own column, within that one's limits. */
  public void addLong(int position, long value) throws UndecodableException {
    if (fitsAsItIs[position]) {
      vector(position).addLong(value);
    } else {
      ColumnVector one = new ColumnVector(own.get(position).type(), 1, 0);
      one.addLong(value);
      add(position, one.get(0));
    }
  }

  /** The same for a carrier of bytes. Text must be valid UTF-8. */
  public void addBytes(int position, byte[] bytes, int offset, int length)
      throws UndecodableException {
    if (fitsAsItIs[position]) {
      vector(position).addBytes(bytes, offset, length);
    } else {
      ColumnVector one = new ColumnVector(own.get(position).type(), 1, length);
      one.addBytes(bytes, offset, length);
      add(position, one.get(0));
    }
  }

  public Cell cell(int position) {
    return cells[columns[position]];
  }

  public ColumnVector vector(int position) {
    return rows.column(columns[position]);
  }
}
