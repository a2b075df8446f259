package io.chunjun.connector.documents.write;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.TimePattern;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spells dates and timestamps as a job has asked. One thread uses it. */
public final class Times {
  private final Style style;
  private final @Nullable TimePattern pattern;

  /**
   * With neither a pattern nor milliseconds, they stay as they are.
   *
   * @param zone null unless the job names one
   */
  public record Style(@Nullable String pattern, boolean inMillis, @Nullable ZoneId zone)
      implements Serializable {
    /** Refuses a column that needs a zone, and has values that milliseconds would cut rejected. */
    public Optional<Column> narrowed(Column column) {
      Kind kind = column.type().kind();
      boolean needsZone =
          inMillis
              ? kind == Kind.DATE || kind == Kind.TIMESTAMP
              : pattern != null && kind == Kind.INSTANT;
      if (needsZone && zone == null) {
        throw new RefusedException(
            "Column "
                + column.name()
                + " is written "
                + (inMillis ? "as milliseconds since 1970" : "by dateFormat")
                + ", which needs a zone. Set the writer option timeZone.");
      }
      return inMillis && (kind == Kind.TIMESTAMP || kind == Kind.INSTANT)
          ? Optional.of(
              Column.of(
                  column.name(), ValueType.of(kind).scaled(Math.min(3, column.type().scale()))))
          : Optional.empty();
    }
  }

  public Times(Style style) {
    this.style = style;
    this.pattern =
        style.pattern == null
            ? null
            : new TimePattern(style.pattern, style.zone == null ? ZoneOffset.UTC : style.zone);
  }

  public Write spelt(Write write) throws RowsRefusedException {
    if (pattern == null && !style.inMillis) {
      return write;
    }
    List<@Nullable Object> values = new ArrayList<>(write.values());
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value instanceof LocalDate
          || value instanceof LocalDateTime
          || value instanceof Instant) {
        values.set(
            i,
            pattern == null
                ? Long.toString(millis(write, i, value))
                : pattern.show(value).orElseThrow());
      }
    }
    return new Write(write.action(), write.form(), values);
  }

  private long millis(Write write, int position, Object time) throws RowsRefusedException {
    ZoneId zone = style.zone;
    Instant instant;
    if (time instanceof Instant given) {
      instant = given;
    } else if (zone == null) {
      throw write.refusal(position, "milliseconds since 1970 need the writer option timeZone");
    } else if (time instanceof LocalDate day) {
      instant = day.atStartOfDay(zone).toInstant();
    } else if (zone.getRules().getValidOffsets((LocalDateTime) time).isEmpty()) {
      throw write.refusal(position, "the clocks of " + zone + " skip that time");
    } else {
      instant = ((LocalDateTime) time).atZone(zone).toInstant();
    }
    if (!instant.truncatedTo(ChronoUnit.MILLIS).equals(instant)) {
      throw write.refusal(position, "it is finer than milliseconds");
    }
    return instant.toEpochMilli();
  }
}
