package io.chunjun.connector.mysql.log;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.mysql.log.schema.UnclearException;
import io.chunjun.core.row.RowBatch;
import java.util.function.Supplier;
import org.apache.flink.types.RowKind;

/** The changes of one rows event, which are passed on one at a time. */
final class RowsEvent {
  private static final int NO_FOREIGN_KEY_CHECKS = 2;

  private final RowKind kind;
  private final RowImages images;
  private final boolean cascades;
  private final Input rows;

  /** Throws UnclearException unless it has whole rows. */
  RowsEvent(LogEvent event, RowImages images) {
    int type = event.type();
    if (type == LogEvent.PARTIAL_UPDATE) {
      throw new UnclearException(
          "binlog_row_value_options=PARTIAL_JSON has logged only a part of a JSON value");
    }
    this.kind = requireNonNull(event.rowKind());
    this.images = images;
    Input in = event.body();
    in.skip(6);
    cascades = (in.twoBytes() & NO_FOREIGN_KEY_CHECKS) == 0;
    boolean hasExtras = (type >= 30 && type <= 32) || type >= 169;
    in.skip(hasExtras ? in.twoBytes() - 2 : 0);
    int width = (int) in.packed();
    if (width != images.width()) {
      throw new UnclearException("its rows in the log differ from its definition in their width");
    }
    requireAll(in, width);
    if (kind == RowKind.UPDATE_AFTER) {
      requireAll(in, width);
    }
    rows = type >= 166 ? in.inflated() : in;
  }

  boolean cascades() {
    return cascades;
  }

  boolean hasMore() {
    return rows.remaining() > 0;
  }

  /** Returns whether the change was one to pass on. */
  boolean next(Supplier<RowBatch> batches) {
    return images.change(kind, rows, batches);
  }

  private static void requireAll(Input in, int width) {
    for (int left = width; left > 0; left -= 8) {
      int all = (1 << Math.min(left, 8)) - 1;
      if ((in.oneByte() & all) != all) {
        throw new UnclearException(
            "a session whose binlog_row_image is not FULL has logged only a part of its rows");
      }
    }
  }
}
