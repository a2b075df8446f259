package io.chunjun.connector.file.format;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** A stream that has a check made when it ends. */
final class CheckedAtEnd extends ProxyInputStream {
  /** It gets the number of bytes that were read. */
  @FunctionalInterface
  interface Check {
    void atEnd(long count) throws IOException;
  }

  private final Check check;
  private long count;

  CheckedAtEnd(InputStream in, Check check) {
    super(in);
    this.check = check;
  }

  @Override
  public long skip(long bytes) throws IOException {
    long skipped = super.skip(bytes);
    count += skipped;
    return skipped;
  }

  @Override
  protected void afterRead(int bytes) throws IOException {
    if (bytes < 0) {
      check.atEnd(count);
    } else {
      count += bytes;
    }
  }
}
