package io.chunjun.connector.postgresql;

import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.RowBatch;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.copy.CopyOut;

/** The rows of a binary COPY. The server sends each row as one message. */
final class CopyCursor implements Reading.Cursor {
  private static final short END_OF_ROWS = -1;

  private final CopyOut copy;
  private final BinaryDecoder[] decoders;
  private int headerBytes = BinaryEncoder.HEADER.length;

  CopyCursor(CopyOut copy, List<Column> columns) {
    this.copy = copy;
    this.decoders = columns.stream().map(BinaryDecoder::of).toArray(BinaryDecoder[]::new);
  }

  @Override
  public boolean fill(RowBatch batch) throws SQLException {
    for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
      short fields = Bytes.shortAt(message, headerBytes);
      int at = headerBytes + Short.BYTES;
      headerBytes = 0;
      if (fields == END_OF_ROWS) {
        continue;
      }
      if (fields != decoders.length) {
        throw new SQLException(
            "the query gives "
                + fields
                + " columns, but gave "
                + decoders.length
                + " when the job was planned");
      }
      for (int i = 0; i < decoders.length; i++) {
        int length = Bytes.intAt(message, at);
        at += Integer.BYTES;
        if (length < 0) {
          batch.column(i).addNull();
        } else {
          decoders[i].decode(message, at, length, batch.column(i));
          at += length;
        }
      }
      batch.endRow();
      if (batch.isFull()) {
        return true;
      }
    }
    return false;
  }

  /** A COPY that has ended holds nothing; one that has not is ended by closing its connection. */
  @Override
  public void close() {}
}
