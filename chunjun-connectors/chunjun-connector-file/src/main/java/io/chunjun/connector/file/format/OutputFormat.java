package io.chunjun.connector.file.format;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.RowBatch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;

/** Writes the files of one format. It travels with the job. */
public interface OutputFormat extends Serializable {
  /** Without the dot. */
  String ending();

  /**
   * The column that this one becomes. Its type holds exactly what the file can hold of it, as rows
   * are fitted to that and the rest rejected.
   */
  Column holding(Column source);

  /** Refuses columns, from {@link #holding}, that no file can have. */
  default void check(List<Column> columns) {}

  /** Asked of each row before any of its batch is written. */
  default RowCheck rowCheck(List<Column> columns) {
    return (rows, row) -> {};
  }

  /** The writer may close the stream, and need not. */
  RecordWriter open(OutputStream out, List<Column> columns) throws IOException;

  /** Finds what the types cannot express. */
  @FunctionalInterface
  interface RowCheck {
    void check(RowBatch rows, int row) throws RowsRefusedException;
  }
}
