package io.chunjun.core.logrows;

import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.flink.SplitSource;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.log.Layout;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.Lane;
import io.chunjun.core.row.RowBatch;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads one split of a captured table, by the bulk path. */
final class TableCopy implements AutoCloseable {
  private final Followed table;
  private final ReaderFactory.SharedView view;
  private final SplitReader reader;
  private final ReadTask.Assignment split;
  private final Instant began = Instant.now();
  private boolean opened;

  private TableCopy(SourceSide source, Followed table, String split) {
    this.table = table;
    this.split = new ReadTask.Assignment(Lane.ONLY, split, null);
    ReaderFactory readers;
    try (source) {
      ReadTask task =
          new ReadTask("", List.of(ReadOrder.ANY), List.of(this.split), RateLimit.NONE, false);
      readers = ((SplitSource) source.source(task)).readers().unpack();
    }
    this.reader = readers.openReader();
    this.view = readers.openSharedView();
  }

  /** All of the table, at one position of the log. */
  static TableCopy exact(ChangeLog log, Followed table) {
    Layout layout = table.layout();
    return new TableCopy(log.snapshot(List.of(layout.table()), Set.of(layout.name())), table, "");
  }

  /** A part as it is now. It needs no position, as the log is replayed from the job's start. */
  static TableCopy part(Database database, Followed table, String split) {
    return new TableCopy(database.source(List.of(table.layout().table())), table, split);
  }

  Followed table() {
    return table;
  }

  /** Returns false after the last rows. {@code position} is what their header is to say. */
  boolean readInto(Shaper shaper, RowBatch model, String position) {
    if (!opened) {
      opened = true;
      reader.open(split, view.tokens());
    }
    RowBatch rows = model.sibling(table.layout().columns());
    boolean more = reader.fill(rows);
    shaper.addCopied(table, rows, new Change.Transaction(position, began));
    return more;
  }

  /**
   * At its end, the position up to which it has every transaction, if the table has transactions.
   */
  Optional<String> cut() {
    return reader.commitPoint().map(Event.Position::state);
  }

  @Override
  public void close() {
    try (view) {
      reader.close();
    }
  }
}
