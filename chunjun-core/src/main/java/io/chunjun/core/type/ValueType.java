package io.chunjun.core.type;

import java.io.Serializable;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;

/**
 * The set of values that a column holds. Flink's types cannot say this exactly (its DECIMAL stops
 * at 38 digits and its TIME at milliseconds), so this stands beside the {@link #dataType carrier}.
 *
 * @param size most characters, bytes, bits or digits; 0 for no limit
 * @param scale digits after the point, of a number or of its seconds; {@link #ANY_SCALE} for no
 *     limit
 * @param min least value of an integer or temporal kind, in the carrier's unit
 * @param labels the only texts allowed; empty for any
 */
public record ValueType(
    Kind kind, long size, int scale, long min, long max, List<String> labels, Set<Trait> traits)
    implements Serializable {

  public static final int ANY_SCALE = Integer.MAX_VALUE;
  public static final int MOST_DIGITS_IN_LONG = 18;
  private static final int MOST_DIGITS_IN_FLINK = 38;
  private static final int MICROSECOND_DIGITS = 6;

  /** Holds values of any kind, each as it is. */
  public static final ValueType ANY = of(Kind.TEXT).with(Trait.DYNAMIC);

  /** A kind without limits; temporal kinds get microseconds. */
  public static ValueType of(Kind kind) {
    int scale = kind.isTemporal() ? MICROSECOND_DIGITS : ANY_SCALE;
    return new ValueType(kind, 0, scale, Long.MIN_VALUE, Long.MAX_VALUE, List.of(), Set.of());
  }

  public static ValueType integer(long min, long max) {
    return of(Kind.INTEGER).between(min, max);
  }

  public static ValueType signed(int bits) {
    return integer(-1L << (bits - 1), ~(-1L << (bits - 1)));
  }

  public static ValueType decimal(long precision, int scale) {
    return of(Kind.DECIMAL).sized(precision).scaled(scale);
  }

  public static ValueType text(long mostCharacters) {
    return of(Kind.TEXT).sized(mostCharacters);
  }

  public ValueType sized(long most) {
    return new ValueType(kind, most, scale, min, max, labels, traits);
  }

  public ValueType scaled(int digits) {
    return new ValueType(kind, size, digits, min, max, labels, traits);
  }

  public ValueType between(long least, long most) {
    return new ValueType(kind, size, scale, least, most, labels, traits);
  }

  public ValueType labelled(List<String> allowed) {
    return new ValueType(kind, size, scale, min, max, List.copyOf(allowed), traits);
  }

  public ValueType with(Trait... more) {
    Set<Trait> all = EnumSet.noneOf(Trait.class);
    all.addAll(traits);
    Collections.addAll(all, more);
    return new ValueType(kind, size, scale, min, max, labels, Set.copyOf(all));
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether the range lies inside the other type's. */
  public boolean within(ValueType other) {
    return min >= other.min && max <= other.max;
  }

  /** Whether values travel as a long. All others travel as bytes. */
  public boolean inLong() {
    return kind == Kind.DECIMAL
        ? hasDigitsUpTo(MOST_DIGITS_IN_LONG)
        : kind != Kind.BYTES && !kind.isText();
  }

  /** The Flink type that carries every ordinary value of this type without loss. */
  public DataType dataType() {
    return switch (kind) {
      case BOOLEAN -> DataTypes.BOOLEAN();
      case INTEGER -> integerDataType();
      case FLOAT -> DataTypes.FLOAT();
      case DOUBLE -> DataTypes.DOUBLE();
      case DECIMAL ->
          hasDigitsUpTo(MOST_DIGITS_IN_FLINK)
              ? DataTypes.DECIMAL((int) size, scale)
              : DataTypes.STRING();
      case DATE -> DataTypes.DATE();
      case TIME -> DataTypes.STRING();
      case TIMESTAMP -> DataTypes.TIMESTAMP(Math.min(scale, 9));
      case INSTANT -> DataTypes.TIMESTAMP_LTZ(Math.min(scale, 9));
      case BYTES -> DataTypes.BYTES();
      case TEXT, JSON, UUID, BITS, NATIVE -> DataTypes.STRING();
    };
  }

  private DataType integerDataType() {
    if (within(signed(Byte.SIZE))) {
      return DataTypes.TINYINT();
    }
    if (within(signed(Short.SIZE))) {
      return DataTypes.SMALLINT();
    }
    return within(signed(Integer.SIZE)) ? DataTypes.INT() : DataTypes.BIGINT();
  }

  private boolean hasDigitsUpTo(int most) {
    return size > 0 && size <= most && scale >= 0 && scale <= size;
  }
}
