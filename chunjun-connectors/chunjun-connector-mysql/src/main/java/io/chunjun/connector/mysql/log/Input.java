package io.chunjun.connector.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.row.ColumnVector;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** A place in the bytes of an event. Numbers are unsigned. */
final class Input {
  final byte[] bytes;
  int at;
  private int end;

  Input(byte[] bytes, int at, int end) {
    this.bytes = bytes;
    this.at = at;
    this.end = end;
  }

  int remaining() {
    return end - at;
  }

  /** Moves past so many bytes, and returns where they start. */
  int skip(int length) {
    if (length < 0 || length > end - at) {
      throw new IndexOutOfBoundsException("an event ends too soon");
    }
    at += length;
    return at - length;
  }

  int oneByte() {
    return bytes[skip(1)] & 0xFF;
  }

  int twoBytes() {
    return (int) little(2);
  }

  long little(int length) {
    int start = skip(length);
    long value = 0;
    for (int i = at - 1; i >= start; i--) {
      value = value << 8 | (bytes[i] & 0xFF);
    }
    return value;
  }

  int signedInt() {
    return (int) little(4);
  }

  long big(int length) {
    long value = 0;
    for (int i = skip(length); i < at; i++) {
      value = value << 8 | (bytes[i] & 0xFF);
    }
    return value;
  }

  /** The protocol's length-encoded integer. */
  long packed() {
    int first = oneByte();
    return switch (first) {
      case 0xFC -> little(2);
      case 0xFD -> little(3);
      case 0xFE -> little(8);
      default -> first;
    };
  }

  /** The integer of MySQL's newer events, whose lowest bits count its further bytes. */
  long varying() {
    int more = Integer.numberOfTrailingZeros(~bytes[at]);
    if (more >= Long.BYTES) {
      skip(1);
      return little(Long.BYTES);
    }
    return little(more + 1) >>> (more + 1);
  }

  String text(int length) {
    return new String(bytes, skip(length), length, UTF_8);
  }

  byte[] copy(int length) {
    return Arrays.copyOfRange(bytes, skip(length), at);
  }

  Input slice(int length) {
    return new Input(bytes, skip(length), at);
  }

  /** Lets a cell read the next bytes as if there were no others, with no object made for that. */
  void within(int length, Cell content, ColumnVector into) {
    int outerEnd = end;
    int start = skip(length);
    end = at;
    at = start;
    content.read(this, into);
    at = end;
    end = outerEnd;
  }

  /** Unpacks the rest, which is MariaDB's header byte, the original length and a zlib stream. */
  Input inflated() {
    int header = oneByte();
    byte[] plain = new byte[Math.toIntExact(big(header & 7))];
    Inflater inflater = new Inflater((header & 8) != 0);
    try {
      inflater.setInput(bytes, at, remaining());
      if (inflater.inflate(plain) != plain.length) {
        throw new IllegalArgumentException("compressed data ends too soon");
      }
    } catch (DataFormatException e) {
      throw new IllegalArgumentException("compressed data is damaged", e);
    } finally {
      inflater.end();
    }
    return new Input(plain, 0, plain.length);
  }
}
