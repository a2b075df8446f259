package io.chunjun.connector.postgresql.log;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.type.Kind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/**
 * Moves a value from the server's text into a vector, just as the bulk read moves its binary form.
 * The log gives all columns in one form, and only text says what a bulk read says of every type.
 */
final class TextDecoder {
  private static final int KEPT_BYTES = 1 << 12;

  /** With no more digits than these, one division gives the nearest number. */
  private static final int EXACT_DOUBLE_DIGITS = 15;

  private static final int EXACT_FLOAT_DIGITS = 7;

  private final Kind kind;
  private final boolean money;
  private final int scale;
  private final TimeScanner times = new TimeScanner();
  private byte[] scratch = new byte[0];

  TextDecoder(Column column) {
    this.kind = column.type().kind();
    this.money = column.raw().name().equals("money");
    this.scale = column.type().scale();
  }

  static Object boxed(Column column, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    ColumnVector vector = new ColumnVector(column.type(), 1, 0);
    new TextDecoder(column).decode(bytes, 0, bytes.length, vector);
    return requireNonNull(vector.get(0));
  }

  void decode(byte[] text, int at, int length, ColumnVector into) {
    int end = at + length;
    switch (kind) {
      case TEXT, JSON, UUID, BITS, NATIVE -> into.addBytes(text, at, length);
      case BOOLEAN -> into.addLong(text[at] == 't' ? 1 : 0);
      case INTEGER -> into.addLong(digits(text, at, end));
      case FLOAT -> into.addFloat(single(text, at, end));
      case DOUBLE -> into.addDouble(real(text, at, end));
      case DECIMAL -> decimal(text, at, end, into);
      case DATE -> times.date(text, at, end, into);
      case TIME -> times.duration(text, at, end, into);
      case TIMESTAMP, INSTANT -> times.timestamp(text, at, end, into);
      case BYTES -> hex(text, at + 2, end, into);
    }
  }

  private void decimal(byte[] text, int at, int end, ColumnVector into) {
    if (money) {
      money(text, at, end, into);
    } else if (text[end - 1] > '9') {
      into.addSpecial(new String(text, at, end - at, US_ASCII));
    } else if (!into.type().inLong()) {
      into.addBytes(text, at, end - at);
    } else if (fraction(text, at, end) == scale) {
      into.addLong(digits(text, at, end));
    } else {
      into.add(new BigDecimal(new String(text, at, end - at, US_ASCII)));
    }
  }

  /** Whatever lc_monetary puts around them, the digits count the smallest unit. */
  private void money(byte[] text, int at, int end, ColumnVector into) {
    byte[] plain = room(end - at + 2);
    int first = plain.length;
    int count = 0;
    boolean negative = false;
    for (int i = end - 1; i >= at; i--) {
      negative |= text[i] == '-' || text[i] == '(';
      if (text[i] >= '0' && text[i] <= '9') {
        if (count++ == scale && scale > 0) {
          plain[--first] = '.';
        }
        plain[--first] = text[i];
      }
    }
    if (negative) {
      plain[--first] = '-';
    }
    into.addBytes(plain, first, plain.length - first);
  }

  private void hex(byte[] text, int at, int end, ColumnVector into) {
    int length = (end - at) / 2;
    byte[] bytes = room(length);
    for (int i = 0; i < length; i++) {
      bytes[i] =
          (byte)
              (HexFormat.fromHexDigit(text[at + 2 * i]) << 4
                  | HexFormat.fromHexDigit(text[at + 2 * i + 1]));
    }
    into.addBytes(bytes, 0, length);
  }

  private byte[] room(int length) {
    if (length > KEPT_BYTES) {
      return new byte[length];
    } else if (length > scratch.length) {
      scratch = new byte[2 * length];
    }
    return scratch;
  }

  private static double real(byte[] text, int at, int end) {
    return isShort(text, at, end, EXACT_DOUBLE_DIGITS)
        ? (double) digits(text, at, end) / (double) PowersOfTen.of(fraction(text, at, end))
        : Double.parseDouble(new String(text, at, end - at, US_ASCII));
  }

  private static float single(byte[] text, int at, int end) {
    return isShort(text, at, end, EXACT_FLOAT_DIGITS)
        ? (float) digits(text, at, end) / (float) PowersOfTen.of(fraction(text, at, end))
        : Float.parseFloat(new String(text, at, end - at, US_ASCII));
  }

  /** Whether it is a plain number of at most so many digits. A long has no negative zero. */
  private static boolean isShort(byte[] text, int at, int end, int mostDigits) {
    int count = 0;
    for (int i = at; i < end; i++) {
      if (text[i] > '9') {
        return false;
      }
      count += text[i] >= '0' ? 1 : 0;
    }
    return count <= mostDigits && !(end - at == 2 && text[at] == '-' && text[at + 1] == '0');
  }

  /** A number without its point. The least long overflows to itself. */
  private static long digits(byte[] text, int at, int end) {
    long value = 0;
    for (int i = at; i < end; i++) {
      if (text[i] >= '0') {
        value = value * 10 + (text[i] - '0');
      }
    }
    return text[at] == '-' ? -value : value;
  }

  private static int fraction(byte[] text, int at, int end) {
    for (int i = end - 1; i >= at; i--) {
      if (text[i] == '.') {
        return end - 1 - i;
      }
    }
    return 0;
  }
}
