package io.chunjun.ddl;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;

/** Tells whether one type holds all values of another, as they are. It errs towards no. */
public final class Widening {
  private static final int MOST_BYTES_IN_CHARACTER = 4;

  /** Integer types that read a small number as a recent year. */
  private static final String YEAR = "year";

  private Widening() {}

  /** Whether a database that changes a column in this way leaves each value as it is. */
  public static boolean keepsValues(Column from, Column to) {
    String charset = to.raw().charset();
    boolean losesCharacters =
        charset != null && !charset.equals(from.raw().charset()) && !charset.equals("utf8mb4");
    boolean losesSign = to.raw().unsigned() && !from.raw().unsigned();
    boolean rereads = !from.raw().name().equals(to.raw().name()) && to.raw().name().equals(YEAR);
    return !losesCharacters
        && !losesSign
        && !rereads
        && (from.isGenerated() || !to.isGenerated())
        && holds(to, from);
  }

  public static boolean holds(Column wide, Column narrow) {
    ValueType to = wide.type();
    ValueType from = narrow.type();
    if (from.kind() == Kind.INTEGER && to.kind() == Kind.DECIMAL) {
      int digits =
          Math.max(
              BigDecimal.valueOf(from.min()).precision(),
              BigDecimal.valueOf(from.max()).precision());
      return holdsDigits(to, ValueType.decimal(digits, 0));
    } else if (from.kind() != to.kind()) {
      return false;
    }
    return switch (to.kind()) {
      case INTEGER -> from.within(to);
      case DECIMAL -> holdsDigits(to, from);
      case FLOAT, DOUBLE -> to.scale() == ValueType.ANY_SCALE || sameDeclaration(wide, narrow);
      case DATE, TIME, TIMESTAMP, INSTANT -> from.within(to) && from.scale() <= to.scale();
      case TEXT, BYTES, BITS -> holdsLength(to, from) && holdsLabels(to, from);
      case BOOLEAN, UUID -> true;
      case JSON, NATIVE -> sameDeclaration(wide, narrow);
    };
  }

  private static boolean holdsDigits(ValueType to, ValueType from) {
    return to.size() == 0
        || (from.size() > 0
            && from.scale() <= to.scale()
            && from.size() - from.scale() <= to.size() - to.scale());
  }

  private static boolean holdsLength(ValueType to, ValueType from) {
    if (to.has(Trait.PADS) || from.has(Trait.PADS)) {
      return to.has(Trait.PADS) == from.has(Trait.PADS) && to.size() == from.size();
    } else if (to.has(Trait.TRIMS) && !from.has(Trait.TRIMS)) {
      return false;
    }
    int factor =
        to.has(Trait.SIZE_IN_BYTES) && !from.has(Trait.SIZE_IN_BYTES) ? MOST_BYTES_IN_CHARACTER : 1;
    return to.size() == 0
        || !to.labels().isEmpty()
        || (from.size() > 0 && from.size() * factor <= to.size());
  }

  /** A set lists its members in the order of its labels. */
  private static boolean holdsLabels(ValueType to, ValueType from) {
    if (to.labels().isEmpty()) {
      return true;
    }
    return !from.labels().isEmpty()
        && to.has(Trait.LABEL_SET) == from.has(Trait.LABEL_SET)
        && (to.has(Trait.LABEL_SET)
            ? to.labels().stream().filter(from.labels()::contains).toList().equals(from.labels())
            : to.labels().containsAll(from.labels()));
  }

  private static boolean sameDeclaration(Column one, Column other) {
    return one.raw().declaration().equals(other.raw().declaration());
  }
}
