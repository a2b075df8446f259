package io.chunjun.connector.file.dbf;

import io.chunjun.connector.file.binary.Spool;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.RowBatch;
import java.io.IOException;
import java.io.OutputStream;

/** Writes one table. Its records wait on the local disk, as the header must count them. */
final class DbfRows implements RecordWriter {
  private static final int END = 0x1A;

  /** Many tools read no file of 2 GiB. */
  private static final long MOST_BYTES = 2_000_000_000;

  private final OutputStream out;
  private final DbfEncoding encoding;
  private final Spool records = new Spool();
  private int count;

  DbfRows(OutputStream out, DbfEncoding encoding) throws IOException {
    this.out = out;
    this.encoding = encoding;
  }

  @Override
  public void write(RowBatch rows, int row) throws IOException {
    try {
      records.add(encoding.record(rows, row));
      count++;
    } catch (RowsRefusedException e) {
      throw new IllegalStateException("The row has passed its check", e);
    }
  }

  @Override
  public boolean isFull() {
    return records.size() >= MOST_BYTES;
  }

  @Override
  public void finish() throws IOException {
    try (records) {
      out.write(encoding.header(count));
      records.copyTo(out);
      out.write(END);
    }
  }

  @Override
  public void discard() {
    try {
      records.close();
    } catch (IOException e) {
      // Nothing refers to the file.
    }
  }
}
