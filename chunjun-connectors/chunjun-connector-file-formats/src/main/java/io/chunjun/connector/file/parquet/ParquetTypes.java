package io.chunjun.connector.file.parquet;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.file.binary.Calendars;
import io.chunjun.connector.file.binary.Values;
import io.chunjun.connector.queue.format.Epochs;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** What the stored values of one file mean. */
final class ParquetTypes {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  /** Gives the boxed value of what {@link Assembly} has collected. */
  @FunctionalInterface
  interface Decoding {
    @Nullable Object of(Object stored) throws UndecodableException;
  }

  /** A field's type and its decoding. */
  record Meaning(ValueType type, boolean isUtf8, Decoding decoding) {
    Meaning(ValueType type, Decoding decoding) {
      this(type, false, decoding);
    }

    @Nullable Object of(@Nullable Object stored) throws UndecodableException {
      return stored == null ? null : decoding.of(stored);
    }
  }

  private final Calendars calendar;
  private final Calendars int96Calendar;
  private final boolean hasWallClockInt96;

  ParquetTypes(Map<String, String> marks, String writer) {
    this.calendar = Calendars.of(marks);
    this.int96Calendar = Calendars.ofInt96(marks);
    this.hasWallClockInt96 = writer.startsWith("impala");
  }

  Meaning of(Type field, int depth) throws IOException {
    Values.checkDepth(depth);
    Meaning one = single(field, depth);
    return field.isRepetition(Type.Repetition.REPEATED)
        ? new Meaning(Values.NESTED, stored -> items(stored, one))
        : one;
  }

  /** A repeated field that is absent has no items, and is not NULL. */
  static @Nullable Object orEmpty(Type field, @Nullable Object stored) {
    return stored == null && field.isRepetition(Type.Repetition.REPEATED)
        ? new Assembly.Repeated(List.of())
        : stored;
  }

  private Meaning single(Type field, int depth) throws IOException {
    if (field.isPrimitive()) {
      return leaf(field.asPrimitiveType());
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
    boolean wraps =
        group.getFieldCount() == 1 && group.getType(0).isRepetition(Type.Repetition.REPEATED);
    if (wraps && logical instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
      return list(group, depth + 1);
    } else if (wraps
        && !group.getType(0).isPrimitive()
        && (logical instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
            || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation)) {
      return map(group.getType(0).asGroupType(), depth + 1);
    }
    List<Meaning> members = members(group, depth + 1);
    return new Meaning(
        Values.NESTED,
        stored -> {
          Map<String, @Nullable Object> object = new LinkedHashMap<>();
          for (int i = 0; i < members.size(); i++) {
            Values.put(object, group.getFieldName(i), members.get(i).of(member(group, stored, i)));
          }
          return object;
        });
  }

  /** Older writers leave out the level between a list and its items. */
  private Meaning list(GroupType list, int depth) throws IOException {
    Type repeated = list.getType(0);
    boolean isItem =
        repeated.isPrimitive()
            || repeated.asGroupType().getFieldCount() > 1
            || repeated.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
            || repeated.getName().equals("array")
            || repeated.getName().equals(list.getName() + "_tuple");
    Values.checkDepth(depth);
    Meaning inner = isItem ? single(repeated, depth) : of(repeated.asGroupType().getType(0), depth);
    Meaning item =
        isItem ? inner : new Meaning(inner.type(), stored -> inner.of(((Object[]) stored)[0]));
    return new Meaning(
        Values.NESTED, stored -> items(requireNonNull(member(list, stored, 0)), item));
  }

  private Meaning map(GroupType entry, int depth) throws IOException {
    List<Meaning> halves = members(entry, depth);
    return new Meaning(
        Values.NESTED,
        stored -> {
          Map<String, @Nullable Object> object = new LinkedHashMap<>();
          if (((Object[]) stored)[0] instanceof Assembly.Repeated entries) {
            for (Object pair : entries.items()) {
              Values.put(
                  object,
                  halves.get(0).of(member(entry, pair, 0)),
                  halves.size() > 1 ? halves.get(1).of(member(entry, pair, 1)) : null);
            }
          }
          return object;
        });
  }

  private List<Meaning> members(GroupType group, int depth) throws IOException {
    List<Meaning> members = new ArrayList<>();
    for (Type member : group.getFields()) {
      members.add(of(member, depth));
    }
    return members;
  }

  private static @Nullable Object member(GroupType group, Object stored, int index) {
    return orEmpty(group.getType(index), ((Object[]) stored)[index]);
  }

  private static List<@Nullable Object> items(Object repeated, Meaning item)
      throws UndecodableException {
    List<@Nullable Object> items = new ArrayList<>();
    for (Object stored : ((Assembly.Repeated) repeated).items()) {
      items.add(item.of(stored));
    }
    return items;
  }

  private Meaning leaf(PrimitiveType field) {
    LogicalTypeAnnotation logical = field.getLogicalTypeAnnotation();
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      int scale = decimal.getScale();
      return new Meaning(
          ValueType.decimal(decimal.getPrecision(), scale),
          stored ->
              stored instanceof Long digits
                  ? BigDecimal.valueOf(digits, scale)
                  : new BigDecimal(new BigInteger(bytes(stored)), scale));
    } else if (logical instanceof IntLogicalTypeAnnotation integer) {
      return integer(integer.getBitWidth(), integer);
    } else if (logical instanceof DateLogicalTypeAnnotation) {
      return counted(ValueType.of(Kind.DATE), ChronoUnit.DAYS);
    } else if (logical instanceof TimeLogicalTypeAnnotation time) {
      return counted(
          ValueType.of(Kind.TIME).between(0, Micros.PER_DAY),
          ChronoUnit.valueOf(time.getUnit().name()));
    } else if (logical instanceof TimestampLogicalTypeAnnotation time) {
      return counted(
          ValueType.of(time.isAdjustedToUTC() ? Kind.INSTANT : Kind.TIMESTAMP),
          ChronoUnit.valueOf(time.getUnit().name()));
    }
    return switch (field.getPrimitiveTypeName()) {
      case BOOLEAN -> new Meaning(ValueType.of(Kind.BOOLEAN), stored -> stored);
      case INT32 -> new Meaning(ValueType.signed(Integer.SIZE), stored -> stored);
      case INT64 -> new Meaning(ValueType.signed(Long.SIZE), stored -> stored);
      case FLOAT -> new Meaning(ValueType.of(Kind.FLOAT).with(Trait.NON_FINITE), stored -> stored);
      case DOUBLE ->
          new Meaning(ValueType.of(Kind.DOUBLE).with(Trait.NON_FINITE), stored -> stored);
      case INT96 ->
          new Meaning(
              ValueType.of(hasWallClockInt96 ? Kind.TIMESTAMP : Kind.INSTANT).scaled(9),
              this::int96);
      case BINARY, FIXED_LEN_BYTE_ARRAY -> binary(String.valueOf(logical));
    };
  }

