package io.chunjun.connector.mysql.log;

import io.chunjun.connector.mysql.WireTimes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.type.Micros;
import java.util.Locale;

/**
 * Dates and times. The old formats are those from before MySQL 5.6, to which MariaDB 5.3 added
 * fractions in its own way.
 */
final class TimeCells {
  private static final int FRACTION_BITS = 24;
  private static final int[] OLD_TIME_BYTES = {3, 4, 4, 5, 5, 5, 6};
  private static final int[] OLD_DATETIME_BYTES = {5, 6, 6, 7, 7, 7, 8};
  private static final long OLD_TIME_ZERO = 839 * 3600 * Micros.PER_SECOND;

  private TimeCells() {}

  static void date(Input in, ColumnVector into) {
    int date = (int) in.little(3);
    WireTimes.addDateTime(date >> 9, (date >> 5) & 15, date & 31, 0, into);
  }

  static Cell time(int digits) {
    int fractionBytes = (digits + 1) / 2;
    int length = 3 + fractionBytes;
    long unit = unit(2 * fractionBytes);
    return (in, into) -> {
      long signed = in.big(length) - (1L << (8 * length - 1));
      long size = Math.abs(signed);
      long fraction = size & ((1L << (8 * fractionBytes)) - 1);
      long micros = clock(size >> (8 * fractionBytes)) + fraction * unit;
      into.addLong(signed < 0 ? -micros : micros);
    };
  }

  static Cell dateTime(int digits) {
    int fractionBytes = (digits + 1) / 2;
    long unit = unit(2 * fractionBytes);
    return (in, into) -> {
      long fields = in.big(5) - (1L << 39);
      int months = (int) (fields >> 22);
      long clock = clock(fields & 0x1FFFF) + in.big(fractionBytes) * unit;
      WireTimes.addDateTime(months / 13, months % 13, (int) (fields >> 17) & 31, clock, into);
    };
  }

  static Cell timestamp(int digits) {
    int fractionBytes = (digits + 1) / 2;
    return instant(fractionBytes, unit(2 * fractionBytes));
  }

  static Cell oldTime(int digits) {
    if (digits > 0) {
      return (in, into) ->
          into.addLong(in.big(OLD_TIME_BYTES[digits]) * unit(digits) - OLD_TIME_ZERO);
    }
    return (in, into) -> into.addLong(decimalClock(in.little(3) << 40 >> 40));
  }

  static Cell oldDateTime(int digits) {
    if (digits > 0) {
      return (in, into) -> {
        long micros = in.big(OLD_DATETIME_BYTES[digits]) * unit(digits);
        int days = (int) (micros / Micros.PER_DAY);
        WireTimes.addDateTime(
            days / 32 / 13, days / 32 % 13, days % 32, micros % Micros.PER_DAY, into);
      };
    }
    return (in, into) -> {
      long number = in.little(8);
      int date = (int) (number / 1_000_000);
      WireTimes.addDateTime(
          date / 10_000, date / 100 % 100, date % 100, decimalClock(number % 1_000_000), into);
    };
  }

  static Cell oldTimestamp(int digits) {
    return digits > 0
        ? instant((digits + 1) / 2, unit(digits))
        : (in, into) -> WireTimes.addInstant(in.little(4) * Micros.PER_SECOND, into);
  }

  /** The text of a TIME inside JSON. */
  static String timeText(long packed) {
    return (packed < 0 ? "-" : "") + clockText(Math.abs(packed));
  }

  /** The text of a DATE inside JSON. */
  static String dateText(long packed) {
    long date = packed >> (FRACTION_BITS + 17);
    return String.format(
        Locale.ROOT, "%04d-%02d-%02d", (date >> 5) / 13, (date >> 5) % 13, date & 31);
  }

  /** The text of a DATETIME inside JSON. */
  static String dateTimeText(long packed) {
    return dateText(packed) + " " + clockText(packed & ((1L << (FRACTION_BITS + 17)) - 1));
  }

  private static String clockText(long packed) {
    long clock = packed >> FRACTION_BITS;
    return String.format(
        Locale.ROOT,
        "%02d:%02d:%02d.%06d",
        clock >> 12,
        (clock >> 6) & 63,
        clock & 63,
        packed & ((1 << FRACTION_BITS) - 1));
  }

  private static Cell instant(int fractionBytes, long unit) {
    return (in, into) ->
        WireTimes.addInstant(in.big(4) * Micros.PER_SECOND + in.big(fractionBytes) * unit, into);
  }

  /** The microseconds in the last of so many digits. */
  private static long unit(int digits) {
    return PowersOfTen.of(Math.max(0, 6 - digits));
  }

  /** From hours, six bits of minutes and six of seconds. */
  private static long clock(long fields) {
    return ((fields >> 12) * 3600 + ((fields >> 6) & 63) * 60 + (fields & 63)) * Micros.PER_SECOND;
  }

  /** From the number hhmmss. */
  private static long decimalClock(long number) {
    return (number / 10_000 * 3600 + number / 100 % 100 * 60 + number % 100) * Micros.PER_SECOND;
  }
}
