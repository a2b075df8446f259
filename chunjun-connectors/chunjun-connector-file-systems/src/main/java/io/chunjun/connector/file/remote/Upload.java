package io.chunjun.connector.file.remote;

import java.io.IOException;
import java.io.OutputStream;

/**
 * A file on its way to a server.
 *
 * <p>Invariant: once a write has failed, so does the close. No part passes for the whole.
 */
public abstract class Upload extends OutputStream {
  private boolean hasFailed;
  private boolean isComplete;

  protected abstract void send(byte[] bytes, int offset, int length) throws IOException;

  /** Returns once the server has all. */
  protected abstract void complete() throws IOException;

  /** It follows a failure of either. */
  protected abstract void abandon();

  @Override
  public final void write(int one) throws IOException {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public final void write(byte[] bytes, int offset, int length) throws IOException {
    checkOpen();
    try {
      send(bytes, offset, length);
    } catch (IOException | RuntimeException e) {
      fail();
      throw e;
    }
  }

  @Override
  public final void close() throws IOException {
    if (isComplete) {
      return;
    }
    checkOpen();
    try {
      complete();
      isComplete = true;
    } catch (IOException | RuntimeException e) {
      fail();
      throw e;
    }
  }

  private void fail() {
    hasFailed = true;
    abandon();
  }

  private void checkOpen() throws IOException {
    if (hasFailed || isComplete) {
      throw new IOException("the upload was broken off");
    }
  }
}
