package io.chunjun.core.fit;

import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The changes to values that a job has asked for. By default there are none.
 *
 * @param zone the zone that relates instants to wall-clock times, if the job names one
 */
public record FitPolicy(
    boolean round,
    boolean zeroDateAsNull,
    boolean stripNul,
    boolean emptyAsNull,
    @Nullable ZoneId zone)
    implements Serializable {

  public static final FitPolicy EXACT = exactIn(null);

  public static final Option<Boolean> ROUND =
      flag("round", "Round digits and fractional seconds that the target has no room for.");
  public static final Option<Boolean> ZERO_DATE_AS_NULL =
      flag(
          "zeroDateAsNull",
          "Write NULL for a date such as 0000-00-00 that the target cannot hold.");
  public static final Option<Boolean> STRIP_NUL =
      flag("stripNul", "Remove U+0000 from text where the target cannot hold it.");
  public static final Option<Boolean> EMPTY_AS_NULL =
      flag("emptyAsNull", "Write NULL for empty text that goes into a number column.");
  public static final Option<ZoneId> TIME_ZONE =
      Option.of(
          "timeZone",
          OptionType.ZONE,
          "The zone for converting between instants and wall-clock times. By default it is that"
              + " of the database that has the instant.");

  /** The options that every writer into typed columns has. */
  public static final OptionSet OPTIONS =
      OptionSet.of(ROUND, ZERO_DATE_AS_NULL, STRIP_NUL, EMPTY_AS_NULL, TIME_ZONE);

  public static FitPolicy exactIn(@Nullable ZoneId zone) {
    return new FitPolicy(false, false, false, false, zone);
  }

  /** Reads the writer's options; the job's zone applies if they name none. */
  public static FitPolicy from(Options options, @Nullable ZoneId jobZone) {
    return new FitPolicy(
        options.get(ROUND),
        options.get(ZERO_DATE_AS_NULL),
        options.get(STRIP_NUL),
        options.get(EMPTY_AS_NULL),
        options.find(TIME_ZONE).orElse(jobZone));
  }

  FitPolicy orZone(@Nullable ZoneId fallback) {
    return new FitPolicy(
        round, zeroDateAsNull, stripNul, emptyAsNull, zone == null ? fallback : zone);
  }

  private static Option<Boolean> flag(String key, String help) {
    return Option.of(key, OptionType.BOOLEAN, help).withDefault(false);
  }
}
