package io.chunjun.connector.sqlite;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQLite's type table. A declaration is only a hint there, so every type is dynamic. */
final class SqliteTypes implements RawTypeConverter {
  static final String ENGINE = "sqlite";

  /** A double gives back any decimal of this many digits. */
  static final int DIGITS_IN_DOUBLE = 15;

  private static final Pattern SIZE =
      Pattern.compile("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");
  private static final ValueType TIME_OF_DAY = ValueType.of(Kind.TIME).between(0, Micros.PER_DAY);

  static RawType parse(String declaration, @Nullable String collation) {
    Matcher size = SIZE.matcher(declaration);
    boolean sized = size.find();
    String name =
        declaration
            .replaceAll("\\([^)]*\\)", " ")
            .strip()
            .replaceAll("\\s+", " ")
            .toLowerCase(Locale.ROOT);
    return new RawType(
        ENGINE,
        name,
        declaration,
        sized ? Long.parseLong(size.group(1)) : 0,
        sized && size.group(2) != null ? Integer.parseInt(size.group(2)) : ValueType.ANY_SCALE,
        false,
        null,
        collation,
        List.of());
  }

  static Column column(String name, RawType raw, boolean nullable, ColumnDetails details) {
    ValueType type = new SqliteTypes().toValueType(raw);
    ZoneId zone = type.kind() == Kind.INSTANT ? ZoneOffset.UTC : null;
    return new Column(name, raw, type, nullable, false, zone, details);
  }

  @Override
  public ValueType toValueType(RawType raw) {
    ValueType type =
        switch (raw.name()) {
          case "boolean", "bool" -> ValueType.of(Kind.BOOLEAN);
          case "decimal", "numeric", "dec", "number", "decimal_text" ->
              raw.size() == 0
                  ? ValueType.of(Kind.DECIMAL)
                  : ValueType.decimal(raw.size(), raw.scaleOr(0));
          case "date" -> ValueType.of(Kind.DATE);
          case "time" -> TIME_OF_DAY;
          case "duration_text" -> ValueType.of(Kind.TIME).with(Trait.CALENDAR_UNITS);
          case "datetime", "timestamp", "timestamp without time zone" ->
              ValueType.of(Kind.TIMESTAMP);
          case "timestamptz", "timestamp with time zone" -> ValueType.of(Kind.INSTANT);
          case "json", "json_text" -> ValueType.of(Kind.JSON);
          case "uuid", "uuid_text" -> ValueType.of(Kind.UUID);
          case "bits_text" -> ValueType.of(Kind.BITS).sized(raw.size());
          case "binary", "varbinary", "bytea" -> ValueType.of(Kind.BYTES);
          default -> byAffinity(raw.name());
        };
    return type.with(Trait.DYNAMIC);
  }

  /** A name that ends in _TEXT has text affinity, which keeps digits as they are. */
  @Override
  public String toRawType(Column column) {
    ValueType type = column.type();
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INTEGER -> "INTEGER";
      case FLOAT, DOUBLE -> "REAL";
      case DECIMAL -> decimal(type);
      case DATE -> "DATE";
      case TIME -> type.within(TIME_OF_DAY) ? "TIME" : "DURATION_TEXT";
      case TIMESTAMP -> "DATETIME";
      case INSTANT -> "TIMESTAMPTZ";
      case BYTES -> "BLOB";
      case TEXT ->
          type.size() == 0 || type.has(Trait.SIZE_IN_BYTES)
              ? "TEXT"
              : "VARCHAR(" + type.size() + ")";
      case JSON -> "JSON_TEXT";
      case UUID -> "UUID_TEXT";
      case BITS -> type.size() == 0 ? "BITS_TEXT" : "BITS_TEXT(" + type.size() + ")";
      case NATIVE -> "TEXT";
    };
  }

  private static ValueType byAffinity(String name) {
    ValueType untyped = ValueType.of(Kind.TEXT).with(Trait.UNTYPED);
    return switch (Affinity.of(name)) {
      // These two have integer affinity only by an accident of spelling.
      case INTEGER ->
          name.contains("point") || name.contains("interval")
              ? untyped
              : ValueType.of(Kind.INTEGER);
      case TEXT -> ValueType.of(Kind.TEXT);
      case NONE -> name.isEmpty() ? untyped : ValueType.of(Kind.BYTES);
      case REAL -> ValueType.of(Kind.DOUBLE).with(Trait.NON_FINITE);
      case NUMERIC -> untyped;
    };
  }

  private static String decimal(ValueType type) {
    if (type.size() == 0 || type.scale() < 0 || type.scale() > type.size()) {
      return "DECIMAL_TEXT";
    }
    String name = type.size() <= DIGITS_IN_DOUBLE ? "DECIMAL" : "DECIMAL_TEXT";
    return name + "(" + type.size() + "," + type.scale() + ")";
  }
}
