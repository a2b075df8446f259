package io.chunjun.connector.mysql;

import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import java.time.Month;
import java.time.Year;
import java.util.Locale;

/** The binary protocol's dates and times. It leaves out trailing fields that are zero. */
public final class WireTimes {
  private static final int WITH_DATE = 4;
  private static final int WITH_CLOCK = 7;
  private static final int WITH_MICROS = 11;

  /** From 1 March of the year 0 to 1970. */
  private static final int DAYS_BEFORE_EPOCH = 719_468;

  private WireTimes() {}

  /** Adds a DATE or DATETIME. One that is on no calendar is added as its text. */
  static void addDateTime(byte[] packet, int at, int length, ColumnVector into) {
    int year = length < WITH_DATE ? 0 : RowDecoder.shortAt(packet, at);
    int month = length < WITH_DATE ? 0 : packet[at + 2];
    int day = length < WITH_DATE ? 0 : packet[at + 3];
    int seconds = length < WITH_CLOCK ? 0 : seconds(packet, at + WITH_DATE);
    int micros = length < WITH_MICROS ? 0 : RowDecoder.intAt(packet, at + WITH_CLOCK);
    addDateTime(year, month, day, seconds * Micros.PER_SECOND + micros, into);
  }

  /** The same from its fields; the clock is in microseconds. */
  public static void addDateTime(int year, int month, int day, long clock, ColumnVector into) {
    boolean dateOnly = into.type().kind() == Kind.DATE && clock == 0;
    if (year == 0
        || month == 0
        || day == 0
        || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
      String date = String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
      into.addSpecial(dateOnly ? date : date + " " + ValueText.of(Micros.toDuration(clock)));
    } else if (dateOnly) {
      into.addLong(epochDay(year, month, day));
    } else if (into.type().kind() == Kind.TIMESTAMP) {
      into.addLong(epochDay(year, month, day) * Micros.PER_DAY + clock);
    } else {
      into.addSpecial(Micros.toTimestamp(epochDay(year, month, day) * Micros.PER_DAY + clock));
    }
  }

  /** Adds a TIMESTAMP, which stores its zero date as the epoch. */
  public static void addInstant(long micros, ColumnVector into) {
    if (micros == 0) {
      into.addSpecial("0000-00-00 00:00:00");
    } else {
      into.addLong(micros);
    }
  }

  /** A TIME in microseconds, from its sign, days, clock and fraction. */
  static long time(byte[] packet, int at, int length) {
    if (length == 0) {
      return 0;
    }
    long micros =
        RowDecoder.intAt(packet, at + 1) * Micros.PER_DAY
            + seconds(packet, at + 5) * Micros.PER_SECOND
            + (length > 8 ? RowDecoder.intAt(packet, at + 8) : 0);
    return packet[at] == 0 ? micros : -micros;
  }

  /** Counts in years that start in March, so that a leap day is the last of its year. */
  static long epochDay(int year, int month, int day) {
    int years = month > 2 ? year : year - 1;
    int months = month > 2 ? month - 3 : month + 9;
    int leapDays = years / 4 - years / 100 + years / 400;
    return 365L * years + leapDays + (153 * months + 2) / 5 + day - 1 - DAYS_BEFORE_EPOCH;
  }

  private static int seconds(byte[] packet, int at) {
    return (packet[at] & 0xFF) * 3600 + packet[at + 1] * 60 + packet[at + 2];
  }
}
