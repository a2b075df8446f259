package io.chunjun.connector.postgresql;

import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.PowersOfTen;

/**
 * PostgreSQL's binary numeric: a count of groups, the weight of the first, a sign, the scale, and
 * then groups of four decimal digits, aligned at the point.
 */
final class Numerics {
  private static final int GROUP = 4;
  private static final int BASE = 10_000;
  private static final int HEADER = 4 * Short.BYTES;
  private static final short NEGATIVE = 0x4000;
  private static final short NAN = (short) 0xC000;
  private static final short INFINITY = (short) 0xD000;

  private Numerics() {}

  static void decode(byte[] bytes, int at, ColumnVector into) {
    short sign = Bytes.shortAt(bytes, at + 4);
    if (sign < 0) {
      into.addSpecial(sign == NAN ? "NaN" : (sign == INFINITY ? "" : "-") + "Infinity");
    } else if (into.type().inLong()) {
      long unscaled = unscaled(bytes, at, into.type().scale());
      into.addLong(sign == NEGATIVE ? -unscaled : unscaled);
    } else {
      addText(bytes, at, into);
    }
  }

  static void encode(ColumnVector vector, int row, Bytes out) {
    if (vector.type().inLong()) {
      encode(vector.longAt(row), vector.type().scale(), out);
    } else {
      encode(vector.heap(), vector.offsetAt(row), vector.offsetAt(row) + vector.lengthAt(row), out);
    }
  }

  private static long unscaled(byte[] bytes, int at, int scale) {
    int groups = Bytes.shortAt(bytes, at);
    int exponent = GROUP * Bytes.shortAt(bytes, at + 2) + scale;
    long sum = 0;
    for (int i = 0; i < groups; i++, exponent -= GROUP) {
      long group = Bytes.shortAt(bytes, at + HEADER + 2 * i);
      sum += exponent >= 0 ? group * PowersOfTen.of(exponent) : group / PowersOfTen.of(-exponent);
    }
    return sum;
  }

  private static void addText(byte[] bytes, int at, ColumnVector into) {
    int groups = Short.toUnsignedInt(Bytes.shortAt(bytes, at));
    int weight = Bytes.shortAt(bytes, at + 2);
    int scale = Bytes.shortAt(bytes, at + 6);
    int highest = Math.max(0, GROUP * weight + GROUP - 1);
    byte[] text = new byte[highest + scale + 3];
    int length = 0;
    if (Bytes.shortAt(bytes, at + 4) == NEGATIVE) {
      text[length++] = '-';
    }
    int firstDigit = length;
    for (int power = highest; power >= -scale; power--) {
      int index = weight - Math.floorDiv(power, GROUP);
      int group = index >= 0 && index < groups ? Bytes.shortAt(bytes, at + HEADER + 2 * index) : 0;
      int digit = group / (int) PowersOfTen.of(Math.floorMod(power, GROUP)) % 10;
      if (power == -1) {
        text[length++] = '.';
      }
      if (digit != 0 || length > firstDigit || power == 0) {
        text[length++] = (byte) ('0' + digit);
      }
    }
    into.addBytes(text, 0, length);
  }

  private static void encode(long unscaled, int scale, Bytes out) {
    long whole = Math.abs(unscaled) / PowersOfTen.of(scale);
    long fraction = Math.abs(unscaled) % PowersOfTen.of(scale);
    int wholeGroups = 0;
    for (long rest = whole; rest > 0; rest /= BASE) {
      wholeGroups++;
    }
    header(wholeGroups, scale, unscaled < 0, out);
    for (int i = wholeGroups - 1; i >= 0; i--) {
      out.addShort((int) (whole / PowersOfTen.of(GROUP * i) % BASE));
    }
    for (int after = scale - GROUP; after > -GROUP; after -= GROUP) {
      long shifted =
          after >= 0 ? fraction / PowersOfTen.of(after) : fraction % BASE * PowersOfTen.of(-after);
      out.addShort((int) (shifted % BASE));
    }
  }

  private static void encode(byte[] text, int from, int to, Bytes out) {
    int first = text[from] == '-' ? from + 1 : from;
    int point = first;
    while (point < to && text[point] != '.') {
      point++;
    }
    int scale = Math.max(0, to - point - 1);
    int wholeGroups = groupsFor(point - first);
    header(wholeGroups, scale, first > from, out);
    for (int i = -wholeGroups; i < groupsFor(scale); i++) {
      int start = point + GROUP * i + (i < 0 ? 0 : 1);
      int group = 0;
      for (int at = start; at < start + GROUP; at++) {
        group = group * 10 + (at >= first && at < to ? text[at] - '0' : 0);
      }
      out.addShort(group);
    }
  }

  private static void header(int wholeGroups, int scale, boolean negative, Bytes out) {
    int groups = wholeGroups + groupsFor(scale);
    out.addInt(HEADER + Short.BYTES * groups);
    out.addShort(groups);
    out.addShort(wholeGroups - 1);
    out.addShort(negative ? NEGATIVE : 0);
    // A count that overflows its field would wrap. An impossible scale makes the server refuse it.
    out.addShort(wholeGroups > Short.MAX_VALUE || scale > Short.MAX_VALUE ? -1 : scale);
  }

  private static int groupsFor(int digits) {
    return (digits + GROUP - 1) / GROUP;
  }
}
