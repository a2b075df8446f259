package io.chunjun.core.catalog;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import io.chunjun.core.connector.ReadOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The order in which tables with foreign keys can be loaded: parents before their children. */
public final class LoadOrder {
  /** Edges go from a child to its parents. */
  private final MutableGraph<TableName> references =
      GraphBuilder.directed().allowsSelfLoops(true).build();

  private final Map<TableName, Integer> stages = new HashMap<>();

  public LoadOrder(List<Table> tables) {
    tables.forEach(table -> references.addNode(table.name()));
    for (Table table : tables) {
      table.foreignKeys().stream()
          .map(ForeignKey::parent)
          .filter(references.nodes()::contains)
          .forEach(parent -> references.putEdge(table.name(), parent));
    }
  }

  public ReadOrder of(Table table) {
    TableName name = table.name();
    return references.nodes().contains(name)
        ? new ReadOrder(stage(name), references.hasEdgeConnecting(name, name), false)
        : ReadOrder.ANY;
  }

  /** Whether the key is part of a circle, so that no order of tables satisfies it. */
  public boolean isCircular(Table table, ForeignKey key) {
    return references.nodes().contains(key.parent()) && isCircular(table.name(), key.parent());
  }

  private boolean isCircular(TableName child, TableName parent) {
    return Graphs.reachableNodes(references, parent).contains(child);
  }

  private int stage(TableName table) {
    Integer known = stages.get(table);
    if (known != null) {
      return known;
    }
    int stage = 0;
    for (TableName parent : references.successors(table)) {
      if (!isCircular(table, parent)) {
        stage = Math.max(stage, stage(parent) + 1);
      }
    }
    stages.put(table, stage);
    return stage;
  }
}
