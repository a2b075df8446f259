package io.chunjun.core.fit;

import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;

/**
 * Proves, on the carriers alone, that a whole vector can go into a target column as it is. It may
 * say no to values that would fit, which then take {@link Coercion}; it never says yes wrongly.
 */
@FunctionalInterface
interface FastCheck {
  FastCheck ALWAYS = vector -> true;
  FastCheck NEVER = vector -> false;

  /** The vector has no special values. */
  boolean passes(ColumnVector vector);

  static FastCheck between(ValueType source, ValueType target) {
    Kind from = source.kind();
    boolean same = from == target.kind();
    return switch (target.kind()) {
      case BOOLEAN -> same || from == Kind.INTEGER ? range(0, 1, 1) : NEVER;
      case INTEGER -> same || from == Kind.BOOLEAN ? range(target.min(), target.max(), 1) : NEVER;
      case DATE -> same ? range(target.min(), target.max(), 1) : NEVER;
      case TIME, TIMESTAMP, INSTANT ->
          same
              ? range(target.min(), target.max(), PowersOfTen.of(Math.max(0, 6 - target.scale())))
              : NEVER;
      case FLOAT, DOUBLE -> same ? floatingPoint(source, target) : NEVER;
      case DECIMAL -> same ? decimal(source, target) : NEVER;
      case BYTES -> same ? lengths(target) : NEVER;
      case BITS -> same ? lengths(target) : NEVER;
      case UUID -> same ? ALWAYS : NEVER;
      case TEXT, JSON, NATIVE -> from.isText() ? text(source, target) : NEVER;
    };
  }

  private static FastCheck range(long min, long max, long unit) {
    return vector -> {
      for (int row = 0; row < vector.size(); row++) {
        long value = vector.longAt(row);
        if ((value < min || value > max || (unit > 1 && value % unit != 0))
            && vector.isPlain(row)) {
          return false;
        }
      }
      return true;
    };
  }

  private static FastCheck floatingPoint(ValueType source, ValueType target) {
    if (target.scale() < source.scale()) {
      return NEVER;
    }
    if (target.has(Trait.NON_FINITE)) {
      return ALWAYS;
    }
    boolean single = target.kind() == Kind.FLOAT;
    return each((v, row) -> Double.isFinite(single ? v.floatAt(row) : v.doubleAt(row)));
  }

  private static FastCheck decimal(ValueType source, ValueType target) {
    if (target.scale() < source.scale()) {
      return NEVER;
    }
    long wholeDigits = target.size() - target.scale();
    if (target.size() == 0
        || (source.size() > 0 && source.size() - source.scale() <= wholeDigits)) {
      return ALWAYS;
    }
    if (!source.inLong() || wholeDigits < 0) {
      return NEVER;
    }
    long most = PowersOfTen.of((int) wholeDigits + source.scale()) - 1;
    return range(-most, most, 1);
  }

  private static FastCheck lengths(ValueType target) {
    long least = target.has(Trait.PADS) ? target.size() : 0;
    return target.size() == 0
        ? ALWAYS
        : each((v, row) -> v.lengthAt(row) >= least && v.lengthAt(row) <= target.size());
  }

  private static FastCheck text(ValueType source, ValueType target) {
    if (!target.labels().isEmpty()) {
      boolean sameLabels =
          source.labels().equals(target.labels()) && source.traits().equals(target.traits());
      return sameLabels ? ALWAYS : NEVER;
    }
    if (target.has(Trait.UNIQUE_KEYS) && !source.has(Trait.UNIQUE_KEYS)) {
      return NEVER;
    }
    boolean checkNul = target.has(Trait.NO_NUL) && !source.has(Trait.NO_NUL);
    boolean checkSpaces =
        (target.has(Trait.TRIMS) || target.has(Trait.PADS)) && !source.has(Trait.PADS);
    boolean inBytes = target.has(Trait.SIZE_IN_BYTES);
    long most = target.size() == 0 ? Long.MAX_VALUE : target.size();
    return vector -> {
      for (int row = 0; row < vector.size(); row++) {
        int length = vector.lengthAt(row);
        if ((length > most && (inBytes || characters(vector, row) > most))
            || (checkSpaces
                && length > 0
                && vector.heap()[vector.offsetAt(row) + length - 1] == ' ')) {
          return false;
        }
      }
      return !checkNul || !containsNul(vector.heap(), vector.heapSize());
    };
  }

  private static int characters(ColumnVector vector, int row) {
    int count = 0;
    int start = vector.offsetAt(row);
    for (int i = start; i < start + vector.lengthAt(row); i++) {
      count += (vector.heap()[i] & 0xC0) == 0x80 ? 0 : 1;
    }
    return count;
  }

  private static boolean containsNul(byte[] bytes, int length) {
    int i = 0;
    long zeroBytes = 0;
    // Eight bytes at a time: subtracting one borrows into the top bit only at a zero byte.
    for (; i + Long.BYTES <= length; i += Long.BYTES) {
      long word = Bytes.longAt(bytes, i);
      zeroBytes |= (word - 0x0101010101010101L) & ~word & 0x8080808080808080L;
    }
    for (; i < length; i++) {
      zeroBytes |= bytes[i] == 0 ? 1 : 0;
    }
    return zeroBytes != 0;
  }

  private static FastCheck each(CellTest test) {
    return vector -> {
      for (int row = 0; row < vector.size(); row++) {
        if (vector.isPlain(row) && !test.passes(vector, row)) {
          return false;
        }
      }
      return true;
    };
  }

  /** A test of one plain cell. */
  @FunctionalInterface
  interface CellTest {
    boolean passes(ColumnVector vector, int row);
  }
}
