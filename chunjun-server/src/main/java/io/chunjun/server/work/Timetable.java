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
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;

/** When a cron expression fires: of five fields, or of six with the seconds first. */
public record Timetable(ExecutionTime times, ZoneId zone) {
  private static final int FIELDS_WITH_SECONDS = 6;

  /** An empty one is the server's. */
  public static ZoneId zone(String zone) {
    Findings findings = new Findings();
    Optional<ZoneId> named =
        zone.isEmpty()
            ? Optional.of(ZoneId.systemDefault())
            : OptionType.ZONE.parse(zone, "zone", findings);
    findings.refuseIfAny();
    return named.orElseThrow();
  }

  public static Timetable parse(String expression, String zone) {
    CronType type =
        expression.strip().split("\\s+", -1).length == FIELDS_WITH_SECONDS
            ? CronType.SPRING53
            : CronType.UNIX;
    try {
      Timetable table =
          new Timetable(
              ExecutionTime.forCron(
                  new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type))
                      // The library knows Sunday only as the week's last day.
                      .parse(expression.replaceAll("(?i)SUN-", "0-"))
                      .validate()),
              zone(zone));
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

  /** A time that the clocks jump over fires as they do so. */
  public Optional<Instant> after(Instant time) {
    Optional<Instant> next =
        times
            .nextExecution(time.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
            .map(ZonedDateTime::toInstant);
    return Optional.ofNullable(zone.getRules().nextTransition(time))
        .filter(this::hasTimeIn)
        .map(ZoneOffsetTransition::getInstant)
        .filter(jump -> next.filter(jump::isBefore).isPresent())
        .or(() -> next);
  }

  private boolean hasTimeIn(ZoneOffsetTransition jump) {
    return times
        .nextExecution(jump.getDateTimeBefore().minusSeconds(1).atZone(ZoneOffset.UTC))
        .filter(time -> time.toLocalDateTime().isBefore(jump.getDateTimeAfter()))
        .isPresent();
  }
}
