package io.chunjun.connector.file.write;

import com.google.common.io.CountingOutputStream;
import io.chunjun.connector.file.format.Compression;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.RowBatch;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** A file that is being written, out of sight. */
final class OpenFile {
  private final Staged staged;
  private final OutputStream stored;
  private final CountingOutputStream counted;
  private final OutputStream content;
  private final RecordWriter writer;

  OpenFile(
      Volume volume, Staged staged, Packaging packaging, List<Column> columns, String innerName)
      throws IOException {
    this.staged = staged;
    this.stored = volume.create(staged.path());
    this.counted =
        new CountingOutputStream(
            new BufferedOutputStream(CloseShieldOutputStream.wrap(stored), 1 << 16));
    OutputStream packing = packaging.compression().packing(counted, innerName);
    this.content =
        packaging.compression() == Compression.NONE
            ? packing
            : new BufferedOutputStream(packing, 1 << 16);
    this.writer = packaging.format().open(CloseShieldOutputStream.wrap(content), columns);
  }

  void write(RowBatch rows, int row) throws IOException {
    writer.write(rows, row);
  }

  boolean isFull(long mostBytes) {
    return counted.getCount() >= mostBytes || writer.isFull();
  }

  Staged finish() throws IOException {
    writer.finish();
    content.close();
    stored.close();
    return staged;
  }

  void discard() {
    writer.discard();
    try {
      stored.close();
    } catch (IOException | RuntimeException e) {
      // Nothing refers to the file.
    }
  }
}
