package io.chunjun.restore;

import io.chunjun.core.catalog.TableJson;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.json.Json;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a job that follows a log knows beyond its tables and its position.
 *
 * @param log the name under which the source keeps the log
 * @param schema the source's default one
 * @param filter the expressions that chose its tables when it last ran
 * @param outsiders the tables that match and are not followed
 * @param kept the target's tables whose sources are gone
 */
public record FollowRecord(
    String log,
    String schema,
    List<String> filter,
    Map<TableName, Outsider> outsiders,
    Set<String> kept) {

  /** Why a table is not followed. */
  public enum Outsider {

    /** It cannot be, as it is. */
    PASSED_OVER,
    /** The policy for new tables says so. */
    IGNORED
  }

  public List<TableName> tables(Outsider why) {
    return outsiders.keySet().stream().filter(name -> outsiders.get(name) == why).toList();
  }

  /** With no reason, the tables are no outsiders any more. */
  public FollowRecord with(Collection<TableName> tables, @Nullable Outsider why) {
    Map<TableName, Outsider> next = new LinkedHashMap<>(outsiders);
    tables.forEach(table -> next.compute(table, (same, old) -> why));
    return new FollowRecord(log, schema, filter, next, kept);
  }

  public FollowRecord choosing(List<String> expressions) {
    return new FollowRecord(log, schema, expressions, outsiders, kept);
  }

  public FollowRecord keeping(Set<String> tables) {
    return new FollowRecord(log, schema, filter, outsiders, Set.copyOf(tables));
  }

  static FollowRecord parse(String text) {
    return Format.open(
        "A following job's ledger entry",
        text,
        json -> {
          Map<TableName, Outsider> outsiders = new LinkedHashMap<>();
          json.list("outsiders", Json.class)
              .forEach(
                  each -> outsiders.put(TableJson.name(each), Outsider.valueOf(each.text("why"))));
          return new FollowRecord(
              json.text("log"),
              json.text("schema"),
              json.list("filter", String.class),
              outsiders,
              Set.copyOf(json.list("kept", String.class)));
        });
  }

  String text() {
    return Format.start()
        .with("log", log)
        .with("schema", schema)
        .with("filter", filter)
        .with(
            "outsiders",
            outsiders.entrySet().stream()
                .map(each -> TableJson.of(each.getKey()).with("why", each.getValue().name()))
                .toList())
        .with("kept", List.copyOf(new TreeSet<>(kept)))
        .toString();
  }
}
