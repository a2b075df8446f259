package io.chunjun.core.type;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Converts between java.time and the microsecond carriers, with no time zone involved. */
public final class Micros {
  public static final long PER_SECOND = 1_000_000L;
  public static final long PER_DAY = 86_400 * PER_SECOND;
  private static final int NANOS_PER_MICRO = 1_000;

  private Micros() {}

  public static long of(LocalDateTime time) {
    return of(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
  }

  public static long of(Instant instant) {
    return of(instant.getEpochSecond(), instant.getNano());
  }

  public static long of(Duration time) {
    return of(time.getSeconds(), time.getNano());
  }

  public static LocalDateTime toTimestamp(long micros) {
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(micros, PER_SECOND), nanosOf(micros), ZoneOffset.UTC);
  }

  public static Instant toInstant(long micros) {
    return Instant.ofEpochSecond(Math.floorDiv(micros, PER_SECOND), nanosOf(micros));
  }

  public static Duration toDuration(long micros) {
    return Duration.ofSeconds(Math.floorDiv(micros, PER_SECOND), nanosOf(micros));
  }

  /** Whether a long of microseconds holds this time exactly. */
  public static boolean holds(long seconds, int nanos) {
    return nanos % NANOS_PER_MICRO == 0 && Math.abs(seconds) < Long.MAX_VALUE / PER_SECOND;
  }

  private static long of(long seconds, int nanos) {
    return Math.addExact(Math.multiplyExact(seconds, PER_SECOND), nanos / NANOS_PER_MICRO);
  }

  private static int nanosOf(long micros) {
    return (int) Math.floorMod(micros, PER_SECOND) * NANOS_PER_MICRO;
  }
}
