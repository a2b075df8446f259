package io.chunjun.clients.run;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import java.util.List;
import java.util.Map;

/** Tables in a user's database that get what a run has to say. */
final class OwnTables {
  private OwnTables() {}

  /** The table as it is, once a missing one has been created with these columns. */
  static Table prepared(Catalog catalog, String name, List<Column> columns) {
    if (catalog.describe(name).isEmpty()) {
      Table model =
          new Table(
              TableName.of(name),
              "",
              false,
              columns,
              null,
              List.of(),
              List.of(),
              List.of(),
              null,
              0,
              0);
      catalog.create(List.of(new NewTable(model, Map.of())));
    }
    return catalog.describe(name).orElseThrow();
  }
}
