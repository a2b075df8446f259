package io.chunjun.core.row;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A special value: text whose bytes are not UTF-8. A system that stores such text keeps it as text;
 * to any other it is just bytes.
 */
public final class MalformedText implements Serializable {
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;

  public MalformedText(byte[] bytes) {
    this.bytes = bytes;
  }

  public byte[] bytes() {
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MalformedText text && Arrays.equals(bytes, text.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(bytes);
  }
}
