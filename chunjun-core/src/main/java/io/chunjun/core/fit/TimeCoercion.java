package io.chunjun.core.fit;

import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Coercion into dates and times. The JVM's zone never takes part. */
final class TimeCoercion {
  private static final Pattern INFINITY = Pattern.compile("(?i)-?infinity");
  private static final int NANO_DIGITS = 9;

  private TimeCoercion() {}

  static @Nullable Object convert(Object value, ValueType target, FitPolicy policy)
      throws MisfitException {
    if (!(value instanceof String text)) {
      return toKind(value, target, policy);
    }
    Optional<Object> parsed = TimeText.parse(text.strip());
    return parsed.isPresent() ? toKind(parsed.get(), target, policy) : odd(text, target, policy);
  }

  /** Text that is no date or time, but that some columns store as one. */
  private static @Nullable Object odd(String text, ValueType target, FitPolicy policy)
      throws MisfitException {
    if (target.has(Trait.CALENDAR_UNITS)) {
      return text;
    }
    if (target.kind() != Kind.TIME && INFINITY.matcher(text).matches()) {
      if (target.has(Trait.NON_FINITE)) {
        return text.toLowerCase(Locale.ROOT);
      }
      throw new MisfitException("the column holds only finite dates");
    }
    if (target.kind() != Kind.TIME && TimeText.looksLikeDate(text)) {
      if (target.has(Trait.ZERO_DATES)) {
        return text;
      }
      if (policy.zeroDateAsNull() && TimeText.hasZeroPart(text)) {
        return null;
      }
      throw new MisfitException(
          TimeText.hasZeroPart(text)
              ? "it is not a real date; the writer option zeroDateAsNull writes NULL instead"
              : "it is not a real date");
    }
    throw new MisfitException("it is not a date or time of the form 2024-12-31 23:59:59");
  }

  private static Object toKind(Object value, ValueType target, FitPolicy policy)
      throws MisfitException {
    return switch (target.kind()) {
      case DATE -> toDate(wallClock(value, policy), target, policy);
      case TIMESTAMP -> {
        Instant asIfUtc = wallClock(value, policy).toInstant(ZoneOffset.UTC);
        yield LocalDateTime.ofInstant(limit(asIfUtc, target, policy), ZoneOffset.UTC);
      }
      case INSTANT -> limit(instant(value, policy), target, policy);
      default -> {
        if (!(value instanceof Duration time)) {
          throw new MisfitException("it is not a time");
        }
        yield limit(time, target, policy);
      }
    };
  }

  private static LocalDate toDate(LocalDateTime time, ValueType target, FitPolicy policy)
      throws MisfitException {
    if (!time.toLocalTime().equals(LocalTime.MIDNIGHT) && !policy.round()) {
      throw MisfitException.roundable("its time of day would be dropped");
    }
    long day = time.toLocalDate().toEpochDay();
    if (day < target.min() || day > target.max()) {
      throw MisfitException.outOfRange();
    }
    return time.toLocalDate();
  }

  private static LocalDateTime wallClock(Object value, FitPolicy policy) throws MisfitException {
    if (value instanceof LocalDateTime time) {
      return time;
    } else if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    } else if (value instanceof Instant instant) {
      return LocalDateTime.ofInstant(instant, zone(policy));
    }
    throw new MisfitException("it is not a date");
  }

  private static Instant instant(Object value, FitPolicy policy) throws MisfitException {
    if (value instanceof Instant instant) {
      return instant;
    }
    LocalDateTime time = wallClock(value, policy);
    ZoneId zone = zone(policy);
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
    if (offsets.size() != 1) {
      String problem = offsets.isEmpty() ? "never show" : "show twice";
      throw new MisfitException("it is a time that the clocks of " + zone + " " + problem);
    }
    return time.toInstant(offsets.get(0));
  }

  private static ZoneId zone(FitPolicy policy) throws MisfitException {
    ZoneId zone = policy.zone();
    if (zone == null) {
      throw new MisfitException("converting it needs a time zone; set the writer option timeZone");
    }
    return zone;
  }

  private static Instant limit(Instant time, ValueType target, FitPolicy policy)
      throws MisfitException {
    Duration sinceEpoch = Duration.ofSeconds(time.getEpochSecond(), time.getNano());
    return Instant.EPOCH.plus(limit(sinceEpoch, target, policy));
  }

  private static Duration limit(Duration time, ValueType target, FitPolicy policy)
      throws MisfitException {
    long unit = PowersOfTen.of(Math.max(0, NANO_DIGITS - target.scale()));
    long excess = time.toNanosPart() % unit;
    if (excess != 0 && !policy.round()) {
      throw MisfitException.roundable("its fractional seconds would be rounded");
    }
    Duration rounded = time.plusNanos(2 * excess >= unit ? unit - excess : -excess);
    if ((target.min() != Long.MIN_VALUE && rounded.compareTo(Micros.toDuration(target.min())) < 0)
        || (target.max() != Long.MAX_VALUE
            && rounded.compareTo(Micros.toDuration(target.max())) > 0)) {
      throw MisfitException.outOfRange();
    }
    return rounded;
  }
}
