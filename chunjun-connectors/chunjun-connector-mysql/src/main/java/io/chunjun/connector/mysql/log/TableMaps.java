package io.chunjun.connector.mysql.log;

import io.chunjun.core.catalog.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The table maps by their ids. The same one comes before each statement, and is parsed once. */
final class TableMaps {
  private static final int MOST_KEPT = 4096;

  private final Map<Long, TableMap> byId = new HashMap<>();
  private final Predicate<TableName> wanted;

  TableMaps(Predicate<TableName> wanted) {
    this.wanted = wanted;
  }

  TableMap add(LogEvent event) {
    TableMap map = byId.get(event.tableId());
    if (map == null || !map.isSameAs(event)) {
      map = new TableMap(event, wanted);
      byId.put(event.tableId(), map);
    }
    return map;
  }

  TableMap of(LogEvent rows) {
    TableMap map = byId.get(rows.tableId());
    if (map == null) {
      throw new IllegalArgumentException("rows come without their table");
    }
    return map;
  }

  /** Only between transactions. */
  void trim() {
    if (byId.size() > MOST_KEPT) {
      byId.clear();
    }
  }
}
