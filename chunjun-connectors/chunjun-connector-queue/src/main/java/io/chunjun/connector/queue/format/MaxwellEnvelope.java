package io.chunjun.connector.queue.format;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Maxwell's messages: the row in data, and in old the earlier values of what has changed. */
record MaxwellEnvelope() implements Envelope {
  private static final Pattern NOT_ABOUT_ROWS =
      Pattern.compile("bootstrap-(start|complete)|(database|table)-(create|alter|drop)|heartbeat");

  @Override
  public List<Told> open(Map<String, @Nullable Object> message) throws UndecodableException {
    String name = Envelope.text(message, "type");
    if (NOT_ABOUT_ROWS.matcher(name).matches()) {
      return List.of();
    }
    RowChange.Type type =
        switch (name) {
          case "insert", "bootstrap-insert" -> RowChange.Type.INSERT;
          case "update" -> RowChange.Type.UPDATE;
          case "delete" -> RowChange.Type.DELETE;
          case "truncate" -> RowChange.Type.TRUNCATE;
          default -> throw Envelope.unknown("type", name);
        };
    Map<String, @Nullable Object> data = Envelope.image(message.get("data"));
    return List.of(
        new Told(
            Envelope.text(message, "database"),
            Envelope.text(message, "table"),
            type,
            type == RowChange.Type.DELETE ? data : Envelope.restored(data, message.get("old")),
            type == RowChange.Type.DELETE ? null : data));
  }

  @Override
  public boolean allowsPartialUpdates() {
    return true;
  }

  @Override
  public void write(RowChange change, JsonGenerator json) throws IOException, UndecodableException {
    json.writeStringField("database", change.schema());
    json.writeStringField("table", change.table());
    json.writeStringField("type", change.type().name().toLowerCase(Locale.ROOT));
    json.writeNumberField("ts", change.time().getEpochSecond());
    Map<String, @Nullable Object> key = Envelope.image(change.key());
    if (key != null) {
      json.writeFieldName("primary_key_columns");
      Tree.write(List.copyOf(key.keySet()), json);
    }
    Envelope.writeRaw("data", change.after() == null ? change.before() : change.after(), json);
    Map<String, @Nullable Object> old =
        change.type() == RowChange.Type.UPDATE
            ? Envelope.changed(Envelope.image(change.before()), Envelope.image(change.after()))
            : null;
    if (old != null) {
      json.writeFieldName("old");
      Tree.write(old, json);
    }
  }
}
