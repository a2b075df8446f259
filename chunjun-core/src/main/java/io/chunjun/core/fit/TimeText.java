package io.chunjun.core.fit;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the dates and times that {@code ValueText} writes, and their ISO 8601 relatives. */
public final class TimeText {
  private static final Pattern DATE_TIME =
      Pattern.compile(
          "(?<year>\\d{4,7})-(?<month>\\d\\d?)-(?<day>\\d\\d?)"
              + "(?:[ T](?<hour>\\d\\d?):(?<minute>\\d\\d)"
              + "(?::(?<second>\\d\\d)(?:\\.(?<fraction>\\d{1,9}))?)?"
              + " ?(?<offset>Z|[+-]\\d\\d(?::?\\d\\d){0,2})?)?(?<era> BC)?");
  private static final Pattern COMPACT_DATE = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?<sign>-)?(?<hour>\\d{1,10}):(?<minute>[0-5]\\d)"
              + "(?::(?<second>[0-5]\\d)(?:\\.(?<fraction>\\d{1,9}))?)?");

  private TimeText() {}

  /** A LocalDate, LocalDateTime, Instant or Duration, whichever the text spells. */
  public static Optional<Object> parse(String text) {
    Matcher clock = CLOCK.matcher(text);
    if (clock.matches()) {
      Duration time =
          Duration.ofHours(Long.parseLong(clock.group("hour")))
              .plusMinutes(number(clock, "minute"))
              .plusSeconds(number(clock, "second"))
              .plusNanos(nanos(clock));
      return Optional.of(clock.group("sign") == null ? time : time.negated());
    }
    Matcher compact = COMPACT_DATE.matcher(text);
    Matcher parts = DATE_TIME.matcher(compact.matches() ? compact.replaceAll("$1-$2-$3") : text);
    if (!parts.matches() || number(parts, "year") == 0) {
      return Optional.empty();
    }
    try {
      return Optional.of(dateTime(parts));
    } catch (DateTimeException onNoCalendar) {
      return Optional.empty();
    }
  }

  static boolean looksLikeDate(String text) {
    return DATE_TIME.matcher(text).matches();
  }

  static boolean hasZeroPart(String text) {
    Matcher parts = DATE_TIME.matcher(text);
    return parts.matches()
        && Stream.of("year", "month", "day").anyMatch(part -> number(parts, part) == 0);
  }

  private static Object dateTime(Matcher parts) {
    int year = parts.group("era") == null ? number(parts, "year") : 1 - number(parts, "year");
    LocalDate date = LocalDate.of(year, number(parts, "month"), number(parts, "day"));
    if (parts.group("hour") == null) {
      return date;
    }
    LocalDateTime time =
        date.atTime(
            number(parts, "hour"), number(parts, "minute"), number(parts, "second"), nanos(parts));
    String offset = parts.group("offset");
    return offset == null ? time : time.toInstant(ZoneOffset.of(offset));
  }

  private static int number(Matcher parts, String name) {
    String digits = parts.group(name);
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static int nanos(Matcher parts) {
    String fraction = parts.group("fraction");
    return fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
  }
}
