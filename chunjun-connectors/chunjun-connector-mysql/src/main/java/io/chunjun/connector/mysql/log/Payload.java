package io.chunjun.connector.mysql.log;

import io.airlift.compress.MalformedInputException;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The events inside one of MySQL's compressed transactions, unpacked one at a time. */
final class Payload {
  private static final int COMPRESSION_FIELD = 2;
  private static final int ZSTD = 0;
  private static final int NONE = 255;

  private final DataInputStream events;

  Payload(LogEvent payload) {
    Input in = payload.body();
    long compression = NONE;
    for (long field = in.packed(); field != 0; field = in.packed()) {
      Input value = in.slice((int) in.packed());
      compression = field == COMPRESSION_FIELD ? value.packed() : compression;
    }
    if (compression != ZSTD && compression != NONE) {
      throw new IllegalArgumentException("binlog_transaction_compression uses an unknown method");
    }
    InputStream packed = new ByteArrayInputStream(in.bytes, in.at, in.remaining());
    events = new DataInputStream(compression == ZSTD ? new ZstdInputStream(packed) : packed);
  }

  /** Null after the last. */
  @Nullable LogEvent next() {
    try {
      byte[] header = new byte[LogEvent.BODY];
      int first = events.read();
      if (first < 0) {
        return null;
      }
      header[1] = (byte) first;
      events.readFully(header, 2, header.length - 2);
      long size = new LogEvent(header, header.length).size();
      byte[] bytes = Arrays.copyOf(header, Math.toIntExact(1 + size));
      events.readFully(bytes, header.length, bytes.length - header.length);
      return new LogEvent(bytes, bytes.length);
    } catch (IOException | MalformedInputException e) {
      throw new IllegalArgumentException(
          "a transaction under binlog_transaction_compression cannot be unpacked", e);
    }
  }
}
