package io.chunjun.connector.file.format;

import com.google.common.io.ByteStreams;
import io.chunjun.connector.file.volume.Volume;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import org.jspecify.annotations.Nullable;

/** Reads a server's file at any position, by one stream for as long as the reads go forward. */
final class RemoteChannel implements SeekableByteChannel {
  /** Reading this far is quicker than a new request. */
  private static final int LONGEST_SKIP = 1 << 20;

  private static final int BUFFER = 1 << 16;

  private final Volume volume;
  private final StoredFile file;
  private final byte[] buffer = new byte[BUFFER];
  private @Nullable InputStream stream;
  private long streamPosition;
  private long position;
  private boolean isOpen = true;

  RemoteChannel(Volume volume, StoredFile file) {
    this.volume = volume;
    this.file = file;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    if (position >= file.size()) {
      return -1;
    }
    InputStream in = stream;
    if (in == null || position < streamPosition || position - streamPosition > LONGEST_SKIP) {
      endStream();
      in = volume.read(file.path(), position);
      stream = in;
    } else {
      ByteStreams.skipFully(in, position - streamPosition);
    }
    int count = (int) Math.min(Math.min(BUFFER, into.remaining()), file.size() - position);
    ByteStreams.readFully(in, buffer, 0, count);
    into.put(buffer, 0, count);
    position += count;
    streamPosition = position;
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long next) {
    position = next;
    return this;
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public int write(ByteBuffer from) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return isOpen;
  }

  @Override
  public void close() throws IOException {
    isOpen = false;
    endStream();
  }

  private void endStream() throws IOException {
    try (InputStream unused = stream) {
      stream = null;
    }
  }
}
