package io.chunjun.connector.file.binary;

import io.chunjun.connector.queue.format.UndecodableException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;

/**
 * Older Java tools count days by the Julian calendar before 15 October 1582. This gives the date
 * that they showed.
 *
 * @param zone that in which the writer had its instants
 */
public record Calendars(boolean isJulian, ZoneId zone) {
  public static final Calendars GREGORIAN = new Calendars(false, ZoneOffset.UTC);
  public static final Calendars JULIAN = new Calendars(true, ZoneOffset.UTC);

  /** Before it, those tools also had other offsets for each zone. */
  private static final Instant AGREED = Instant.parse("1900-01-01T00:00:00Z");

  /** By the marks of Spark and Hive in a file's metadata. */
  public static Calendars of(Map<String, String> marks) {
    return of(marks, "org.apache.spark.legacyDateTime", "[12]\\..*");
  }

  /** The same for Parquet's INT96. */
  public static Calendars ofInt96(Map<String, String> marks) {
    return of(marks, "org.apache.spark.legacyINT96", "([12]|3\\.0)\\..*");
  }

  private static Calendars of(Map<String, String> marks, String legacy, String oldVersions) {
    String spark =
        marks.getOrDefault(
            "org.apache.spark.version",
            marks.containsKey("org.apache.spark.sql.parquet.row.metadata") ? "2.0" : "");
    String hive = marks.getOrDefault("writer.date.proleptic", marks.get("writer.proleptic"));
    boolean isJulian =
        marks.containsKey(legacy) || spark.matches(oldVersions) || "false".equals(hive);
    return isJulian
        ? new Calendars(
            true,
            ZoneId.of(marks.getOrDefault("org.apache.spark.timeZone", "UTC"), ZoneId.SHORT_IDS))
        : GREGORIAN;
  }

  /** Any value but an old date or timestamp stays as it is. */
  public Object shown(Object value) throws UndecodableException {
    if (!isJulian) {
      return value;
    } else if (value instanceof LocalDate date) {
      return wallClock(date.atStartOfDay().toInstant(ZoneOffset.UTC), ZoneOffset.UTC).toLocalDate();
    } else if (value instanceof LocalDateTime time) {
      return wallClock(time.toInstant(ZoneOffset.UTC), ZoneOffset.UTC);
    }
    return value instanceof Instant at && at.isBefore(AGREED)
        ? wallClock(at, zone).atZone(zone).toInstant()
        : value;
  }

  private static LocalDateTime wallClock(Instant at, ZoneId zone) throws UndecodableException {
    if (!at.isBefore(AGREED)) {
      return LocalDateTime.ofInstant(at, zone);
    }
    Calendar old = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
    old.setTimeInMillis(at.toEpochMilli());
    int year = old.get(Calendar.YEAR);
    try {
      return LocalDateTime.of(
              old.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
              old.get(Calendar.MONTH) + 1,
              old.get(Calendar.DAY_OF_MONTH),
              old.get(Calendar.HOUR_OF_DAY),
              old.get(Calendar.MINUTE),
              old.get(Calendar.SECOND))
          .with(ChronoField.NANO_OF_SECOND, at.get(ChronoField.NANO_OF_SECOND));
    } catch (DateTimeException e) {
      throw new UndecodableException(
          "it has 29 February " + year + ", a day of the Julian calendar only");
    }
  }
}
