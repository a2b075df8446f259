package io.chunjun.connector.mysql;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** MySQL's type table, in both directions. */
public final class MySqlTypes implements RawTypeConverter {
  public static final String ENGINE = "mysql";

  /** The most characters of a VARCHAR in utf8mb4. */
  static final int LONGEST_VARCHAR = 16_383;

  private static final int LONGEST_CHAR = 255;
  private static final int MOST_DIGITS = 65;
  private static final int MOST_SCALE = 30;
  private static final int MOST_FRACTION = 6;
  private static final long TEXT_BYTES = 65_535;
  private static final long MEDIUM_BYTES = 16_777_215;
  private static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
  private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
  private static final long LONGEST_TIME = 839 * 3600 * Micros.PER_SECOND - 1;

  /** MariaDB 11.5 goes to 2106. An older server rejects what is past 2038 itself. */
  private static final long LAST_TIMESTAMP = (1L << 32) * Micros.PER_SECOND - 1;

  private static final Pattern SAFE_LABEL =
      Pattern.compile("[\\x20-\\uD7FF]{0,254}[\\x21-\\uD7FF]");

  @Override
  public ValueType toValueType(RawType raw) {
    ValueType type = values(raw);
    return String.valueOf(raw.collation()).endsWith("_ci") ? type.with(Trait.IGNORES_CASE) : type;
  }

  private ValueType values(RawType raw) {
    return switch (raw.name()) {
      case "tinyint" -> integer(raw, 8);
      case "smallint" -> integer(raw, 16);
      case "mediumint" -> integer(raw, 24);
      case "int", "integer" -> integer(raw, 32);
      case "bigint" -> raw.unsigned() ? ValueType.decimal(20, 0) : ValueType.signed(64);
      case "year" -> ValueType.integer(0, 2155);
      case "decimal" -> ValueType.decimal(raw.size(), raw.scaleOr(0));
      case "float" -> ValueType.of(Kind.FLOAT).scaled(raw.scale());
      case "double" -> ValueType.of(Kind.DOUBLE).scaled(raw.scale());
      case "bit" ->
          raw.size() <= 1
              ? ValueType.of(Kind.BOOLEAN)
              : ValueType.of(Kind.BITS).sized(raw.size()).with(Trait.PADS);
      case "date" ->
          ValueType.of(Kind.DATE)
              .between(FIRST_DAY.toEpochDay(), LAST_DAY.toEpochDay())
              .with(Trait.ZERO_DATES);
      case "time" ->
          ValueType.of(Kind.TIME).scaled(raw.scaleOr(0)).between(-LONGEST_TIME, LONGEST_TIME);
      case "datetime" ->
          ValueType.of(Kind.TIMESTAMP)
              .scaled(raw.scaleOr(0))
              .between(
                  FIRST_DAY.toEpochDay() * Micros.PER_DAY,
                  (LAST_DAY.toEpochDay() + 1) * Micros.PER_DAY - 1)
              .with(Trait.ZERO_DATES);
      case "timestamp" ->
          ValueType.of(Kind.INSTANT)
              .scaled(raw.scaleOr(0))
              .between(1, LAST_TIMESTAMP)
              .with(Trait.ZERO_DATES);
      case "char" -> ValueType.text(raw.size()).with(Trait.TRIMS);
      case "varchar" -> ValueType.text(raw.size());
      case "tinytext" -> text(raw, LONGEST_CHAR);
      case "text" -> text(raw, TEXT_BYTES);
      case "mediumtext" -> text(raw, MEDIUM_BYTES);
      case "longtext" -> ValueType.of(Kind.TEXT);
      // Every ENUM can also hold '', which a lenient server stores for a wrong label.
      case "enum" ->
          ValueType.text(raw.size())
              .labelled(Stream.concat(raw.labels().stream(), Stream.of("")).distinct().toList());
      case "set" -> ValueType.text(raw.size()).labelled(raw.labels()).with(Trait.LABEL_SET);
      case "json" -> ValueType.of(Kind.JSON);
      case "uuid" -> ValueType.of(Kind.UUID);
      case "binary" -> ValueType.of(Kind.BYTES).sized(raw.size()).with(Trait.PADS);
      case "varbinary" -> ValueType.of(Kind.BYTES).sized(raw.size());
      case "tinyblob" -> ValueType.of(Kind.BYTES).sized(LONGEST_CHAR);
      case "blob" -> ValueType.of(Kind.BYTES).sized(TEXT_BYTES);
      case "mediumblob" -> ValueType.of(Kind.BYTES).sized(MEDIUM_BYTES);
      case "longblob",
          "vector",
          "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geometrycollection",
          "geomcollection" ->
          ValueType.of(Kind.BYTES);
      default -> ValueType.of(Kind.NATIVE);
    };
  }

