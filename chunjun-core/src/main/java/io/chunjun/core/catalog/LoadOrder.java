package io.chunjun.core.catalog;

import io.chunjun.core.connector.ReadOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The order in which tables with foreign keys can be loaded: parents before their children. */
public final class LoadOrder {
  private final Map<TableName, Set<TableName>> parents = new HashMap<>();
  private final Map<TableName, Set<TableName>> ancestors = new HashMap<>();
  private final Map<TableName, Integer> stages = new HashMap<>();

  public LoadOrder(List<Table> tables) {
    tables.forEach(table -> parents.put(table.name(), new HashSet<>()));
    for (Table table : tables) {
      table.foreignKeys().stream()
          .map(ForeignKey::parent)
          .filter(parents::containsKey)
          .forEach(parentsOf(table.name())::add);
    }
  }

  public ReadOrder of(Table table) {
    return new ReadOrder(stage(table.name()), parentsOf(table.name()).contains(table.name()));
  }

  /** Whether the key is part of a circle, so that no order of tables satisfies it. */
  public boolean isCircular(Table table, ForeignKey key) {
    return isCircular(table.name(), key.parent());
  }

  private boolean isCircular(TableName child, TableName parent) {
    return ancestorsOf(parent).contains(child);
  }

  private int stage(TableName table) {
    Integer known = stages.get(table);
    if (known != null) {
      return known;
    }
    int stage = 0;
    for (TableName parent : parentsOf(table)) {
      if (!isCircular(table, parent)) {
        stage = Math.max(stage, stage(parent) + 1);
      }
    }
    stages.put(table, stage);
    return stage;
  }

  private Set<TableName> ancestorsOf(TableName table) {
    return ancestors.computeIfAbsent(
        table,
        absent -> {
          Set<TableName> found = new HashSet<>();
          Deque<TableName> open = new ArrayDeque<>(List.of(table));
          while (!open.isEmpty()) {
            parentsOf(open.pop()).stream().filter(found::add).forEach(open::push);
          }
          return found;
        });
  }

  private Set<TableName> parentsOf(TableName table) {
    return parents.getOrDefault(table, Set.of());
  }
}
