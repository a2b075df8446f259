package io.chunjun.connector.queue.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How one kind of change JSON wraps its rows. */
interface Envelope extends Serializable {
  /**
   * One change that a message tells.
   *
   * @param before null if the message lacks it
   */
  record Told(
      String schema,
      String table,
      RowChange.Type type,
      @Nullable Map<String, @Nullable Object> before,
      @Nullable Map<String, @Nullable Object> after) {}

  /** None for a message that is not about rows. */
  List<Told> open(Map<String, @Nullable Object> message) throws UndecodableException;

  /** Writes the members of the change's message. */
  void write(RowChange change, JsonGenerator json) throws IOException, UndecodableException;

  /** Whether its senders pass on an update of which the log has only the changed columns. */
  default boolean allowsPartialUpdates() {
    return false;
  }

  /** The value that a member stands for in this field. */
  default Object read(Object value, Field field) throws UndecodableException {
    return value;
  }

  static String text(Map<String, @Nullable Object> object, String name) {
    return Objects.toString(object.get(name), "");
  }

  static @Nullable Map<String, @Nullable Object> image(@Nullable Object value)
      throws UndecodableException {
    return value == null ? null : Tree.object(value, "its row");
  }

  static @Nullable Map<String, @Nullable Object> image(byte @Nullable [] json)
      throws UndecodableException {
    return json == null ? null : image(Tree.parse(json));
  }

  /** An update's old row from its new one and the old values of what has changed. */
  static @Nullable Map<String, @Nullable Object> restored(
      @Nullable Map<String, @Nullable Object> after, @Nullable Object changed)
      throws UndecodableException {
    if (after == null || changed == null) {
      return null;
    }
    Map<String, @Nullable Object> before = new LinkedHashMap<>(after);
    before.putAll(Tree.object(changed, "its old row"));
    return before;
  }

  /** The reverse of {@link #restored}; null unless the whole old row is known. */
  static @Nullable Map<String, @Nullable Object> changed(
      @Nullable Map<String, @Nullable Object> before,
      @Nullable Map<String, @Nullable Object> after) {
    if (before == null || after == null || before.size() < after.size()) {
      return null;
    }
    Map<String, @Nullable Object> changed = new LinkedHashMap<>(before);
    changed.entrySet().removeIf(old -> Objects.equals(old.getValue(), after.get(old.getKey())));
    return changed;
  }

  static void writeRaw(String name, byte @Nullable [] object, JsonGenerator json)
      throws IOException {
    json.writeFieldName(name);
    json.writeRawValue(object == null ? "null" : new String(object, UTF_8));
  }

  static UndecodableException unknown(String member, String value) {
    return new UndecodableException(
        value.isEmpty()
            ? "it lacks the member " + member + ", so it may be of another format"
            : "its " + member + " is the unknown " + value);
  }
}
