package io.chunjun.core.logrows;

import io.chunjun.core.log.Layout;
import io.chunjun.core.row.RowBatch;
import java.time.Instant;
import org.apache.flink.types.RowKind;

/**
 * One change in a batch of its table's columns.
 *
 * @param row that of its only image, or of an update's old one, which the new one follows
 */
record Change(Layout layout, RowBatch rows, int row, Transaction transaction) {
  /** Where and when it was committed. */
  record Transaction(String position, Instant time) {}

  /** INSERT, UPDATE_AFTER or DELETE. */
  RowKind kind() {
    return rows.kind(row) == RowKind.UPDATE_BEFORE ? RowKind.UPDATE_AFTER : rows.kind(row);
  }
}
