package io.chunjun.connector.mysql.log;

import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.type.ValueType;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A DECIMAL: groups of nine digits in four bytes each, with a shorter group at either end. The
 * first bit is set unless it is negative, and then all bits are inverted.
 */
final class DecimalCell implements Cell {
  private static final int GROUP = 9;
  private static final int[] BYTES_FOR_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

  private final int wholeDigits;
  private final int[] groups;
  private final boolean inLong;
  private final byte[] digits;
  private final Bytes text = new Bytes(24);

  DecimalCell(int precision, int scale) {
    wholeDigits = precision - scale;
    inLong = precision <= ValueType.MOST_DIGITS_IN_LONG;
    digits = new byte[precision];
    IntStream full = IntStream.generate(() -> GROUP).limit(wholeDigits / GROUP + scale / GROUP);
    groups =
        Stream.of(IntStream.of(wholeDigits % GROUP), full, IntStream.of(scale % GROUP))
            .flatMapToInt(part -> part)
            .filter(size -> size > 0)
            .toArray();
  }

  @Override
  public void read(Input in, ColumnVector into) {
    if (!inLong) {
      text.clear();
      print(in, text);
      into.addBytes(text.array(), 0, text.size());
      return;
    }
    boolean negative = in.bytes[in.at] >= 0;
    long unscaled = 0;
    for (int i = 0; i < groups.length; i++) {
      unscaled = unscaled * PowersOfTen.of(groups[i]) + group(in, i, negative);
    }
    into.addLong(negative ? -unscaled : unscaled);
  }

  void print(Input in, Bytes out) {
    boolean negative = in.bytes[in.at] >= 0;
    int end = 0;
    for (int i = 0; i < groups.length; i++) {
      long value = group(in, i, negative);
      end += groups[i];
      for (int at = end - 1; at >= end - groups[i]; at--) {
        digits[at] = (byte) ('0' + value % 10);
        value /= 10;
      }
    }
    int first = 0;
    while (first < wholeDigits && digits[first] == '0') {
      first++;
    }
    if (negative) {
      out.add('-');
    }
    if (first == wholeDigits) {
      out.add('0');
    }
    out.add(digits, first, wholeDigits - first);
    if (wholeDigits < digits.length) {
      out.add('.');
      out.add(digits, wholeDigits, digits.length - wholeDigits);
    }
  }

  private long group(Input in, int index, boolean negative) {
    int length = BYTES_FOR_DIGITS[groups[index]];
    long value = in.big(length) ^ (index == 0 ? 1L << (8 * length - 1) : 0);
    return negative ? value ^ ((1L << (8 * length)) - 1) : value;
  }
}
