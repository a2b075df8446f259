package io.chunjun.connector.postgresql;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.StringJoiner;
import java.util.UUID;

/** Moves one field of PostgreSQL's binary format into a vector. */
public enum BinaryDecoder {
  BOOL,
  INTEGER,
  OID,
  FLOAT4,
  FLOAT8,
  NUMERIC,
  DATE,
  TIME,
  INTERVAL,
  TIMESTAMP,
  UUID_BYTES,
  JSONB,
  AS_IS;

  /** PostgreSQL counts from the year 2000. */
  public static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();

  static final long EPOCH_MICROS = EPOCH_DAY * Micros.PER_DAY;

  static BinaryDecoder of(Column column) {
    String type = column.raw().name();
    return switch (column.type().kind()) {
      case BOOLEAN -> BOOL;
      case INTEGER -> type.equals("oid") ? OID : INTEGER;
      case FLOAT -> FLOAT4;
      case DOUBLE -> FLOAT8;
      case DECIMAL -> NUMERIC;
      case DATE -> DATE;
      case TIME -> type.equals("interval") ? INTERVAL : TIME;
      case TIMESTAMP, INSTANT -> TIMESTAMP;
      case UUID -> UUID_BYTES;
      case JSON -> type.equals("jsonb") ? JSONB : AS_IS;
      case BYTES, TEXT, BITS, NATIVE -> AS_IS;
    };
  }

  /** A switch rather than a method for each type, so that the row loop can inline it. */
  void decode(byte[] bytes, int at, int length, ColumnVector into) {
    switch (this) {
      case AS_IS -> into.addBytes(bytes, at, length);
      case BOOL -> into.addLong(bytes[at]);
      case INTEGER -> into.addLong(integer(bytes, at, length));
      case OID -> into.addLong(Integer.toUnsignedLong(Bytes.intAt(bytes, at)));
      case FLOAT4 -> into.addLong(Bytes.intAt(bytes, at));
      case FLOAT8, TIME -> into.addLong(Bytes.longAt(bytes, at));
      case NUMERIC -> Numerics.decode(bytes, at, into);
      case DATE -> date(Bytes.intAt(bytes, at), into);
      case TIMESTAMP -> timestamp(Bytes.longAt(bytes, at), into);
      case INTERVAL ->
          interval(
              Bytes.longAt(bytes, at),
              Bytes.intAt(bytes, at + 8),
              Bytes.intAt(bytes, at + 12),
              into);
      case UUID_BYTES ->
          into.add(new UUID(Bytes.longAt(bytes, at), Bytes.longAt(bytes, at + 8)).toString());
      // The first byte is the format's version.
      case JSONB -> into.addBytes(bytes, at + 1, length - 1);
    }
  }

  private static long integer(byte[] bytes, int at, int length) {
    if (length == Long.BYTES) {
      return Bytes.longAt(bytes, at);
    }
    return length == Integer.BYTES ? Bytes.intAt(bytes, at) : Bytes.shortAt(bytes, at);
  }

  public static void date(int days, ColumnVector into) {
    if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
      into.addSpecial(infinity(days));
    } else {
      into.addLong(days + EPOCH_DAY);
    }
  }

  public static void timestamp(long micros, ColumnVector into) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      into.addSpecial(infinity(micros));
    } else if (micros > Long.MAX_VALUE - EPOCH_MICROS) {
      // The type's last thirty years are beyond a count from 1970.
      LocalDateTime time = Micros.toTimestamp(micros).plusDays(EPOCH_DAY);
      into.addSpecial(into.type().kind() == Kind.INSTANT ? time.toInstant(ZoneOffset.UTC) : time);
    } else {
      into.addLong(micros + EPOCH_MICROS);
    }
  }

  /**
   * Days and months have no fixed length, so an interval with any is special, as its usual text.
   */
  public static void interval(long micros, int days, int months, ColumnVector into) {
    if (days == 0 && months == 0) {
      into.addLong(micros);
      return;
    }
    if (months == days
        && (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE)
        && days == (int) (micros >> Integer.SIZE)) {
      into.addSpecial(infinity(micros));
      return;
    }
    StringJoiner text = new StringJoiner(" ");
    int[] counts = {months / 12, months % 12, days};
    String[] units = {" year", " mon", " day"};
    boolean afterNegative = false;
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        text.add(
            (afterNegative && counts[i] > 0 ? "+" : "")
                + counts[i]
                + units[i]
                + (counts[i] == 1 ? "" : "s"));
        afterNegative = counts[i] < 0;
      }
    }
    if (micros != 0) {
      text.add((afterNegative && micros > 0 ? "+" : "") + ValueText.of(Micros.toDuration(micros)));
    }
    into.addSpecial(text.toString());
  }

  private static String infinity(long sign) {
    return sign < 0 ? "-infinity" : "infinity";
  }
}
