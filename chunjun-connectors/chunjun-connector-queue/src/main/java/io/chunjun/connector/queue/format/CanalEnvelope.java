package io.chunjun.connector.queue.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import io.chunjun.core.type.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Canal's flat messages: several rows, whose values are all strings, with a character for each
 * byte.
 */
record CanalEnvelope() implements Envelope {
  private static final String IS_DDL = "isDdl";

  /**
   * A string of Canal's own. Flink's form of the format has no isDdl, and spells bytes in Base64.
   */
  private record Flat(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  @Override
  public List<Told> open(Map<String, @Nullable Object> message) throws UndecodableException {
    String schema = Envelope.text(message, "database");
    String table = Envelope.text(message, "table");
    String name = Envelope.text(message, "type");
    if (name.equals("TRUNCATE")) {
      return List.of(new Told(schema, table, RowChange.Type.TRUNCATE, null, null));
    } else if (Boolean.TRUE.equals(message.get(IS_DDL))
        || Set.of("CREATE", "QUERY", "TIDB_WATERMARK").contains(name)) {
      return List.of();
    }
    RowChange.Type type =
        switch (name) {
          case "INSERT", "INIT" -> RowChange.Type.INSERT;
          case "UPDATE" -> RowChange.Type.UPDATE;
          case "DELETE" -> RowChange.Type.DELETE;
          default -> throw Envelope.unknown("type", name);
        };
    List<?> old = message.get("old") instanceof List<?> given ? given : List.of();
    if (!(message.get("data") instanceof List<?> rows)
        || (!old.isEmpty() && old.size() != rows.size())) {
      throw new UndecodableException("its data is no list of rows, or old has not one for each");
    }
    List<Told> changes = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Map<String, @Nullable Object> data = Envelope.image(rows.get(i));
      Map<String, @Nullable Object> before =
          type == RowChange.Type.DELETE
              ? data
              : Envelope.restored(data, old.isEmpty() ? null : old.get(i));
      if (message.containsKey(IS_DDL)) {
        Stream.of(data, before)
            .filter(Objects::nonNull)
            .forEach(
                image ->
                    image.replaceAll(
                        (field, value) -> value instanceof String text ? new Flat(text) : value));
      }
      changes.add(
          new Told(schema, table, type, before, type == RowChange.Type.DELETE ? null : data));
    }
    return changes;
  }

  @Override
  public Object read(Object value, Field field) throws UndecodableException {
    if (!(value instanceof Flat flat)) {
      return value;
    } else if (field.column().type().kind() != Kind.BYTES) {
      return flat.text;
    } else if (!ISO_8859_1.newEncoder().canEncode(flat.text)) {
      throw new UndecodableException(
          "its field " + field.name() + " has text, and the column takes bytes");
    }
    return flat.text.getBytes(ISO_8859_1);
  }

  @Override
  public boolean allowsPartialUpdates() {
    return true;
  }

  @Override
  public void write(RowChange change, JsonGenerator json) throws IOException, UndecodableException {
    Map<String, @Nullable Object> key = Envelope.image(change.key());
    Map<String, @Nullable Object> before = flat(change.before(), change.binary());
    Map<String, @Nullable Object> after = flat(change.after(), change.binary());
    Map<String, @Nullable Object> data = after == null ? before : after;
    Map<String, @Nullable Object> old = Envelope.changed(before, after);
    json.writeStringField("database", change.schema());
    json.writeStringField("table", change.table());
    json.writeStringField("type", change.type().name());
    json.writeBooleanField(IS_DDL, change.type() == RowChange.Type.TRUNCATE);
    json.writeNumberField("es", change.time().toEpochMilli());
    json.writeNumberField("ts", System.currentTimeMillis());
    json.writeFieldName("pkNames");
    Tree.write(key == null ? null : List.copyOf(key.keySet()), json);
    json.writeFieldName("data");
    Tree.write(data == null ? null : List.of(data), json);
    json.writeFieldName("old");
    Tree.write(old == null ? null : List.of(old), json);
  }

  private static @Nullable Map<String, @Nullable Object> flat(
      byte @Nullable [] json, Set<String> binary) throws UndecodableException {
    Map<String, @Nullable Object> image = Envelope.image(json);
    if (image != null) {
      image.replaceAll(
          (name, value) -> {
            if (value instanceof String text) {
              return binary.contains(name)
                  ? new String(Base64.getDecoder().decode(text), ISO_8859_1)
                  : text;
            }
            return value == null ? null : Tree.text(value);
          });
    }
    return image;
  }
}
