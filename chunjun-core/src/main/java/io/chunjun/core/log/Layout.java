package io.chunjun.core.log;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table as it is at some position of its log.
 *
 * @param ids one for each column. A column keeps its id when it is renamed, moved or retyped, and
 *     no other column gets it
 * @param nextId above every id that the table has had
 * @param key the columns by which the log names a row, unique and never NULL; empty if it gives
 *     whole rows instead
 * @param unlogged the ids of computed columns that the log leaves out. Their cells are NULL
 * @param since the log says nothing of use about this table up to this position; empty for no limit
 * @param own whatever else its log must remember
 */
public record Layout(
    Table table,
    List<Integer> ids,
    int nextId,
    List<String> key,
    Set<Integer> unlogged,
    String since,
    String own)
    implements Serializable {

  /** A column keeps the id that its name had before. */
  public static Layout matchedByName(
      Table table, @Nullable Layout previous, List<String> key, String since, String own) {
    int next = previous == null ? 1 : previous.nextId;
    List<Integer> ids = new ArrayList<>();
    for (String name : table.columnNames()) {
      int position = previous == null ? -1 : previous.table.columnNames().indexOf(name);
      ids.add(previous == null || position < 0 ? next++ : previous.ids.get(position));
    }
    return new Layout(table, ids, next, key, Set.of(), since, own);
  }

  public Layout named(TableName other) {
    return new Layout(table.named(other), ids, nextId, key, unlogged, since, own);
  }

  public TableName name() {
    return table.name();
  }

  public List<Column> columns() {
    return table.columns();
  }

  public Optional<Column> column(int id) {
    return Optional.of(ids.indexOf(id)).filter(at -> at >= 0).map(columns()::get);
  }

  public int idOf(String column) {
    return ids.get(table.columnNames().indexOf(column));
  }
}
