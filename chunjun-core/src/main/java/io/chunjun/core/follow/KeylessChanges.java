package io.chunjun.core.follow;

import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.WriteMode;
import org.apache.flink.types.RowKind;

/**
 * Applies changes of a table without a key, in order. Of equal rows, any one stands for the others.
 */
final class KeylessChanges {
  private final FeedWriter table;
  private Values inserts;

  KeylessChanges(FeedWriter table) {
    this.table = table;
    this.inserts = table.values(table.written());
  }

  /** Returns 1 if the change is skipped. An insert may wait for {@link #flush}. */
  int apply(Change change) throws RowsRefusedException {
    if (change.kind() != RowKind.INSERT && !delete(change)) {
      if (table.feed().complete()) {
        table.doubt("the target lacks a row that the log changes");
      }
      if (change.kind() == RowKind.DELETE
          || table.policy().onMissing() == WritePolicy.OnMissing.IGNORE) {
        return 1;
      }
    }
    if (change.kind() != RowKind.DELETE) {
      inserts.add(change.rows(), at -> change.isUnchanged(at) ? change.before() : change.after());
    }
    return 0;
  }

  void flush() throws RowsRefusedException {
    table.write(WriteMode.INSERT, inserts);
    inserts = table.values(table.written());
  }

  private boolean delete(Change change) throws RowsRefusedException {
    Values row = table.values(table.written()).add(change.rows(), change.before());
    if (table.deleteOne(row)) {
      return true;
    }
    flush();
    return table.deleteOne(row);
  }
}
