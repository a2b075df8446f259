package io.chunjun.connector.queue.format;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.sql.FlinkTypes;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/** Avro's types, in both directions. A derived schema has the encoding that Flink's has. */
public final class AvroSchemas {
  private static final int MILLI_DIGITS = 3;
  private static final LoadingCache<String, Schema> PARSED =
      CacheBuilder.newBuilder()
          .maximumSize(100)
          .build(CacheLoader.from(text -> new Schema.Parser().parse(text)));

  private AvroSchemas() {}

  static Schema parsed(String text) {
    return PARSED.getUnchecked(text);
  }

  /** Only a SQL table's columns can be required, so that a job's reader and writer agree. */
  static Schema of(List<Column> columns) {
    try {
      return recordOf(
          "row",
          columns.stream()
              .map(column -> isFlinks(column) ? column : column.allowingNull())
              .toList());
    } catch (SchemaParseException e) {
      throw new RefusedException(
          "Avro cannot name a column: " + e.getMessage() + ". Rename it.", e);
    }
  }

  /** The values of a type that is neither nested nor a union. */
  public static ValueType valuesOf(Schema schema) {
    String logical = schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    int digits = logical.endsWith("millis") ? MILLI_DIGITS : logical.endsWith("micros") ? 6 : 9;
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return ValueType.decimal(decimal.getPrecision(), decimal.getScale());
    } else if (logical.equals("date")) {
      return ValueType.of(Kind.DATE).between(Integer.MIN_VALUE, Integer.MAX_VALUE);
    } else if (logical.startsWith("time-")) {
      return ValueType.of(Kind.TIME).scaled(digits).between(0, Micros.PER_DAY - 1);
    } else if (logical.contains("timestamp-")) {
      return ValueType.of(logical.startsWith("local") ? Kind.TIMESTAMP : Kind.INSTANT)
          .scaled(digits);
    }
    return switch (schema.getType()) {
      case BOOLEAN -> ValueType.of(Kind.BOOLEAN);
      case INT -> ValueType.signed(Integer.SIZE);
      case LONG -> ValueType.signed(Long.SIZE);
      case FLOAT -> ValueType.of(Kind.FLOAT).with(Trait.NON_FINITE);
      case DOUBLE -> ValueType.of(Kind.DOUBLE).with(Trait.NON_FINITE);
      case BYTES -> ValueType.of(Kind.BYTES);
      case FIXED -> ValueType.of(Kind.BYTES).sized(schema.getFixedSize()).with(Trait.PADS);
      case ENUM -> ValueType.of(Kind.TEXT).labelled(schema.getEnumSymbols());
      default -> ValueType.of(Kind.TEXT);
    };
  }

  public static ChronoUnit unitOf(ValueType time) {
    return time.kind() == Kind.DATE
        ? ChronoUnit.DAYS
        : time.scale() == MILLI_DIGITS
            ? ChronoUnit.MILLIS
            : time.scale() == 6 ? ChronoUnit.MICROS : ChronoUnit.NANOS;
  }

  /** The type of a SQL table's ARRAY, MAP or ROW. */
  static Optional<LogicalType> nestedType(Column column) {
    return Optional.of(column)
        .filter(own -> isFlinks(own) && own.type().has(Trait.NESTED))
        .map(
            own ->
                LogicalTypeParser.parse(
                    own.raw().declaration(), AvroSchemas.class.getClassLoader()));
  }

  private static boolean isFlinks(Column column) {
    return column.raw().engine().equals("flink");
  }

  private static Schema recordOf(String name, List<Column> columns) {
    List<Schema.Field> fields = new ArrayList<>();
    columns.forEach(
        column ->
            fields.add(new Schema.Field(column.name(), of(name + "_" + fields.size(), column))));
    return Schema.createRecord(name, null, null, false, fields);
  }

  private static Schema of(String name, Column column) {
    Schema plain = nestedType(column).map(type -> nested(name, type)).orElseGet(() -> leaf(column));
    return column.nullable() ? Schema.createUnion(Schema.create(Schema.Type.NULL), plain) : plain;
  }

  private static Schema nested(String name, LogicalType type) {
    if (type instanceof ArrayType array) {
      return Schema.createArray(
          of(name, FlinkTypes.column(name, array.getElementType()).orElseThrow()));
    } else if (type instanceof MapType map) {
      return Schema.createMap(of(name, FlinkTypes.column(name, map.getValueType()).orElseThrow()));
    }
    return recordOf(name, FlinkTypes.columns(name, (RowType) type, null));
  }

  private static Schema leaf(Column column) {
    ValueType type = column.type();
    if (!isFlinks(column) && type.kind().isTemporal() && type.kind() != Kind.DATE) {
      throw new RefusedException(
          "Avro's bytes do not say whether "
              + column.name()
              + " counts milliseconds or microseconds. Set avroSchema.");
    }
    boolean inMillis = type.scale() <= MILLI_DIGITS;
    Schema ints = Schema.create(Schema.Type.INT);
    Schema longs = Schema.create(Schema.Type.LONG);
    return switch (type.kind()) {
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case INTEGER -> type.within(ValueType.signed(Integer.SIZE)) ? ints : longs;
      case FLOAT -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case DECIMAL ->
          type.size() > 0 && type.scale() >= 0 && type.scale() <= type.size()
              ? LogicalTypes.decimal((int) type.size(), type.scale())
                  .addToSchema(Schema.create(Schema.Type.BYTES))
              : unbounded(column);
      case DATE -> LogicalTypes.date().addToSchema(ints);
      case TIME ->
          inMillis
              ? LogicalTypes.timeMillis().addToSchema(ints)
              : LogicalTypes.timeMicros().addToSchema(longs);
      case TIMESTAMP ->
          (inMillis ? LogicalTypes.localTimestampMillis() : LogicalTypes.localTimestampMicros())
              .addToSchema(longs);
      case INSTANT ->
          (inMillis ? LogicalTypes.timestampMillis() : LogicalTypes.timestampMicros())
              .addToSchema(longs);
      case BYTES -> Schema.create(Schema.Type.BYTES);
      case TEXT, JSON, UUID, BITS, NATIVE -> Schema.create(Schema.Type.STRING);
    };
  }

  private static Schema unbounded(Column column) {
    throw new RefusedException(
        "Avro needs the precision and scale of the decimal "
            + column.name()
            + ". Give them, or set avroSchema.");
  }
}
