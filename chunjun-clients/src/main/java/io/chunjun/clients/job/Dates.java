package io.chunjun.clients.job;

import io.chunjun.core.json.Json;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Addax's built-in date variables, as far as a job uses them and -p does not set them. */
public final class Dates {
  private static final Map<String, String> PATTERNS =
      Map.of(
          "curr_date_short", "uuuuMMdd",
          "curr_date_dash", "uuuu-MM-dd",
          "curr_datetime_short", "uuuuMMddHHmmss",
          "curr_datetime_dash", "uuuu-MM-dd HH:mm:ss",
          "biz_date_short", "uuuuMMdd",
          "biz_date_dash", "uuuu-MM-dd",
          "biz_datetime_short", "uuuuMMddHHmmss",
          "biz_datetime_dash", "uuuu-MM-dd'T'HH:mm:ss",
          "biz_datetime_0_short", "uuuuMMdd'000000'",
          "biz_datetime_0_dash", "uuuu-MM-dd '00:00:00'");

  private final JobText job;
  private final List<String> parameters;
  private final Set<String> names;

  public Dates(JobText job, List<String> parameters) {
    this.job = job;
    this.parameters = parameters;
    Set<String> used = Variables.namesIn(job.text());
    Set<String> given = Parameters.parse(parameters, used::contains).keySet();
    this.names =
        used.stream()
            .filter(name -> PATTERNS.containsKey(name) && !given.contains(name))
            .collect(Collectors.toSet());
  }

  public boolean areUsed() {
    return !names.isEmpty();
  }

  /** The values of -p, and these dates as one more. */
  public List<String> withParameters() {
    Json values = new Json();
    for (String name : names) {
      LocalDateTime time = job.clock().minusDays(name.startsWith("biz_") ? 1 : 0);
      values.with(
          name,
          DateTimeFormatter.ofPattern(PATTERNS.getOrDefault(name, ""), Locale.ROOT).format(time));
    }
    List<String> all = new ArrayList<>(parameters);
    all.add(values.toString());
    return all;
  }
}
