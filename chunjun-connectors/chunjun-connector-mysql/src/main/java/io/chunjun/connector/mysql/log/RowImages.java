package io.chunjun.connector.mysql.log;

import io.chunjun.connector.mysql.log.schema.Layouts;
import io.chunjun.connector.mysql.log.schema.ServerFacts;
import io.chunjun.connector.mysql.log.schema.UnclearException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.log.Layout;
import io.chunjun.core.row.RowBatch;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.types.RowKind;

/**
 * Decodes the rows of one table map into the columns of a layout that has been checked against it.
 */
final class RowImages {
  private static final int HASH_BYTES = 8;
  private static final int PERIOD_BYTES = 7;
  private static final int SCRATCH_ROWS = 256;

  private final Layout layout;
  private final Cell[] cells;

  /** The sizes of the columns after the layout's, which no query shows. */
  private final int[] hidden;

  /** In a table that keeps its history, the column that says until when a row held; else -1. */
  private final int periodEnd;

  private int periodEndAt;
  private RowBatch scratch;

  RowImages(Layout layout, List<StoredColumn> stored, ServerFacts server) {
    this.layout = layout;
    Table table = layout.table();
    List<Column> columns = table.columns();
    int declaredEnd = Layouts.periodEnd(table);
    int periods = Layouts.keepsHistory(table) && declaredEnd < 0 ? 2 : 0;
    int hashes = server.version().mariaDb() ? Layouts.hashedKeys(table) : 0;
    if (stored.size() != columns.size() + periods + hashes) {
      throw differs("number of columns");
    }
    cells = new Cell[columns.size()];
    for (int i = 0; i < cells.length; i++) {
      Column column = columns.get(i);
      StoredColumn logged = stored.get(i);
      Cell cell = Cells.of(column, logged, server);
      if (cell == null
          || logged.nullable() != column.nullable()
          || (logged.name() != null && !logged.name().equalsIgnoreCase(column.name()))) {
        throw differs("column " + column.name());
      }
      cells[i] = cell;
    }
    hidden = new int[periods + hashes];
    for (int i = 0; i < hidden.length; i++) {
      if (stored.get(cells.length + i).type()
          != (i < periods ? StoredType.TIMESTAMP : StoredType.INT64)) {
        throw differs("hidden columns");
      }
      hidden[i] = i < periods ? PERIOD_BYTES : HASH_BYTES;
    }
    periodEnd = periods == 0 ? declaredEnd : cells.length + 1;
    scratch = RowBatch.of(columns);
  }

  /** Layouts are replaced when they change, so the same object is the same table. */
  @SuppressWarnings("ReferenceEquality")
  boolean isFor(Layout other) {
    return layout == other;
  }

  int width() {
    return cells.length + hidden.length;
  }

  /** Passes on the next change of a rows event, and returns false if it was only to history. */
  boolean change(RowKind kind, Input in, Supplier<RowBatch> batches) {
    if (periodEnd >= 0) {
      return changeWithHistory(kind, in, batches);
    }
    RowBatch batch = batches.get();
    if (kind == RowKind.UPDATE_AFTER) {
      read(in, batch, RowKind.UPDATE_BEFORE);
    }
    read(in, batch, kind);
    return true;
  }

  /** There a delete is an update that ends the row's period, and old versions are inserted. */
  private boolean changeWithHistory(RowKind kind, Input in, Supplier<RowBatch> batches) {
    int first = in.at;
    boolean had = kind != RowKind.INSERT && passCurrent(in);
    int second = in.at;
    boolean has = kind != RowKind.DELETE && passCurrent(in);
    if (!had && !has) {
      return false;
    }
    RowBatch batch = batches.get();
    if (had) {
      read(new Input(in.bytes, first, second), batch, has ? RowKind.UPDATE_BEFORE : RowKind.DELETE);
    }
    if (has) {
      read(new Input(in.bytes, second, in.at), batch, had ? RowKind.UPDATE_AFTER : RowKind.INSERT);
    }
    return true;
  }

  /** Moves past an image, and returns whether its period ends at the last TIMESTAMP there is. */
  private boolean passCurrent(Input in) {
    if (scratch.size() >= SCRATCH_ROWS || scratch.isFull()) {
      scratch = scratch.next();
    }
    read(in, scratch, RowKind.INSERT);
    Input end = new Input(in.bytes, periodEndAt, in.at);
    return (end.big(4) & Integer.MAX_VALUE) == Integer.MAX_VALUE && end.big(3) == 999_999;
  }

  private void read(Input in, RowBatch batch, RowKind kind) {
    byte[] bytes = in.bytes;
    int width = width();
    int nulls = in.skip((width + 7) >> 3);
    for (int i = 0; i < width; i++) {
      boolean isNull = (bytes[nulls + (i >> 3)] & (1 << (i & 7))) != 0;
      if (i == periodEnd) {
        periodEndAt = in.at;
      }
      if (i >= cells.length) {
        in.skip(isNull ? 0 : hidden[i - cells.length]);
      } else if (isNull) {
        batch.column(i).addNull();
      } else {
        cells[i].read(in, batch.column(i));
      }
    }
    batch.endRow(kind);
  }

  private static UnclearException differs(String what) {
    return new UnclearException("its rows in the log differ from its definition in the " + what);
  }
}
