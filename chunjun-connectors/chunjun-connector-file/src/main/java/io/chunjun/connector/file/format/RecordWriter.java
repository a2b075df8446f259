package io.chunjun.connector.file.format;

import io.chunjun.core.row.RowBatch;
import java.io.IOException;

/** Writes one file, on one thread. */
public interface RecordWriter {
  /**
   * A vector has its column's kind, but a decimal can keep its source's carrier. Special values
   * come only where the column's traits allow them, or its carrier does not hold all of its type.
   */
  void write(RowBatch rows, int row) throws IOException;

  /** Whether the next row must go into another file. */
  default boolean isFull() {
    return false;
  }

  /** Writes all that is left. */
  void finish() throws IOException;

  /** In the place of {@link #finish}: frees what it holds outside the heap. */
  default void discard() {}
}
