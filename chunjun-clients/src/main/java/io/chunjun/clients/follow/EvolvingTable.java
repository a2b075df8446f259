package io.chunjun.clients.follow;

import io.chunjun.core.catalog.Alterations;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.FollowedTable.Debt;
import java.util.List;
import java.util.function.BiConsumer;

/** A table in the middle of its {@link Evolution}: its entry and its target, each as it is now. */
record EvolvingTable(Site site, FollowedTable first) {
  void allowNull(String column) {
    leaveKey(column);
    if (!live().column(column).orElseThrow().nullable()) {
      alter((alterations, live) -> alterations.setNullable(live, column));
    }
  }

  /** The source then has another key, which the target gets with its next copy. */
  void leaveKey(String column) {
    Index key = live().primaryKey();
    if (key != null && key.columns().contains(column)) {
      alter((alterations, live) -> alterations.setPrimaryKey(live, List.of()));
    }
  }

  void stale(String cause) {
    new Staleness(site).mark(table(), cause, false);
  }

  void owe(Debt debt) {
    site.book().put(table().owing(List.of(debt)));
  }

  void alter(BiConsumer<Alterations, Table> change) {
    site.targets().alter(table().target(), change);
  }

  Table live() {
    return site.targets().get(table().target());
  }

  FollowedTable table() {
    return site.book().latest(first);
  }
}
