package io.chunjun.connector.flinkcdc;

import io.chunjun.core.row.ValueText;
import io.debezium.data.SpecialValueDecimal;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;

/**
 * Has Debezium deliver times and decimals as text. Its own forms shift early years, depend on the
 * JVM's zone, and turn into NULL whatever they cannot hold. It would swallow an exception too, so a
 * value that is lost travels as a text that says why.
 */
public final class ExactValues implements CustomConverter<SchemaBuilder, RelationalColumn> {
  static final String SCHEMA = "io.chunjun.Exact";
  static final String LOST = "!";
  static final String ZERO_DATE = LOST + "it is a date such as 0000-00-00";

  private static final String OUT_OF_RANGE =
      LOST + "it is beyond the years that Flink CDC reads exactly";
  private static final int LAST_YEAR = 9999;
  private static final int FIRST_GREGORIAN_YEAR = 1583;
  private static final LocalDate FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15);
  private static final int SKIPPED_DAYS = 10;

  /** How the log has the year 0000. */
  private static final int ZERO_YEAR = 1900;

  private boolean mysql;

  /** Debezium's settings that put this to work. */
  static Map<String, String> settings(String server) {
    return Map.of(
        "converters", "exact", "exact.type", ExactValues.class.getName(), "exact.server", server);
  }

  @Override
  public void configure(Properties settings) {
    mysql = "mysql".equals(settings.getProperty("server"));
  }

  @Override
  public void converterFor(RelationalColumn column, ConverterRegistration<SchemaBuilder> registry) {
    String type = column.typeName().toLowerCase(Locale.ROOT).split(" ", 2)[0];
    boolean dated = type.matches("date|datetime|timestamp(tz)?");
    boolean instant = type.equals(mysql ? "timestamp" : "timestamptz");
    // MySQL's BOOLEAN is a TINYINT.
    if (dated || type.matches("time|year|decimal|numeric") || (mysql && type.equals("boolean"))) {
      String absent = mysql && dated && !column.isOptional() ? ZERO_DATE : null;
      registry.register(
          SchemaBuilder.string().name(SCHEMA).optional(),
          value -> value == null ? absent : text(value, instant));
    }
  }

  private String text(Object value, boolean instant) {
    if (value instanceof Timestamp time) {
      return fromDriver(time, instant);
    } else if (value instanceof java.sql.Date date) {
      String midnight = fromDriver(new Timestamp(date.getTime()), false);
      return midnight.startsWith(LOST) && !midnight.contains("JVM")
          ? midnight
          : ValueText.of(date.toLocalDate());
    } else if (value instanceof java.sql.Time time) {
      LocalTime clock = new Timestamp(time.getTime()).toLocalDateTime().toLocalTime();
      return ValueText.of(Duration.ofNanos(clock.toNanoOfDay()));
    } else if (value instanceof Duration time && time.isNegative()) {
      // The log's -00:01:00 arrives as -00:00:59.
      return LOST + "it is a negative time, which Debezium can misread";
    } else if (value instanceof LocalTime clock) {
      return ValueText.of(Duration.ofNanos(clock.toNanoOfDay()));
    } else if (value instanceof ZonedDateTime time) {
      return time.toInstant().equals(Instant.EPOCH) ? ZERO_DATE : text(time.toInstant(), instant);
    } else if (value instanceof OffsetDateTime time) {
      return text(time.toInstant(), instant);
    } else if (value instanceof Instant time) {
      return inUtc(LocalDateTime.ofInstant(time, ZoneOffset.UTC), instant);
    } else if (value instanceof Year year) {
      return Integer.toString(year.getValue() == ZERO_YEAR ? 0 : year.getValue());
    } else if (value instanceof SpecialValueDecimal number) {
      return ValueText.of(number.getDecimalValue().<Object>map(n -> n).orElseGet(number::toDouble));
    }
    return ValueText.of(value);
  }

  /** The drivers build it in the JVM's zone and the Julian calendar, which both have gaps. */
  private String fromDriver(Timestamp time, boolean instant) {
    LocalDateTime clock = time.toLocalDateTime();
    if (time.before(Timestamp.valueOf("0001-01-01 00:00:00")) || clock.getYear() > LAST_YEAR) {
      return OUT_OF_RANGE;
    } else if (instant && !mysql) {
      return clock.getYear() < FIRST_GREGORIAN_YEAR ? OUT_OF_RANGE : ValueText.of(time.toInstant());
    }
    long sinceReform = clock.toLocalDate().toEpochDay() - FIRST_GREGORIAN_DAY.toEpochDay();
    if (sinceReform >= 0 && sinceReform < SKIPPED_DAYS) {
      return LOST + "the driver cannot tell it from the days that October 1582 left out";
    }
    ZoneOffsetTransition change =
        ZoneId.systemDefault().getRules().previousTransition(time.toInstant().plusNanos(1));
    if (change != null
        && change.isGap()
        && clock.isBefore(change.getDateTimeAfter().plus(change.getDuration()))) {
      return LOST
          + "the driver may have moved it out of an hour that the JVM's zone skips; run with"
          + " TZ=UTC";
    }
    return inUtc(clock, instant);
  }

  private static String inUtc(LocalDateTime clock, boolean instant) {
    return clock.getYear() < 1 || clock.getYear() > LAST_YEAR
        ? OUT_OF_RANGE
        : ValueText.of(instant ? clock.toInstant(ZoneOffset.UTC) : clock);
  }
}
