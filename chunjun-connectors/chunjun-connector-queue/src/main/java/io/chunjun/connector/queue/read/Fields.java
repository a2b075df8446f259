package io.chunjun.connector.queue.read;

import io.chunjun.connector.queue.format.Field;
import io.chunjun.connector.queue.format.Formats;
import io.chunjun.connector.queue.format.TextFormat;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.option.Options;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which columns a JSON job reads from its messages. */
public final class Fields {
  private Fields() {}

  /** {@code target} has no columns if the writer takes any. */
  static List<Field> of(Options options, List<Column> target, @Nullable ZoneId zone) {
    return of(ReadOptions.listed(options), ReadOptions.format(options), target, zone);
  }

  /** The same, for a connector that has its own option for the format. */
  public static List<Field> of(
      List<Options> listed, Formats.Name format, List<Column> target, @Nullable ZoneId zone) {
    if (listed.isEmpty()
        && Set.of(Formats.Name.TEXT, Formats.Name.RAW, Formats.Name.PLAIN).contains(format)) {
      boolean isBinary = target.size() == 1 && target.get(0).type().kind() == Kind.BYTES;
      return List.of(
          Field.open(
              Column.of(TextFormat.COLUMN, ValueType.of(isBinary ? Kind.BYTES : Kind.TEXT))));
    } else if (listed.isEmpty()) {
      return target.stream().map(column -> like(column.name(), column, null, zone)).toList();
    }
    List<Field> fields = new ArrayList<>();
    for (Options entry : listed) {
      String name = entry.get(ReadOptions.NAME);
      String pattern = entry.find(ReadOptions.PATTERN).orElse(null);
      Column into =
          listed.size() == target.size()
              ? target.get(fields.size())
              : Column.of(name, ValueType.ANY);
      fields.add(
          entry
              .find(ReadOptions.TYPE)
              .map(type -> declared(name, type, pattern, zone))
              .orElseGet(() -> like(name, into, pattern, zone)));
    }
    return fields;
  }

  private static Field declared(
      String name, String type, @Nullable String pattern, @Nullable ZoneId zone) {
    RawType raw = MessageTypes.parse(type);
    return new Field(
        Column.of(name, raw, new MessageTypes().toValueType(raw)).shownIn(zone),
        true,
        FitPolicy.exactIn(zone),
        pattern,
        null);
  }

  /** The target's carrier is the quickest. Whether a value fits is still the writer's to say. */
  public static Field like(
      String name, Column target, @Nullable String pattern, @Nullable ZoneId zone) {
    ValueType own = target.type();
    ValueType carrier =
        switch (own.kind()) {
          case DECIMAL -> ValueType.decimal(own.size(), own.scale());
          case BOOLEAN, INTEGER, DOUBLE, DATE, TIMESTAMP, INSTANT, BYTES ->
              ValueType.of(own.kind());
          default -> ValueType.of(Kind.TEXT);
        };
    boolean takesAny =
        own.has(Trait.UNTYPED)
            || (own.has(Trait.DYNAMIC)
                && own.kind() == Kind.TEXT
                && target.raw().engine().isEmpty());
    return new Field(
        Column.of(name, takesAny ? ValueType.ANY : carrier).shownIn(zone),
        false,
        FitPolicy.EXACT,
        pattern,
        null);
  }
}
