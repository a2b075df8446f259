package io.chunjun.connector.sqlite;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.type.Micros;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;

/** Reads dates and times into their carriers, if they are spelt exactly as we would write them. */
final class IsoText {
  /** The result for any other text. */
  static final long OTHER = Long.MIN_VALUE;

  private static final int DATE_LENGTH = 10;
  private static final int CLOCK_LENGTH = 8;
  private static final int MICRO_DIGITS = 6;
  private static final byte[] UTC = "+00:00".getBytes(US_ASCII);

  private IsoText() {}

  static long date(byte[] text) {
    return text.length == DATE_LENGTH ? day(text) : OTHER;
  }

  static long time(byte[] text) {
    return clock(text, 0, text.length);
  }

  static long timestamp(byte[] text) {
    return timestamp(text, text.length);
  }

  static long instant(byte[] text) {
    int end = text.length - UTC.length;
    return end > 0 && Arrays.equals(text, end, text.length, UTC, 0, UTC.length)
        ? timestamp(text, end)
        : OTHER;
  }

  private static long timestamp(byte[] text, int end) {
    if (end <= DATE_LENGTH || text[DATE_LENGTH] != ' ') {
      return OTHER;
    }
    long day = day(text);
    long clock = clock(text, DATE_LENGTH + 1, end);
    return day == OTHER || clock == OTHER ? OTHER : day * Micros.PER_DAY + clock;
  }

  private static long day(byte[] text) {
    int year = digits(text, 0, 4);
    int month = digits(text, 5, 2);
    int day = digits(text, 8, 2);
    boolean real =
        text[4] == '-'
            && text[7] == '-'
            && year > 0
            && month >= 1
            && month <= 12
            && day >= 1
            && day <= Month.of(month).length(Year.isLeap(year));
    return real ? LocalDate.of(year, month, day).toEpochDay() : OTHER;
  }

  private static long clock(byte[] text, int start, int end) {
    if (end - start < CLOCK_LENGTH || text[start + 2] != ':' || text[start + 5] != ':') {
      return OTHER;
    }
    int hour = digits(text, start, 2);
    int minute = digits(text, start + 3, 2);
    int second = digits(text, start + 6, 2);
    long micros = fraction(text, start + CLOCK_LENGTH, end);
    boolean real =
        (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60 && micros >= 0;
    return real ? (hour * 3600L + minute * 60L + second) * Micros.PER_SECOND + micros : OTHER;
  }

  /** Negative unless it is absent, or a point and up to six digits of which the last is not 0. */
  private static long fraction(byte[] text, int start, int end) {
    int count = end - start - 1;
    if (start == end) {
      return 0;
    } else if (text[start] != '.' || count == 0 || count > MICRO_DIGITS || text[end - 1] == '0') {
      return -1;
    }
    return digits(text, start + 1, count) * PowersOfTen.of(MICRO_DIGITS - count);
  }

  /** Negative if any is no digit. */
  private static int digits(byte[] text, int start, int count) {
    int value = 0;
    for (int i = start; i < start + count; i++) {
      if (text[i] < '0' || text[i] > '9') {
        return -1;
      }
      value = value * 10 + text[i] - '0';
    }
    return value;
  }
}
