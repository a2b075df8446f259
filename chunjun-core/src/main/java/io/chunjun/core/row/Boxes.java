package io.chunjun.core.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;

/** Moves values between their carriers and the boxed classes that {@link Kind} names. */
public final class Boxes {
  private static final int OBJECT_OVERHEAD = 64;

  private Boxes() {}

  static Object box(ColumnVector vector, int row) {
    long cell = vector.longAt(row);
    ValueType type = vector.type();
    return switch (type.kind()) {
      case BOOLEAN -> cell != 0;
      case INTEGER -> cell;
      case FLOAT -> vector.floatAt(row);
      case DOUBLE -> vector.doubleAt(row);
      case DECIMAL ->
          type.inLong()
              ? BigDecimal.valueOf(cell, type.scale())
              : new BigDecimal(text(vector, row));
      case DATE -> LocalDate.ofEpochDay(cell);
      case TIME -> Micros.toDuration(cell);
      case TIMESTAMP -> Micros.toTimestamp(cell);
      case INSTANT -> Micros.toInstant(cell);
      case BYTES ->
          Arrays.copyOfRange(
              vector.heap(), vector.offsetAt(row), vector.offsetAt(row) + vector.lengthAt(row));
      case TEXT, JSON, UUID, BITS, NATIVE -> text(vector, row);
    };
  }

  /** Adds the value in the vector's carrier, or returns false if that cannot hold it exactly. */
  static boolean unbox(Object value, ColumnVector vector) {
    Kind kind = vector.type().kind();
    if (kind == Kind.BOOLEAN && value instanceof Boolean flag) {
      vector.addLong(flag ? 1 : 0);
    } else if (kind == Kind.INTEGER && value instanceof Long number) {
      vector.addLong(number);
    } else if (kind == Kind.FLOAT && value instanceof Float number) {
      vector.addFloat(number);
    } else if (kind == Kind.DOUBLE && value instanceof Double number) {
      vector.addDouble(number);
    } else if (kind == Kind.DECIMAL && value instanceof BigDecimal number) {
      return unboxDecimal(number, vector);
    } else if (kind == Kind.BYTES && value instanceof byte[] bytes) {
      vector.addBytes(bytes, 0, bytes.length);
    } else if (kind.isText() && value instanceof String text) {
      addText(text, vector);
    } else {
      return unboxTemporal(value, vector);
    }
    return true;
  }

  /** Roughly the memory that a special value takes. */
  public static long weight(Object value) {
    if (value instanceof MalformedText text) {
      return weight(text.bytes());
    }
    if (value instanceof byte[] bytes) {
      return OBJECT_OVERHEAD + (long) bytes.length;
    }
    return OBJECT_OVERHEAD + (value instanceof String text ? (long) text.length() : 0);
  }

  private static boolean unboxDecimal(BigDecimal number, ColumnVector vector) {
    ValueType type = vector.type();
    if (!type.inLong()) {
      addText(number.toPlainString(), vector);
      return true;
    }
    BigDecimal scaled = number.setScale(type.scale(), RoundingMode.DOWN);
    if (scaled.compareTo(number) != 0 || scaled.precision() > type.size()) {
      return false;
    }
    vector.addLong(scaled.unscaledValue().longValueExact());
    return true;
  }

  private static boolean unboxTemporal(Object value, ColumnVector vector) {
    Kind kind = vector.type().kind();
    if (kind == Kind.DATE && value instanceof LocalDate date) {
      vector.addLong(date.toEpochDay());
    } else if (kind == Kind.TIME
        && value instanceof Duration time
        && Micros.holds(time.getSeconds(), time.getNano())) {
      vector.addLong(Micros.of(time));
    } else if (kind == Kind.TIMESTAMP
        && value instanceof LocalDateTime time
        && Micros.holds(time.toEpochSecond(ZoneOffset.UTC), time.getNano())) {
      vector.addLong(Micros.of(time));
    } else if (kind == Kind.INSTANT
        && value instanceof Instant time
        && Micros.holds(time.getEpochSecond(), time.getNano())) {
      vector.addLong(Micros.of(time));
    } else {
      return false;
    }
    return true;
  }

  private static void addText(String text, ColumnVector vector) {
    byte[] bytes = text.getBytes(UTF_8);
    vector.addBytes(bytes, 0, bytes.length);
  }

  private static String text(ColumnVector vector, int row) {
    return new String(vector.heap(), vector.offsetAt(row), vector.lengthAt(row), UTF_8);
  }
}
