package io.chunjun.connector.rdbms;

import io.chunjun.connector.rdbms.TypeInfo.Offered;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.sql.Types;
import java.util.Optional;

/** JDBC's type table. Raw types bear the names that {@link Reported} gives them. */
final class RdbmsTypes implements RawTypeConverter {
  private static final ValueType TIME_OF_DAY = ValueType.of(Kind.TIME).between(0, Micros.PER_DAY);
  private static final long MYSQL_TIME_LIMIT = 839 * 3600 * Micros.PER_SECOND - 1;
  private static final int UNSIGNED_LONG_DIGITS = 20;
  private static final int UUID_LENGTH = 36;

  /** Databases limit a row's and a key's bytes, which metadata does not tell. */
  private static final long LONGEST_IN_ROW = 2_000;

  private static final long LONGEST_IN_KEY = 255;

  private final Family family;
  private final TypeInfo offered;

  RdbmsTypes(Family family, TypeInfo offered) {
    this.family = family;
    this.offered = offered;
  }

  @Override
  public ValueType toValueType(RawType raw) {
    boolean mysql = family == Family.MYSQL;
    ValueType type =
        switch (raw.name()) {
          case "boolean" -> ValueType.of(Kind.BOOLEAN);
          // Some databases' only TINYINT is unsigned, and not all of them say so.
          case "tinyint" ->
              family == Family.STANDARD
                  ? ValueType.integer(Byte.MIN_VALUE, 255)
                  : integer(raw, Byte.SIZE);
          case "smallint" -> integer(raw, Short.SIZE);
          case "integer" -> integer(raw, Integer.SIZE);
          case "bigint" ->
              raw.unsigned()
                  ? ValueType.decimal(UNSIGNED_LONG_DIGITS, 0)
                  : ValueType.of(Kind.INTEGER);
          case "real" -> ValueType.of(Kind.FLOAT).scaled(raw.scale());
          case "double" -> ValueType.of(Kind.DOUBLE).scaled(raw.scale());
          case "decimal" -> ValueType.decimal(raw.size(), raw.scale());
          case "decfloat" -> ValueType.of(Kind.DECIMAL).with(Trait.NON_FINITE);
          case "date" -> ValueType.of(Kind.DATE);
          case "time" -> TIME_OF_DAY.scaled(raw.scale());
          case "duration" ->
              ValueType.of(Kind.TIME)
                  .between(-MYSQL_TIME_LIMIT, MYSQL_TIME_LIMIT)
                  .scaled(raw.scale());
          case "timestamp" -> ValueType.of(Kind.TIMESTAMP).scaled(raw.scale());
          case "instant" -> ValueType.of(Kind.INSTANT).scaled(raw.scale());
          case "char" ->
              raw.size() == 0
                  ? ValueType.text(0)
                  : ValueType.text(raw.size()).with(mysql ? Trait.TRIMS : Trait.PADS);
          case "varchar", "clob" -> ValueType.text(raw.size());
          case "binary" -> ValueType.of(Kind.BYTES).sized(raw.size()).with(Trait.PADS);
          case "varbinary", "blob" -> ValueType.of(Kind.BYTES).sized(raw.size());
          case "bit" -> ValueType.of(Kind.BITS).sized(raw.size()).with(Trait.PADS);
          case "uuid" -> ValueType.of(Kind.UUID);
          case "json" -> ValueType.of(Kind.JSON);
          default -> ValueType.of(Kind.NATIVE);
        };
    return withTraits(type);
  }

  /** Where the database has no type that holds every value, the column is text. */
  @Override
  public String toRawType(Column column) {
    ValueType type = column.type();
    Optional<String> fitting =
        switch (type.kind()) {
          case BOOLEAN ->
              name(offered.find(Types.BOOLEAN, "boolean", "bool"))
                  .or(() -> integer(ValueType.integer(0, 1)));
          case INTEGER -> integer(type);
          case FLOAT ->
              name(
                  offered
                      .named("binary_float", "float4")
                      .or(
                          () ->
                              offered.find(Types.REAL, family == Family.MYSQL ? "float" : "real")));
          case DOUBLE ->
              name(
                  offered.find(
                      Types.DOUBLE, "binary_double", "float8", "double precision", "double"));
          case DECIMAL -> decimal(type);
          case DATE -> name(offered.find(Types.DATE, "date"));
          case TIME ->
              type.within(TIME_OF_DAY)
                  ? withFraction(offered.named("time"), type)
                  : Optional.empty();
          case TIMESTAMP ->
              withFraction(
                  offered.find(
                      Types.TIMESTAMP,
                      "datetime2",
                      family == Family.MYSQL ? "datetime" : "timestamp"),
                  type);
          case INSTANT ->
              withFraction(
                  offered.find(
                      Types.TIMESTAMP_WITH_TIMEZONE,
                      "timestamptz",
                      "datetimeoffset",
                      "timestamp with time zone"),
                  type);
          case BYTES -> Optional.of(bytes(column));
          case UUID -> name(offered.named("uuid")).or(() -> Optional.of(text(column, UUID_LENGTH)));
          case TEXT, BITS -> Optional.of(text(column, type.size()));
          case JSON -> family == Family.POSTGRES ? name(offered.named("json")) : Optional.empty();
          case NATIVE -> Optional.empty();
        };
    return fitting.orElseGet(() -> text(column, 0));
  }

