package io.chunjun.core.log;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.catalog.TableJson;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.json.Json;
import io.chunjun.core.row.TaggedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The stored form of layouts and table events. Parsing throws IllegalArgumentException. */
public final class LogJson {
  private LogJson() {}

  public static Json of(Layout layout) {
    return new Json()
        .with("table", TableJson.of(layout.table()))
        .with("ids", layout.ids())
        .with("nextId", layout.nextId())
        .with("key", layout.key())
        .with("unlogged", List.copyOf(new TreeSet<>(layout.unlogged())))
        .with("since", layout.since())
        .with("own", layout.own());
  }

  public static Layout layout(Json json) {
    return new Layout(
        TableJson.table(json.object("table")),
        numbers(json, "ids"),
        (int) json.number("nextId"),
        json.list("key", String.class),
        Set.copyOf(numbers(json, "unlogged")),
        json.text("since"),
        json.text("own"));
  }

  public static Json of(TableEvent event) {
    Json json = new Json().with("name", TableJson.of(event.name()));
    if (event instanceof TableEvent.Created created) {
      return json.with("event", "created").with("layout", of(created.layout()));
    } else if (event instanceof TableEvent.Altered altered) {
      List<Json> fills = new ArrayList<>();
      altered
          .fills()
          .forEach(
              (id, value) ->
                  fills.add(new Json().with("id", id).with("value", TaggedValue.of(value))));
      return json.with("event", "altered")
          .with("layout", of(altered.layout()))
          .with("fills", fills);
    } else if (event instanceof TableEvent.Unclear unclear) {
      return json.with("event", "unclear").with("cause", unclear.cause());
    }
    return json.with("event", event instanceof TableEvent.Dropped ? "dropped" : "truncated");
  }

  public static TableEvent event(Json json) {
    TableName name = TableJson.name(json.object("name"));
    return switch (json.text("event")) {
      case "created" -> new TableEvent.Created(layout(json.object("layout")));
      case "altered" -> new TableEvent.Altered(name, layout(json.object("layout")), fills(json));
      case "truncated" -> new TableEvent.Truncated(name);
      case "dropped" -> new TableEvent.Dropped(name);
      case "unclear" -> new TableEvent.Unclear(name, json.text("cause"));
      default -> throw new IllegalArgumentException("unknown kind of event");
    };
  }

  private static Map<Integer, Object> fills(Json json) {
    Map<Integer, Object> fills = new HashMap<>();
    for (Json fill : json.list("fills", Json.class)) {
      fills.put((int) fill.number("id"), requireNonNull(TaggedValue.parse(fill.text("value"))));
    }
    return fills;
  }

  private static List<Integer> numbers(Json json, String name) {
    return json.list(name, Object.class).stream().map(item -> Integer.valueOf("" + item)).toList();
  }
}
