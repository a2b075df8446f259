package io.chunjun.restore;

import io.chunjun.core.json.Json;
import io.chunjun.core.log.LogJson;
import io.chunjun.core.log.TableEvent;
import java.util.List;
import java.util.Set;

/**
 * Where a job stands in its log. The target has every change up to here.
 *
 * @param doubts tables that the writer has given up
 * @param filled the ids of tables that were empty, and that the writer has written
 * @param events what has happened to the tables here, and is yet to happen in the target
 */
public record LogRecord(
    String position, List<TableEvent> doubts, List<TableEvent> events, Set<String> filled) {
  public static LogRecord at(String position) {
    return new LogRecord(position, List.of(), List.of(), Set.of());
  }

  public boolean hasWork() {
    return !doubts.isEmpty() || !events.isEmpty();
  }

  public LogRecord with(List<TableEvent> remaining) {
    return new LogRecord(position, List.of(), List.copyOf(remaining), filled);
  }

  static LogRecord parse(String text) {
    return Format.open(
        "A log position's ledger entry",
        text,
        json ->
            new LogRecord(
                json.text("position"),
                json.list("doubts", Json.class).stream().map(LogJson::event).toList(),
                json.list("events", Json.class).stream().map(LogJson::event).toList(),
                Set.copyOf(json.list("filled", String.class))));
  }

  String text() {
    return Format.start()
        .with("position", position)
        .with("doubts", doubts.stream().map(LogJson::of).toList())
        .with("events", events.stream().map(LogJson::of).toList())
        .with("filled", List.copyOf(filled))
        .toString();
  }
}
