package io.chunjun.core.fit;

import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Coercion into booleans and numbers. A floating-point value counts as its shortest digits. */
final class NumberCoercion {
  /** Beyond any database's numbers; it keeps "1e999999999" from being written out. */
  private static final int MOST_DIGITS = 150_000;

  private static final Pattern NON_FINITE = Pattern.compile("(?i)nan|[+-]?inf(inity)?");

  private NumberCoercion() {}

  static Object convert(Object value, ValueType target, FitPolicy policy) throws MisfitException {
    if (target.kind() == Kind.BOOLEAN) {
      return toBoolean(value);
    }
    Double nonFinite = nonFinite(value);
    if (nonFinite != null) {
      return toNonFinite(nonFinite, target);
    }
    return switch (target.kind()) {
      case INTEGER -> toInteger(digits(value), target, policy);
      case DECIMAL -> toDecimal(digits(value), target, policy);
      default -> toFloatingPoint(value, target, policy);
    };
  }

  static BigDecimal digits(Object value) throws MisfitException {
    if (value instanceof BigDecimal number) {
      return number;
    } else if (value instanceof Long number) {
      return BigDecimal.valueOf(number);
    } else if (value instanceof Boolean flag) {
      return flag ? BigDecimal.ONE : BigDecimal.ZERO;
    } else if (value instanceof Float || value instanceof Double) {
      return parse(ValueText.of(value)).stripTrailingZeros();
    } else if (value instanceof String text) {
      return parse(text.strip());
    }
    throw new MisfitException("it is not a number");
  }

  private static BigDecimal parse(String text) throws MisfitException {
    if (text.length() > MOST_DIGITS) {
      throw MisfitException.outOfRange();
    }
    BigDecimal number;
    try {
      number = new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw new MisfitException(
          text.isEmpty()
              ? "it is not a number; the writer option emptyAsNull writes NULL instead"
              : "it is not a number");
    }
    if (Math.abs((long) number.scale()) > MOST_DIGITS) {
      throw MisfitException.outOfRange();
    }
    return number;
  }

  private static Boolean toBoolean(Object value) throws MisfitException {
    String text =
        value instanceof Number && nonFinite(value) == null
            ? digits(value).stripTrailingZeros().toString()
            : value.toString().strip().toLowerCase(Locale.ROOT);
    return switch (text) {
      case "1", "true", "t" -> true;
      case "0", "false", "f" -> false;
      default -> throw new MisfitException("it is neither true nor false, 0 nor 1");
    };
  }

  private static @Nullable Double nonFinite(Object value) {
    if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) ? null : number;
    }
    if (value instanceof String text && NON_FINITE.matcher(text).matches()) {
      if (text.equalsIgnoreCase("nan")) {
        return Double.NaN;
      }
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    return null;
  }

  private static Object toNonFinite(Double value, ValueType target) throws MisfitException {
    if (!target.has(Trait.NON_FINITE)) {
      throw new MisfitException("the column holds only finite numbers");
    }
    return switch (target.kind()) {
      case FLOAT -> value.floatValue();
      case DOUBLE -> value;
      default -> value.toString();
    };
  }

  private static Long toInteger(BigDecimal number, ValueType target, FitPolicy policy)
      throws MisfitException {
    BigDecimal whole = rescale(number, 0, policy);
    if (whole.compareTo(BigDecimal.valueOf(target.min())) < 0
        || whole.compareTo(BigDecimal.valueOf(target.max())) > 0) {
      throw MisfitException.outOfRange();
    }
    return whole.longValueExact();
  }

  private static BigDecimal toDecimal(BigDecimal number, ValueType target, FitPolicy policy)
      throws MisfitException {
    BigDecimal scaled = rescale(number, target.scale(), policy);
    if (target.size() > 0 && scaled.precision() > target.size()) {
      throw MisfitException.outOfRange();
    }
    return scaled;
  }

  private static Object toFloatingPoint(Object value, ValueType target, FitPolicy policy)
      throws MisfitException {
    BigDecimal number = rescale(digits(value), target.scale(), policy);
    // BigDecimal has no negative zero, and converts through text anyway.
    String text = number.signum() == 0 && isNegative(value) ? "-0" : number.toString();
    Number nearest;
    if (target.kind() == Kind.FLOAT) {
      nearest = Float.parseFloat(text);
    } else {
      nearest = Double.parseDouble(text);
    }
    if (Double.isInfinite(nearest.doubleValue())) {
      throw MisfitException.outOfRange();
    }
    boolean same =
        digits(nearest).compareTo(number) == 0
            || new BigDecimal(nearest.doubleValue()).compareTo(number) == 0
            || (value instanceof Double exact && exact == nearest.doubleValue());
    if (!same && !policy.round()) {
      throw MisfitException.roundable("it would become " + ValueText.of(nearest));
    }
    return nearest;
  }

  private static boolean isNegative(Object value) {
    return value.toString().strip().startsWith("-");
  }

  private static BigDecimal rescale(BigDecimal number, int scale, FitPolicy policy)
      throws MisfitException {
    if (scale == ValueType.ANY_SCALE) {
      return number;
    }
    BigDecimal scaled = number.setScale(scale, RoundingMode.HALF_UP);
    if (scaled.compareTo(number) != 0 && !policy.round()) {
      throw MisfitException.roundable("it would be rounded");
    }
    return scaled;
  }
}
