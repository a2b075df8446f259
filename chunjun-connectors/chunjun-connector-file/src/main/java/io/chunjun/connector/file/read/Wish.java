package io.chunjun.connector.file.read;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.queue.format.Field;
import io.chunjun.connector.queue.read.Fields;
import io.chunjun.connector.queue.read.MessageTypes;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.option.Options;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A column that a job asks for.
 *
 * @param index the field's position; -1 if its name says
 * @param field how untyped values are read; null for as the file gives them
 */
record Wish(
    String name, int index, @Nullable String constant, boolean isPartition, @Nullable Field field) {
  static Wish named(Field field) {
    return new Wish(field.name(), -1, null, false, field);
  }

  /** One of a job's list. {@code target} is the writer's column for it, if that has any. */
  static Wish listed(Options entry, int place, @Nullable Column target, @Nullable ZoneId zone) {
    String index = entry.find(ReaderOptions.INDEX).orElse("-1").strip();
    boolean isPath = index.startsWith("$");
    String name = isPath ? index : entry.find(ReaderOptions.NAME).orElse("column" + (place + 1));
    return new Wish(
        name,
        isPath ? -1 : Integer.parseInt(index),
        // ChunJun takes a blank value for none.
        entry
            .find(ReaderOptions.VALUE)
            .filter(
                value ->
                    !value.isEmpty()
                        || !(entry.isSet(ReaderOptions.NAME) || entry.isSet(ReaderOptions.INDEX)))
            .orElse(null),
        entry.get(ReaderOptions.IN_PATH),
        field(name, entry, target, zone));
  }

  /** The target's own carrier is the quickest, and a number must be known as one. */
  static Field like(String name, Column target, @Nullable String pattern, @Nullable ZoneId zone) {
    Field field = Fields.like(name, target, pattern, zone);
    Kind kind = target.type().kind();
    return kind == Kind.FLOAT || (kind == Kind.TIME && pattern != null)
        ? new Field(Column.of(name, ValueType.of(kind)), false, FitPolicy.EXACT, pattern, null)
        : field;
  }

  private static @Nullable Field field(
      String name, Options entry, @Nullable Column target, @Nullable ZoneId zone) {
    String pattern = entry.find(ReaderOptions.PATTERN).orElse(null);
    RawType raw = entry.find(ReaderOptions.TYPE).map(MessageTypes::parse).orElse(null);
    if (raw == null) {
      return target == null && pattern == null
          ? null
          : like(
              name,
              requireNonNullElse(target, Column.of(name, ValueType.of(Kind.TIMESTAMP))),
              pattern,
              zone);
    }
    ValueType type = new MessageTypes().toValueType(raw);
    // DataX has one type for all fractions, and one for all times. Neither may cost a digit.
    boolean isNumber = raw.name().equals("double");
    boolean isTime = raw.name().equals("date");
    boolean suitsTarget =
        target != null
            && (isNumber
                ? target.type().kind().isNumber()
                : isTime && target.type().kind().isTemporal());
    if (target != null && suitsTarget && !target.type().has(Trait.DYNAMIC)) {
      return like(name, target, pattern, zone);
    } else if (isNumber) {
      type = ValueType.of(Kind.DECIMAL).with(Trait.NON_FINITE);
    } else if (target != null && suitsTarget) {
      type = ValueType.of(target.type().kind()).with(Trait.ZERO_DATES);
    } else if (isTime
        && (pattern == null ? !entry.isSet(ReaderOptions.NAME) : pattern.matches(".*[HhKk].*"))) {
      type = ValueType.of(Kind.TIMESTAMP).with(Trait.ZERO_DATES);
    }
    return new Field(
        Column.of(name, raw, type).shownIn(zone), true, FitPolicy.exactIn(zone), pattern, null);
  }
}
