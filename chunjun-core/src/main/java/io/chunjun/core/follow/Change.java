package io.chunjun.core.follow;

import io.chunjun.core.log.Unchanged;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.TaggedValue;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.flink.types.RowKind;

/**
 * One insert, update or delete.
 *
 * @param before the row of its old image in the batch, or {@link #NONE}
 * @param after the same for its new image
 * @param cascades whether the source's foreign keys acted on it
 */
record Change(FeedWriter table, RowBatch rows, int before, int after, boolean cascades) {
  static final int NONE = -1;

  RowKind kind() {
    if (before == NONE) {
      return RowKind.INSERT;
    }
    return after == NONE ? RowKind.DELETE : RowKind.UPDATE_AFTER;
  }

  /** Whether it is an update of any of these columns. */
  boolean alters(List<Integer> positions) {
    if (before == NONE || after == NONE) {
      return false;
    }
    for (int position : positions) {
      if (!isUnchanged(position) && !cell(position, before).equals(cell(position, after))) {
        return true;
      }
    }
    return false;
  }

  boolean isUnchanged(int position) {
    ColumnVector vector = rows.column(position);
    return after != NONE && !vector.isPlain(after) && vector.get(after) == Unchanged.VALUE;
  }

  /** Whether its new image lacks a value. */
  boolean isPartial() {
    for (int position = 0; position < rows.width(); position++) {
      if (rows.column(position).hasSpecials() && isUnchanged(position)) {
        return true;
      }
    }
    return false;
  }

  /** Equal for two images exactly when these columns are. */
  Object key(List<Integer> positions, int row) {
    return positions.size() == 1
        ? cell(positions.get(0), row)
        : positions.stream().map(position -> cell(position, row)).toList();
  }

  private Object cell(int position, int row) {
    ColumnVector vector = rows.column(position);
    if (!vector.isPlain(row)) {
      return TaggedValue.of(vector.get(row));
    }
    return vector.type().inLong()
        ? (Object) vector.longAt(row)
        : ByteBuffer.wrap(vector.heap(), vector.offsetAt(row), vector.lengthAt(row));
  }
}
