package io.chunjun.clients.terminal;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Counts, sizes and durations as the terminal shows them. */
public final class Figures {
  private static final int MOST_NAMED = 8;

  private Figures() {}

  /** The start of a list that can be long. */
  public static String firstOf(List<?> items, String separator) {
    String more = items.size() > MOST_NAMED ? " and " + (items.size() - MOST_NAMED) + " more" : "";
    return items.stream().limit(MOST_NAMED).map(String::valueOf).collect(joining(separator)) + more;
  }

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** A count with its noun, such as "1 row" or "2 rows". */
  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String duration(Duration time) {
    if (time.toHours() > 0) {
      return time.toHours() + " h " + time.toMinutesPart() + " min";
    }
    return time.toMinutes() > 0
        ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
        : String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }

  public static String rate(long rows, Duration time) {
    return count(rows * 1000 / Math.max(1, time.toMillis())) + " rows/s";
  }
}
