package io.chunjun.connector.postgresql.log;

import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.row.Bytes;

/**
 * Where the cells of an insert, update or delete lie in its message. It is used again and again.
 */
final class Change {
  static final int NULL = -1;
  static final int UNCHANGED = -2;

  /** The most columns that a table can have. */
  private static final int WIDEST = 1600;

  /** The old or the new row. */
  static final class Image {
    private final int[] offsets = new int[WIDEST];
    private final int[] lengths = new int[WIDEST];
    private boolean present;

    boolean isPresent() {
      return present;
    }

    int offset(int field) {
      return offsets[field];
    }

    /** Or {@link #NULL}, or {@link #UNCHANGED}. */
    int length(int field) {
      return lengths[field];
    }
  }

  private final Image before = new Image();
  private final Image after = new Image();
  private byte[] bytes = new byte[0];

  /** Reads the images, from this offset in the array to that one. */
  void read(byte[] message, int from, int to) {
    bytes = message;
    before.present = false;
    after.present = false;
    int at = from;
    while (at < to) {
      at = readImage(message[at] == 'N' ? after : before, at + 1);
    }
  }

  byte[] bytes() {
    return bytes;
  }

  Image before() {
    return before;
  }

  Image after() {
    return after;
  }

  private int readImage(Image image, int from) {
    image.present = true;
    int fields = Bytes.shortAt(bytes, from);
    int at = from + Short.BYTES;
    for (int field = 0; field < fields; field++) {
      byte form = bytes[at++];
      switch (form) {
        case 'n' -> image.lengths[field] = NULL;
        case 'u' -> image.lengths[field] = UNCHANGED;
        case 't' -> {
          image.lengths[field] = Bytes.intAt(bytes, at);
          image.offsets[field] = at + Integer.BYTES;
          at += Integer.BYTES + image.lengths[field];
        }
        default ->
            throw new JobFailedException("The log has a value of the unknown form " + form + ".");
      }
    }
    return at;
  }
}
