package io.chunjun.connector.postgresql.log;

import io.chunjun.connector.postgresql.BinaryDecoder;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.type.Micros;
import java.time.LocalDate;

/** Reads dates and times in the ISO style, and intervals in the postgres style. */
final class TimeScanner {
  private static final int MICROSECOND_DIGITS = 6;
  private static final int DAYS_IN_400_YEARS = 146_097;

  /** From the first of March of the year 0 to 2000. */
  private static final long DAYS_TO_EPOCH =
      BinaryDecoder.EPOCH_DAY - LocalDate.of(0, 3, 1).toEpochDay();

  private static final byte[] NOTHING = new byte[0];

  private byte[] text = NOTHING;
  private int at;
  private int end;

  void date(byte[] bytes, int from, int to, ColumnVector into) {
    start(bytes, from, to);
    if (isInfinite()) {
      BinaryDecoder.date(skip('-') ? Integer.MIN_VALUE : Integer.MAX_VALUE, into);
    } else {
      BinaryDecoder.date((int) days(), into);
    }
    finish();
  }

  void timestamp(byte[] bytes, int from, int to, ColumnVector into) {
    start(bytes, from, to);
    if (isInfinite()) {
      BinaryDecoder.timestamp(skip('-') ? Long.MIN_VALUE : Long.MAX_VALUE, into);
    } else {
      long micros = days() * Micros.PER_DAY;
      expect(' ');
      micros += clock(number());
      if (skip('+')) {
        micros -= clock(number());
      } else if (skip('-')) {
        micros += clock(number());
      }
      BinaryDecoder.timestamp(micros, into);
    }
    finish();
  }

  /** A time of day is written like an interval without days. */
  void duration(byte[] bytes, int from, int to, ColumnVector into) {
    start(bytes, from, to);
    long micros = 0;
    int days = 0;
    int months = 0;
    if (isInfinite()) {
      micros = skip('-') ? Long.MIN_VALUE : Long.MAX_VALUE;
      days = (int) (micros >> Integer.SIZE);
      months = days;
      at = end;
    }
    while (at < end) {
      skip('+');
      int sign = skip('-') ? -1 : 1;
      long count = number();
      if (skip(' ')) {
        byte unit = text[at];
        days += unit == 'd' ? (int) (sign * count) : 0;
        months += unit == 'd' ? 0 : (int) (sign * count * (unit == 'y' ? 12 : 1));
        while (at < end && !skip(' ')) {
          at++;
        }
      } else {
        micros = sign * clock(count);
      }
    }
    BinaryDecoder.interval(micros, days, months, into);
    finish();
  }

  private void start(byte[] bytes, int from, int to) {
    text = bytes;
    at = from;
    end = to;
  }

  /** Lets go of the message, which can be large. */
  private void finish() {
    text = NOTHING;
  }

  private boolean isInfinite() {
    return text[end - 1] == 'y' && text[end - 2] == 't';
  }

  /** Days since 2000. Years are counted from March, which puts a leap day last. */
  private long days() {
    long year = number();
    expect('-');
    long month = number();
    expect('-');
    long day = number();
    year = (text[end - 1] == 'C' ? 1 - year : year) - (month <= 2 ? 1 : 0);
    long inCycle = Math.floorMod(year, 400);
    long inYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return Math.floorDiv(year, 400) * DAYS_IN_400_YEARS
        + inCycle * 365
        + inCycle / 4
        - inCycle / 100
        + inYear
        - DAYS_TO_EPOCH;
  }

  /** The microseconds of these hours and of whatever smaller parts follow. */
  private long clock(long hours) {
    long seconds = hours * 3600 + (skip(':') ? number() * 60 : 0);
    seconds += skip(':') ? number() : 0;
    long micros = seconds * Micros.PER_SECOND;
    if (skip('.')) {
      int first = at;
      micros += number() * PowersOfTen.of(MICROSECOND_DIGITS - (at - first));
    }
    return micros;
  }

  private long number() {
    int first = at;
    long value = 0;
    while (at < end && text[at] >= '0' && text[at] <= '9') {
      value = value * 10 + (text[at++] - '0');
    }
    if (at == first) {
      throw unknownStyle();
    }
    return value;
  }

  private void expect(char wanted) {
    if (!skip(wanted)) {
      throw unknownStyle();
    }
  }

  private boolean skip(char wanted) {
    boolean found = at < end && text[at] == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private static JobFailedException unknownStyle() {
    return new JobFailedException(
        "The log has a date or time in an unknown style. Leave DateStyle and IntervalStyle alone.");
  }
}
