package io.chunjun.connector.file.binary;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The types that Parquet, ORC and Avro share. What one of them lacks is stored as text, with a mark
 * in the file's schema by which it reads back as what it was.
 */
public final class Holding {
  /** The name of the mark. */
  public static final String MARK = "chunjun.type";

  /** Hive and Spark read no more. */
  private static final int MOST_DIGITS = 38;

  private static final long MOST_MICROS =
      (Long.MAX_VALUE / Micros.PER_SECOND - 1) * Micros.PER_SECOND;
  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d{1,4}),(\\d{1,4})\\)");
  private static final ValueType ANY_TIME = ValueType.of(Kind.TIME).scaled(9);
  private static final Map<String, ValueType> MARKED =
      Map.of(
          "decimal", ValueType.of(Kind.DECIMAL).with(Trait.NON_FINITE),
          "time", ANY_TIME,
          "interval", ANY_TIME.with(Trait.CALENDAR_UNITS),
          "json", ValueType.of(Kind.JSON),
          "nested", ValueType.of(Kind.JSON).with(Trait.NESTED),
          "uuid", ValueType.of(Kind.UUID),
          "bits", ValueType.of(Kind.BITS));

  private Holding() {}

  /** {@code secondDigits} are those of the format's timestamps. */
  public static Column of(Column source, int secondDigits) {
    ValueType own = source.type();
    ValueType any = ValueType.of(own.kind());
    ValueType type =
        switch (own.kind()) {
          case INTEGER -> ValueType.signed(bitsOf(own));
          case FLOAT, DOUBLE -> any.with(Trait.NON_FINITE);
          case DECIMAL ->
              hasDigits(own)
                  ? ValueType.decimal(own.size(), own.scale())
                  : any.with(Trait.NON_FINITE);
          case DATE -> any.between(Integer.MIN_VALUE + 2L, Integer.MAX_VALUE - 1L);
          case TIME ->
              own.has(Trait.CALENDAR_UNITS)
                  ? ANY_TIME.with(Trait.CALENDAR_UNITS)
                  : own.min() >= 0 && own.max() <= Micros.PER_DAY
                      ? any.between(0, Micros.PER_DAY - 1)
                      : ANY_TIME;
          case TIMESTAMP, INSTANT -> any.scaled(secondDigits).between(-MOST_MICROS, MOST_MICROS);
          case JSON -> own.has(Trait.NESTED) ? any.with(Trait.NESTED) : any;
          case NATIVE -> ValueType.of(Kind.TEXT);
          default -> any;
        };
    return column(source.name(), type).shownIn(source.zone());
  }

  /** A column whose type has a name for messages. */
  public static Column column(String name, ValueType type) {
    return Column.of(name, RawType.named("", nameOf(type)), type);
  }

  /** The width of the narrowest signed integer that holds it. */
  public static int bitsOf(ValueType integer) {
    int bits = Byte.SIZE;
    while (!integer.within(ValueType.signed(bits))) {
      bits *= 2;
    }
    return bits;
  }

  /** Whether it is a decimal or a time that no format has a type for. */
  public static boolean needsText(ValueType type) {
    return type.kind() == Kind.DECIMAL
        ? !hasDigits(type) || type.size() > MOST_DIGITS
        : type.kind() == Kind.TIME && type.min() < 0;
  }

  /** The mark of a type that is stored as text; none for text itself. */
  public static Optional<String> markOf(ValueType type) {
    return Optional.of(nameOf(type)).filter(name -> marked(name).isPresent());
  }

  /** The type of a column of text with this mark. */
  public static Optional<ValueType> marked(@Nullable String mark) {
    Matcher digits = DECIMAL.matcher(String.valueOf(mark));
    return digits.matches()
        ? Optional.of(
            ValueType.decimal(Long.parseLong(digits.group(1)), Integer.parseInt(digits.group(2))))
        : Optional.ofNullable(mark).map(MARKED::get);
  }

  /** Refuses two columns that a reader could not tell apart. */
  public static void checkNames(List<Column> columns) {
    Set<String> seen = new HashSet<>();
    for (Column column : columns) {
      if (!seen.add(column.name())) {
        throw new RefusedException(
            "Two columns are named "
                + column.name()
                + ". List the writer's columns under other names.");
      }
    }
  }

  private static boolean hasDigits(ValueType decimal) {
    return decimal.size() > 0 && decimal.scale() >= 0 && decimal.scale() <= decimal.size();
  }

  private static String nameOf(ValueType type) {
    if (type.kind() == Kind.DECIMAL && hasDigits(type)) {
      return "decimal(" + type.size() + "," + type.scale() + ")";
    } else if (type.has(Trait.NESTED)) {
      return "nested";
    }
    return type.has(Trait.CALENDAR_UNITS)
        ? "interval"
        : type.kind().name().toLowerCase(Locale.ROOT);
  }
}