  private ValueType withTraits(ValueType type) {
    Kind kind = type.kind();
    boolean floats = kind == Kind.FLOAT || kind == Kind.DOUBLE;
    boolean dated = kind.isTemporal() && kind != Kind.TIME;
    if (family == Family.MYSQL) {
      return dated ? type.with(Trait.ZERO_DATES) : type;
    } else if (family == Family.POSTGRES && kind.isText()) {
      return type.with(Trait.NO_NUL);
    }
    return floats || (family == Family.POSTGRES && (dated || kind == Kind.DECIMAL))
        ? type.with(Trait.NON_FINITE)
        : type;
  }

  private static ValueType integer(RawType raw, int bits) {
    return raw.unsigned() ? ValueType.integer(0, (1L << bits) - 1) : ValueType.signed(bits);
  }

  private Optional<String> integer(ValueType type) {
    Optional<Offered> found = Optional.empty();
    if (type.within(ValueType.signed(Short.SIZE))) {
      found = offered.find(Types.SMALLINT, "smallint", "int2");
    }
    if (type.within(ValueType.signed(Integer.SIZE))) {
      found = found.or(() -> offered.find(Types.INTEGER, "integer", "int4", "int"));
    }
    return name(found.or(() -> offered.find(Types.BIGINT, "bigint", "int8")))
        .or(() -> decimal(ValueType.decimal(19, 0)));
  }

  private Optional<String> decimal(ValueType type) {
    Optional<Offered> fixed = offered.find(Types.NUMERIC, "decimal", "numeric");
    if (type.size() > 0 && type.scale() >= 0 && type.scale() <= type.size()) {
      return fixed
          .filter(found -> type.size() <= found.most())
          .map(found -> found.name() + "(" + type.size() + "," + type.scale() + ")");
    }
    // Elsewhere a decimal without a precision has a small one, and no fraction.
    return switch (family) {
      case POSTGRES -> name(fixed);
      case H2 -> name(offered.named("decfloat"));
      default -> Optional.empty();
    };
  }

  private Optional<String> withFraction(Optional<Offered> found, ValueType type) {
    int digits = Math.min(type.scale(), family.timesAsText() ? 6 : 9);
    return name(found).map(name -> name.replaceFirst("^\\w+", "$0(" + digits + ")"));
  }

  private String text(Column column, long size) {
    // Where both exist, only the national types hold all of Unicode.
    Optional<Offered> national =
        family == Family.STANDARD ? offered.named("nvarchar2", "nvarchar") : Optional.empty();
    return varying(
        column,
        size,
        national.or(() -> offered.find(Types.VARCHAR, "varchar", "character varying")),
        offered
            .find(Types.CLOB, "longtext", "nclob", "ntext", "text")
            .or(() -> offered.find(Types.LONGVARCHAR)));
  }

  private String bytes(Column column) {
    return varying(
        column,
        column.type().size(),
        offered.find(Types.VARBINARY, "varbinary", "binary varying"),
        offered.find(Types.BLOB, "longblob", "bytea").or(() -> offered.find(Types.LONGVARBINARY)));
  }

  private String varying(
      Column column, long size, Optional<Offered> limited, Optional<Offered> large) {
    if (limited.isPresent()) {
      Offered type = limited.get();
      if (size > 0 && size <= Math.min(LONGEST_IN_ROW, type.most())) {
        return type.name() + "(" + size + ")";
      } else if (family == Family.H2) {
        return type.name();
      } else if (column.key() && family != Family.POSTGRES) {
        return type.name() + "(" + LONGEST_IN_KEY + ")";
      }
    }
    return name(large)
        .or(
            () ->
                limited.map(type -> type.name() + (type.most() > 0 ? "(" + type.most() + ")" : "")))
        .orElseThrow(
            () ->
                new RefusedException(
                    "The driver lists no type for column "
                        + column.name()
                        + ". Choose one with --column-type."));
  }

  private static Optional<String> name(Optional<Offered> found) {
    return found.map(Offered::name);
  }
}
