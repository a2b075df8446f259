package io.chunjun.core.row;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;

/**
 * The one text form of each kind. Numbers have no exponent unless they are floating-point, which
 * get their shortest exact digits. Times are as SQL writes them, an instant ends in {@code +00:00},
 * a year before 1 in {@code BC}, and bytes are hexadecimal digits.
 */
public final class ValueText {
  private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(US_ASCII);
  private static final int MOST_CHARACTERS_IN_LONG = 20;
  private static final int SECONDS_PER_DAY = 86_400;
  private static final int NANO_DIGITS = 9;
  private static final String UTC = "+00:00";

  private ValueText() {}

  /** Writes a cell that is not null. The common kinds allocate nothing. */
  public static void write(ColumnVector vector, int row, Bytes out) {
    ValueType type = vector.type();
    long cell = vector.longAt(row);
    if (!vector.isPlain(row)) {
      out.add(of(requireNonNull(vector.get(row))));
    } else if (type.kind() == Kind.BYTES) {
      writeHex(vector.heap(), vector.offsetAt(row), vector.lengthAt(row), out);
    } else if (!type.inLong()) {
      out.add(vector.heap(), vector.offsetAt(row), vector.lengthAt(row));
    } else {
      switch (type.kind()) {
        case INTEGER -> writeLong(cell, out);
        case DECIMAL -> writeDecimal(cell, type.scale(), out);
        case DATE -> writeDate(LocalDate.ofEpochDay(cell), out);
        case TIMESTAMP -> writeTimestamp(cell, "", out);
        case INSTANT -> writeTimestamp(cell, UTC, out);
        default -> out.add(of(requireNonNull(vector.get(row))));
      }
    }
  }

  /** The text of a boxed value. */
  public static String of(Object value) {
    if (value instanceof Float number) {
      return NumberOutput.toString(number, true);
    } else if (value instanceof Double number) {
      return NumberOutput.toString(number, true);
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof Instant instant) {
      return of(instant, ZoneOffset.UTC);
    }
    Bytes out = new Bytes(32);
    if (value instanceof LocalDate date) {
      writeDate(date, out);
    } else if (value instanceof LocalDateTime time) {
      writeTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), "", out);
    } else if (value instanceof Duration time) {
      out.add(time.isNegative() ? "-" : "");
      writeClock(time.abs().toSeconds(), time.abs().toNanosPart(), out);
    } else {
      return value.toString();
    }
    return out.toString();
  }

  /** An instant as the clocks of a zone show it, followed by their offset. */
  public static String of(Instant instant, ZoneId zone) {
    ZoneOffset offset = zone.getRules().getOffset(instant);
    Bytes out = new Bytes(40);
    writeTimestamp(
        instant.getEpochSecond() + offset.getTotalSeconds(),
        instant.getNano(),
        offset.equals(ZoneOffset.UTC) ? UTC : offset.getId(),
        out);
    return out.toString();
  }

  public static void writeLong(long value, Bytes out) {
    if (value == Long.MIN_VALUE) {
      out.add(Long.toString(value));
      return;
    }
    if (value < 0) {
      out.add('-');
    }
    writeDigits(Math.abs(value), 1, out);
  }

  /** Writes microseconds since 1970 as a date and time, followed by the offset given. */
  public static void writeTimestamp(long micros, String offset, Bytes out) {
    int nanos = (int) Math.floorMod(micros, Micros.PER_SECOND) * 1000;
    writeTimestamp(Math.floorDiv(micros, Micros.PER_SECOND), nanos, offset, out);
  }

  public static void writeHex(byte[] bytes, int offset, int length, Bytes out) {
    int at = out.claim(Math.multiplyExact(length, 2));
    byte[] array = out.array();
    for (int i = offset; i < offset + length; i++) {
      array[at++] = HEX_DIGITS[(bytes[i] >> 4) & 15];
      array[at++] = HEX_DIGITS[bytes[i] & 15];
    }
  }

  private static void writeDecimal(long unscaled, int scale, Bytes out) {
    if (unscaled < 0) {
      out.add('-');
    }
    long unit = PowersOfTen.of(scale);
    writeDigits(Math.abs(unscaled) / unit, 1, out);
    if (scale > 0) {
      out.add('.');
      writeDigits(Math.abs(unscaled) % unit, scale, out);
    }
  }

  private static void writeDate(LocalDate date, Bytes out) {
    writeDay(date, out);
    writeEra(date, out);
  }

  private static void writeTimestamp(long seconds, int nanos, String offset, Bytes out) {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(seconds, SECONDS_PER_DAY));
    writeDay(date, out);
    out.add(' ');
    writeClock(Math.floorMod(seconds, SECONDS_PER_DAY), nanos, out);
    for (int i = 0; i < offset.length(); i++) {
      out.add(offset.charAt(i));
    }
    writeEra(date, out);
  }

  private static void writeDay(LocalDate date, Bytes out) {
    writeDigits(date.getYear() > 0 ? date.getYear() : 1L - date.getYear(), 4, out);
    out.add('-');
    writeDigits(date.getMonthValue(), 2, out);
    out.add('-');
    writeDigits(date.getDayOfMonth(), 2, out);
  }

  private static void writeEra(LocalDate date, Bytes out) {
    if (date.getYear() <= 0) {
      out.add(" BC");
    }
  }

  private static void writeClock(long seconds, int nanos, Bytes out) {
    writeDigits(seconds / 3600, 2, out);
    out.add(':');
    writeDigits(seconds / 60 % 60, 2, out);
    out.add(':');
    writeDigits(seconds % 60, 2, out);
    if (nanos != 0) {
      int fraction = nanos;
      int digits = NANO_DIGITS;
      while (fraction % 10 == 0) {
        fraction /= 10;
        digits--;
      }
      out.add('.');
      writeDigits(fraction, digits, out);
    }
  }

  private static void writeDigits(long value, int atLeast, Bytes out) {
    int count = atLeast;
    while (count < MOST_CHARACTERS_IN_LONG - 1 && value >= PowersOfTen.of(count)) {
      count++;
    }
    int start = out.claim(count);
    byte[] array = out.array();
    long rest = value;
    for (int at = start + count - 1; at >= start; at--) {
      array[at] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
  }
}
