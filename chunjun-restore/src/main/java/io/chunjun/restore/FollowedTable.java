package io.chunjun.restore;

import io.chunjun.core.catalog.TableName;
import io.chunjun.core.json.Json;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogJson;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One table of a job that follows a log, as the ledger has it.
 *
 * @param id stays the same when the table is renamed
 * @param columns the target's name for each column that it gets, by the column's id
 * @param shared whether the target may have rows that are not this job's to delete
 */
public record FollowedTable(
    String id,
    Layout layout,
    String target,
    Map<Integer, String> columns,
    boolean shared,
    Set<Debt> debts,
    Standing standing) {

  /**
   * What the target is yet to get.
   *
   * @param subject a name in the target, a column's id, or nothing
   */
  public record Debt(Owed owed, String subject) {
    public static final Debt TABLE = new Debt(Owed.TABLE, "");
    public static final Debt KEY = new Debt(Owed.KEY, "");

    public static Debt of(Owed owed, int column) {
      return new Debt(owed, Integer.toString(column));
    }
  }

  /** The kinds of debt. */
  public enum Owed {
    /** The table, or those of its columns that it lacks. */
    TABLE,
    INDEX,
    NOT_NULL,
    /** A type that the column can take only while the table is empty. */
    TYPE,
    KEY,
    /**
     * A copy, should the source add this column again: it was dropped, but other shards write it.
     */
    LEFT_OVER,
    /** The removal of a table that has served for a copy. */
    STAGE
  }

  public TableName name() {
    return layout.name();
  }

  public boolean owes(Owed owed) {
    return debts.stream().anyMatch(debt -> debt.owed == owed);
  }

  public FollowedTable with(Layout next) {
    return new FollowedTable(id, next, target, columns, shared, debts, standing);
  }

  public FollowedTable with(Standing next) {
    return new FollowedTable(id, layout, target, columns, shared, debts, next);
  }

  public FollowedTable into(String table) {
    return new FollowedTable(id, layout, table, columns, shared, debts, standing);
  }

  /** With no name, the target no longer gets the column. */
  public FollowedTable mapping(int column, @Nullable String name) {
    Map<Integer, String> next = new HashMap<>(columns);
    next.compute(column, (same, old) -> name);
    return new FollowedTable(id, layout, target, next, shared, debts, standing);
  }

  public FollowedTable sharing() {
    return new FollowedTable(id, layout, target, columns, true, debts, standing);
  }

  public FollowedTable owning() {
    return new FollowedTable(id, layout, target, columns, false, debts, standing);
  }

  public FollowedTable owing(Collection<Debt> more) {
    Set<Debt> next = new LinkedHashSet<>(debts);
    next.addAll(more);
    return new FollowedTable(id, layout, target, columns, shared, next, standing);
  }

  public FollowedTable paying(Predicate<Debt> paid) {
    Set<Debt> next = new LinkedHashSet<>(debts);
    next.removeIf(paid);
    return new FollowedTable(id, layout, target, columns, shared, next, standing);
  }

  static FollowedTable parse(String text) {
    return Format.open(
        "A followed table's ledger entry",
        text,
        json ->
            new FollowedTable(
                json.text("id"),
                LogJson.layout(json.object("layout")),
                json.text("target"),
                json.list("columns", Json.class).stream()
                    .collect(
                        Collectors.toMap(
                            each -> (int) each.number("id"), each -> each.text("name"))),
                json.flag("shared"),
                json.list("debts", Json.class).stream()
                    .map(each -> new Debt(Owed.valueOf(each.text("owed")), each.text("subject")))
                    .collect(Collectors.toCollection(LinkedHashSet::new)),
                Standing.parse(json.object("standing"))));
  }

  String text() {
    return Format.start()
        .with("id", id)
        .with("target", target)
        .with("standing", standing.json())
        .with("shared", shared)
        .with(
            "columns",
            new TreeMap<>(columns)
                .entrySet().stream()
                    .map(each -> new Json().with("id", each.getKey()).with("name", each.getValue()))
                    .toList())
        .with(
            "debts",
            debts.stream()
                .map(
                    each -> new Json().with("owed", each.owed.name()).with("subject", each.subject))
                .toList())
        .with("layout", LogJson.of(layout))
        .toString();
  }
}