  /** Text takes the table's character set. {@link ColumnLayout} then fits keys and rows. */
  @Override
  public String toRawType(Column column) {
    ValueType type = column.type();
    long size = type.size();
    String fraction = type.scale() == 0 ? "" : "(" + Math.min(type.scale(), MOST_FRACTION) + ")";
    return switch (type.kind()) {
      case BOOLEAN -> "tinyint(1)";
      case INTEGER -> integerHolding(type);
      case FLOAT -> "float";
      case DOUBLE -> "double";
      case DECIMAL -> decimalHolding(type);
      case DATE -> "date";
      case TIME -> type.has(Trait.CALENDAR_UNITS) ? "varchar(100)" : "time" + fraction;
      case TIMESTAMP, INSTANT -> "datetime" + fraction;
      case BYTES ->
          size > 0 && size <= LONGEST_VARCHAR ? "varbinary(" + size + ")" : large(size, "blob");
      case UUID -> "char(36)";
      case BITS ->
          type.has(Trait.PADS) && size > 0 && size <= Long.SIZE
              ? "bit(" + size + ")"
              : varchar(size);
      case TEXT -> textHolding(type);
      // MySQL's JSON rewrites numbers and drops members, and MariaDB's stops at 32 levels.
      case JSON, NATIVE -> "longtext";
    };
  }

  /** Whether the column is text in a character set that has bytes without a Unicode character. */
  static boolean hasUnmappedBytes(RawType raw) {
    String charset = raw.charset();
    return charset != null && !charset.matches("utf.*|ucs2|latin1|binary");
  }

  /** The smallest TEXT or BLOB type for so many bytes; 0 stands for any number. */
  static String large(long bytes, String family) {
    if (bytes == 0 || bytes > MEDIUM_BYTES) {
      return "long" + family;
    }
    return bytes > TEXT_BYTES ? "medium" + family : family;
  }

  private static ValueType integer(RawType raw, int bits) {
    return raw.unsigned() ? ValueType.integer(0, (1L << bits) - 1) : ValueType.signed(bits);
  }

  /** In another character set only the server can count the bytes. */
  private static ValueType text(RawType raw, long bytes) {
    String charset = raw.charset();
    return charset != null && charset.startsWith("utf8")
        ? ValueType.text(bytes).with(Trait.SIZE_IN_BYTES)
        : ValueType.of(Kind.TEXT);
  }

  private static String integerHolding(ValueType type) {
    if (type.within(ValueType.signed(Byte.SIZE))) {
      return "tinyint";
    } else if (type.within(ValueType.signed(Short.SIZE))) {
      return "smallint";
    }
    return type.within(ValueType.signed(Integer.SIZE)) ? "int" : "bigint";
  }

  private static String decimalHolding(ValueType type) {
    if (type.size() == 0 || type.scale() == ValueType.ANY_SCALE) {
      return "longtext";
    }
    int scale = Math.max(0, type.scale());
    long digits = Math.max(0, type.size() - type.scale()) + scale;
    return digits <= MOST_DIGITS && scale <= MOST_SCALE
        ? "decimal(" + digits + "," + scale + ")"
        : varchar(digits + "-0.".length());
  }

  private static String textHolding(ValueType type) {
    List<String> labels = type.labels();
    if (!labels.isEmpty()
        && !type.has(Trait.LABEL_SET)
        && labels.stream().allMatch(SAFE_LABEL.asMatchPredicate())) {
      return labels.stream().map(MySqlSyntax::ddlText).collect(joining(",", "enum(", ")"));
    }
    boolean fixed = type.has(Trait.PADS) && type.size() > 0 && type.size() <= LONGEST_CHAR;
    return fixed ? "char(" + type.size() + ")" : varchar(type.size());
  }

  private static String varchar(long characters) {
    return characters > 0 && characters <= LONGEST_VARCHAR
        ? "varchar(" + characters + ")"
        : large(4 * characters, "text");
  }
}
