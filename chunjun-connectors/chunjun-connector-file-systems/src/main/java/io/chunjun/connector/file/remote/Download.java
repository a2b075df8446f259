package io.chunjun.connector.file.remote;

import io.chunjun.core.error.OutageException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * The rest of a server's file, whose length is known.
 *
 * <p>Invariant: it tells of its end only after that many bytes, and once the server has confirmed
 * it.
 */
public abstract class Download extends InputStream {
  private final String shown;
  private long remaining;
  private boolean hasEnded;
  private boolean isClosed;

  protected Download(String shown, long length) {
    this.shown = shown;
    this.remaining = length;
  }

  /** As {@link InputStream#read(byte[], int, int)}, but it can give nothing. */
  protected abstract int receive(byte[] into, int offset, int length) throws IOException;

  /**
   * It is called once, at the end or in the place of {@link #abandon}, and can still fail the read.
   */
  protected abstract void complete() throws IOException;

  protected abstract void abandon(long remainingBytes);

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public final int read(byte[] into, int offset, int length) throws IOException {
    if (hasEnded) {
      return -1;
    } else if (isClosed) {
      throw new IOException("the read was broken off");
    }
    int count = 0;
    try {
      while (count == 0 && length > 0) {
        count = receive(into, offset, length);
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
    if (count >= 0) {
      remaining -= count;
      return count;
    }
    isClosed = true;
    complete();
    if (remaining > 0) {
      throw new OutageException(
          "The download of " + shown + " ended " + remaining + " bytes early.", new EOFException());
    }
    hasEnded = true;
    return -1;
  }

  @Override
  public final void close() {
    if (!isClosed) {
      isClosed = true;
      abandon(remaining);
    }
  }
}
