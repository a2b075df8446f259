package io.chunjun.connector.queue.format;

import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.type.Kind;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Dates and times as counts of a unit, since 1970 or since midnight. */
public final class Epochs {
  private Epochs() {}

  public static Object boxed(long count, Kind kind, ChronoUnit unit) throws UndecodableException {
    try {
      Duration time = Duration.of(count, unit);
      return switch (kind) {
        case DATE -> LocalDate.ofEpochDay(count);
        case TIME -> time;
        case TIMESTAMP -> LocalDateTime.ofInstant(Instant.EPOCH.plus(time), ZoneOffset.UTC);
        default -> Instant.EPOCH.plus(time);
      };
    } catch (ArithmeticException | DateTimeException e) {
      throw new UndecodableException("a time in it is out of range");
    }
  }

  /** The value must be a whole number of the unit. */
  static long count(Object boxed, ChronoUnit unit) throws MisfitException {
    if (boxed instanceof LocalDate date) {
      return date.toEpochDay();
    }
    Object instant = boxed instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : boxed;
    Duration time =
        instant instanceof Instant at
            ? Duration.ofSeconds(at.getEpochSecond(), at.getNano())
            : (Duration) instant;
    try {
      return time.dividedBy(unit.getDuration());
    } catch (ArithmeticException e) {
      throw new MisfitException("it is out of range");
    }
  }
}
