package io.chunjun.core.fit;

import io.chunjun.core.option.OptionType;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;

/**
 * A pattern of {@link SimpleDateFormat}, as existing jobs write them, but strict, on the calendar
 * that databases use, and never in the JVM's zone. One thread may use it.
 */
@SuppressWarnings("JavaUtilDate")
public final class TimePattern {
  public static final OptionType<String> OPTION_TYPE =
      OptionType.scalar(
          "date pattern",
          text -> {
            try {
              return new SimpleDateFormat(text, Locale.ROOT).toPattern();
            } catch (IllegalArgumentException e) {
              throw new IllegalArgumentException(
                  "must be a pattern such as yyyy-MM-dd HH:mm:ss.", e);
            }
          });

  private final SimpleDateFormat wallClock;
  private final SimpleDateFormat zoned;

  /** Instants are shown in the zone. Throws IllegalArgumentException for a bad pattern. */
  public TimePattern(String pattern, ZoneId zone) {
    wallClock = format(pattern, ZoneOffset.UTC);
    zoned = format(pattern, zone);
  }

  /** The LocalDateTime that the whole text spells. */
  public Optional<Object> parse(String text) {
    ParsePosition end = new ParsePosition(0);
    Date parsed = wallClock.parse(text, end);
    return parsed == null || end.getIndex() < text.length()
        ? Optional.empty()
        : Optional.of(LocalDateTime.ofInstant(parsed.toInstant(), ZoneOffset.UTC));
  }

  /** The text of a boxed date, time of day, timestamp or instant. */
  public Optional<String> show(Object time) {
    if (time instanceof Instant instant) {
      return Optional.of(zoned.format(instant.toEpochMilli()));
    } else if (time instanceof LocalDateTime local) {
      return Optional.of(wallClock.format(local.toInstant(ZoneOffset.UTC).toEpochMilli()));
    } else if (time instanceof LocalDate date) {
      return show(date.atStartOfDay());
    } else if (time instanceof Duration clock && !clock.isNegative() && clock.toDays() == 0) {
      return Optional.of(wallClock.format(clock.toMillis()));
    }
    return Optional.empty();
  }

  private static SimpleDateFormat format(String pattern, ZoneId zone) {
    GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
    calendar.setGregorianChange(new Date(Long.MIN_VALUE));
    SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.ENGLISH);
    format.setCalendar(calendar);
    format.setLenient(false);
    return format;
  }
}
