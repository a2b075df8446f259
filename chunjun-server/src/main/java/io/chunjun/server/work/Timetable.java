package io.chunjun.server.work;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionType;
import io.chunjun.server.Refusal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** When a cron expression fires: of five fields, or of six with the seconds first. */
public record Timetable(ExecutionTime times, ZoneId zone) {
  private static final int FIELDS_WITH_SECONDS = 6;

  /** An empty zone is the server's. */
  public static Timetable parse(String expression, String zone) {
    Findings findings = new Findings();
    Optional<ZoneId> named =
        zone.isEmpty()
            ? Optional.of(ZoneId.systemDefault())
            : OptionType.ZONE.parse(zone, "zone", findings);
    findings.refuseIfAny();
    CronType type =
        expression.strip().split("\\s+", -1).length == FIELDS_WITH_SECONDS
            ? CronType.SPRING53
            : CronType.UNIX;
    try {
      Timetable table =
          new Timetable(
              ExecutionTime.forCron(
                  new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type))
                      .parse(expression)
                      .validate()),
              named.orElseThrow());
      if (table.after(Instant.now()).isEmpty()) {
        throw Refusal.bad("schedule: names no time that will come.");
      }
      return table;
    } catch (IllegalArgumentException e) {
      throw Refusal.bad(
          "schedule: "
              + e.getMessage()
              + ". Write minute, hour, day, month and weekday, such as 30 2 * * 1-5.");
    }
  }

  public Optional<Instant> after(Instant time) {
    return times
        .nextExecution(time.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
        .map(ZonedDateTime::toInstant);
  }
}
