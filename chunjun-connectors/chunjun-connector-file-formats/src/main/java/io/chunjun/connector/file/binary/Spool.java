package io.chunjun.connector.file.binary;

import io.chunjun.core.row.TemporaryFile;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** Bytes that wait on the local disk. Its file has no name, so even a crash leaves nothing. */
public final class Spool implements Closeable {
  private final FileChannel file;
  private final OutputStream out;
  private long size;

  public Spool() throws IOException {
    file = TemporaryFile.open();
    out = new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16);
  }

  public void add(byte[] bytes) throws IOException {
    out.write(bytes);
    size += bytes.length;
  }

  public long size() {
    return size;
  }

  /** Nothing may be added after it. */
  public byte[] read(long place, int length) throws IOException {
    out.flush();
    return Parts.read(file, place, length);
  }

  public void copyTo(OutputStream other) throws IOException {
    out.flush();
    Channels.newInputStream(file.position(0)).transferTo(other);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
