package io.chunjun.core.connector;

import io.chunjun.core.row.RowBatch;
import java.util.Map;

/** Reads one split after another. It fails by throwing; it never ends a split early. */
public interface SplitReader<S> extends AutoCloseable {
  /** Starts a split, with the tokens of the {@link ReaderFactory.SharedView}. */
  void open(S split, Map<String, String> view);

  /** Adds rows until the batch is full or should go out. Returns false once the split has ended. */
  boolean fill(RowBatch batch);

  /** Can be called from another thread during a read, and must then break that read off. */
  @Override
  void close();
}
