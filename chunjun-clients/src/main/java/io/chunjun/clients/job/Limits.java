package io.chunjun.clients.job;

import com.google.common.math.LongMath;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.JobDialect;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.Options;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Function;

/** Reads a job's error and rate limits, in whichever dialect it has them. */
final class Limits {
  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
  private static final int MEGABYTE = 1 << 20;

  private Limits() {}

  /** As in DataX, record wins over percentage. */
  static ErrorLimit errors(
      Optional<Options> setting, DialectSigns.Verdict tool, Findings findings) {
    Optional<Options> limit = setting.flatMap(s -> s.find(Settings.ERROR_LIMIT));
    if (limit.isEmpty()
        || limit.get().isSet(Settings.ERROR_RECORDS)
        || !limit.get().isSet(Settings.ERROR_PERCENTAGE)) {
      return ErrorLimit.rows(limit.map(l -> l.get(Settings.ERROR_RECORDS)).orElse(0L));
    }
    BigDecimal given = limit.get().get(Settings.ERROR_PERCENTAGE);
    if (given.signum() < 0 || given.compareTo(HUNDRED) > 0) {
      findings.problem(
          limit.get().path(Settings.ERROR_PERCENTAGE),
          "must be a fraction from 0 to 1, or a percentage up to 100.");
    }
    if (tool.doubt().isPresent() && given.signum() > 0 && given.compareTo(BigDecimal.ONE) <= 0) {
      findings.problem(
          limit.get().path(Settings.ERROR_PERCENTAGE),
          "is in percent in ChunJun, and else a fraction. " + tool.doubt().get());
    }
    boolean isChunJun = tool.dialect().equals(Optional.of(JobDialect.CHUNJUN));
    return ErrorLimit.share(
        isChunJun || given.compareTo(BigDecimal.ONE) > 0 ? given.movePointLeft(2) : given);
  }

  /** DataX's limit for each channel counts only where the job has none for all. */
  static RateLimit rate(Options file, Optional<Options> speed, int channels, Findings findings) {
    speed
        .filter(s -> s.isSet(Settings.MEGABYTES) && !s.get(Settings.THROTTLE))
        .ifPresent(
            s -> findings.note(s.path(Settings.MEGABYTES), "has no effect. throttle is not true."));
    Optional<Options> each =
        file.find(Settings.CORE)
            .flatMap(c -> c.find(Settings.TRANSPORT))
            .flatMap(t -> t.find(Settings.ONE_CHANNEL))
            .flatMap(c -> c.find(Settings.CHANNEL_SPEED));
    Function<Option<Long>, Long> limit =
        option ->
            speed
                .map(s -> s.get(option))
                .filter(rate -> rate > 0)
                .orElseGet(
                    () ->
                        each.map(e -> LongMath.saturatedMultiply(e.get(option), channels))
                            .orElse(0L));
    long megabytes =
        speed
            .filter(s -> s.get(Settings.THROTTLE))
            .flatMap(s -> s.find(Settings.MEGABYTES))
            .map(rate -> (long) Math.ceil(rate.doubleValue() * MEGABYTE))
            .orElse(0L);
    return new RateLimit(
        limit.apply(Settings.ROWS), megabytes > 0 ? megabytes : limit.apply(Settings.BYTES));
  }
}
