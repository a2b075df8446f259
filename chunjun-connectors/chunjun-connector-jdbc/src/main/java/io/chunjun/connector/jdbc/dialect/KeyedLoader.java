package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.row.RowBatch;
import java.sql.SQLException;
import java.util.BitSet;

/**
 * Upserts, replaces or ignores in plain SQL: it acts on the row with exactly the same key, and
 * inserts where there is none. A clash on any other unique key, or with a key that differs only in
 * letter case, is thus the insert's error and never touches the other row.
 */
public final class KeyedLoader implements Loader {
  private final Loader inserter;
  private final DistinctKeys keys;
  private final RowStatement byKey;
  private final boolean updates;
  private final boolean countsSkipped;

  /** Replacing updates too, since a delete would cascade to the row's children. */
  public KeyedLoader(Session session, WriteTarget target, Loader inserter) throws SQLException {
    this.inserter = inserter;
    this.keys = new DistinctKeys(target);
    this.countsSkipped = target.mode() == WriteMode.IGNORE;
    this.updates = !countsSkipped && !target.updated().isEmpty();
    Dml dml = new Dml(session, target);
    this.byKey = new RowStatement(session, target, updates ? dml.update() : dml.exists());
  }

  @Override
  public int load(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    int skipped = 0;
    int start = from;
    while (start < to) {
      int end = keys.endOfStretch(batch, start, to);
      BitSet absent = actOnPresent(batch, start, end);
      int count = absent.cardinality();
      if (count == end - start) {
        skipped += inserter.load(batch, start, end);
      } else if (count > 0) {
        skipped += inserter.load(batch.only(absent), 0, count);
      }
      skipped += countsSkipped ? end - start - count : 0;
      start = end;
    }
    return skipped;
  }

  @Override
  public void close() throws SQLException {
    try (inserter) {
      byKey.close();
    }
  }

  /** Returns the rows that are still to be inserted. */
  private BitSet actOnPresent(RowBatch batch, int from, int to)
      throws SQLException, RowsRefusedException {
    int[] counts = updates ? byKey.run(batch, from, to) : new int[0];
    BitSet absent = new BitSet();
    for (int row = from; row < to; row++) {
      if (!updates || counts[row - from] < 0) {
        absent.set(row, !byKey.matches(batch, row));
      } else {
        absent.set(row, counts[row - from] == 0);
      }
    }
    return absent;
  }
}
