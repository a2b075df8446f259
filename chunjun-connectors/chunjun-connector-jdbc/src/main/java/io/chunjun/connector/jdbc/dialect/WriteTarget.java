package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.WriteMode;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table as one job writes it.
 *
 * @param columns those written, in the order of a fitted batch
 * @param key the written columns that identify a row; empty if there are none
 * @param keepOnNull whether an upsert leaves the old value where the new one is NULL
 * @param bulk false if the job asks for INSERT statements instead of the bulk path
 * @param rounds whether the job allows values to be rounded
 */
public record WriteTarget(
    Table table,
    List<Column> columns,
    List<Column> key,
    WriteMode mode,
    boolean keepOnNull,
    boolean bulk,
    boolean rounds)
    implements Serializable {

  public List<String> columnNames() {
    return columns.stream().map(Column::name).toList();
  }

  public List<String> keyNames() {
    return key.stream().map(Column::name).toList();
  }

  /** The written columns outside the key. */
  public List<Column> values() {
    return columns.stream().filter(column -> !key.contains(column)).toList();
  }

  /** The columns that REPLACE returns to their defaults. A row keeps its number. */
  public List<Column> reset() {
    return table.columns().stream()
        .filter(column -> mode == WriteMode.REPLACE && !columns.contains(column))
        .filter(column -> !column.isGenerated() && column.details().nextNumber() == null)
        .toList();
  }

  /** The columns that change in a row that exists. */
  public List<Column> updated() {
    return Stream.concat(values().stream(), reset().stream()).toList();
  }

  /** Whether a unique index stands on exactly the key's columns. */
  public boolean keyIsUnique() {
    return table.keys().stream()
        .anyMatch(index -> Set.copyOf(index.columns()).equals(Set.copyOf(keyNames())));
  }

  /**
   * Whether a row that a statement does not store was skipped, by the mode or by a trigger. Not so
   * behind a view, nor where an existing row has nothing to update.
   */
  public boolean skipsUnstored() {
    return mode == WriteMode.IGNORE
        || (!table.view() && (mode == WriteMode.INSERT || !updated().isEmpty()));
  }
}
