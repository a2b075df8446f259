package io.chunjun.connector.file.binary;

import java.io.IOException;
import java.io.InputStream;

/** Bounds what a page or a block of a file may become in memory. */
public final class Codecs {
  /** The bytes of one, unpacked. */
  public static final int LARGEST = 128 << 20;

  private Codecs() {}

  /** A length that a file states. */
  public static int checked(long length) throws IOException {
    if (length < 0) {
      throw Damage.of("a length is negative");
    } else if (length > LARGEST) {
      throw new IOException(
          "it is damaged, or has a page or block of over "
              + (LARGEST >> 20)
              + " MiB. Write it with smaller ones");
    }
    return (int) length;
  }

  /** Reads a stream to its end, and closes it. */
  public static byte[] all(InputStream unpacking) throws IOException {
    try (unpacking) {
      byte[] bytes = unpacking.readNBytes(LARGEST + 1);
      checked(bytes.length);
      return bytes;
    }
  }
}