  private static Meaning integer(int bits, IntLogicalTypeAnnotation integer) {
    if (integer.isSigned()) {
      return new Meaning(ValueType.signed(bits), stored -> stored);
    }
    return bits == Long.SIZE
        ? new Meaning(
            ValueType.decimal(20, 0),
            stored -> new BigDecimal(Long.toUnsignedString((Long) stored)))
        : new Meaning(
            ValueType.integer(0, (1L << bits) - 1), stored -> (Long) stored & 0xFFFFFFFFL);
  }

  private static Meaning binary(String logical) {
    return switch (logical) {
      case "STRING", "ENUM", "JSON" ->
          new Meaning(
              ValueType.of(logical.equals("JSON") ? Kind.JSON : Kind.TEXT),
              true,
              stored -> Values.nestedText(bytes(stored), 0, ((Binary) stored).length()));
      case "UUID" -> new Meaning(ValueType.of(Kind.UUID), stored -> Values.uuid(bytes(stored)));
      case "FLOAT16" ->
          new Meaning(
              ValueType.of(Kind.FLOAT).with(Trait.NON_FINITE),
              stored -> half(littleEndian(stored).getShort()));
      case "INTERVAL" ->
          new Meaning(
              ValueType.of(Kind.TIME).with(Trait.CALENDAR_UNITS),
              stored -> interval(littleEndian(stored)));
      default -> new Meaning(ValueType.of(Kind.BYTES), ParquetTypes::bytes);
    };
  }

  private Meaning counted(ValueType type, ChronoUnit unit) {
    int digits = unit == ChronoUnit.MILLIS ? 3 : unit == ChronoUnit.NANOS ? 9 : 6;
    return new Meaning(
        type.scaled(digits),
        stored -> {
          long count = (Long) stored;
          // DuckDB stores its infinities as the largest counts.
          boolean isInfinite =
              Math.abs(count) == (unit == ChronoUnit.DAYS ? Integer.MAX_VALUE : Long.MAX_VALUE)
                  && unit != ChronoUnit.NANOS;
          return isInfinite
              ? (count < 0 ? "-" : "") + "infinity"
              : calendar.shown(Epochs.boxed(count, type.kind(), unit));
        });
  }

  private Object int96(Object stored) throws UndecodableException {
    ByteBuffer parts = littleEndian(stored);
    long nanos = parts.getLong();
    Instant at =
        Instant.EPOCH.plus(parts.getInt() - JULIAN_DAY_OF_1970, ChronoUnit.DAYS).plusNanos(nanos);
    return int96Calendar.shown(
        hasWallClockInt96 ? LocalDateTime.ofInstant(at, ZoneOffset.UTC) : at);
  }

  private static Object interval(ByteBuffer parts) {
    long months = Integer.toUnsignedLong(parts.getInt());
    long days = Integer.toUnsignedLong(parts.getInt());
    Duration time = Duration.ofMillis(Integer.toUnsignedLong(parts.getInt()));
    return months == 0 && days == 0
        ? time
        : months + " mons " + days + " days " + ValueText.of(time);
  }

  private static float half(short bits) {
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 1023;
    float size =
        exponent == 31
            ? fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN
            : Math.scalb((float) (exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
    return bits < 0 ? -size : size;
  }

  private static ByteBuffer littleEndian(Object stored) {
    return ByteBuffer.wrap(bytes(stored)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static byte[] bytes(Object stored) {
    return ((Binary) stored).getBytes();
  }
}
