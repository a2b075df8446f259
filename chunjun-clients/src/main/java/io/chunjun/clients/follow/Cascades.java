package io.chunjun.clients.follow;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.follow.Cascade;
import io.chunjun.core.log.Layout;
import io.chunjun.restore.FollowedTable;
import java.util.ArrayList;
import java.util.List;

/** The foreign keys whose actions the source's log leaves out. */
record Cascades(Site site) {
  /** Refuses a key whose parent is not followed, as nothing would tell when it acts. */
  void check(List<Layout> tables) {
    for (Layout table : tables) {
      for (ForeignKey key : of(table)) {
        if (!site.filter().matches(key.parent())
            || site.book().job().outsiders().containsKey(key.parent())) {
          throw new RefusedException(
              String.format(
                  "Foreign key %s changes rows of %s when %s changes, and the log does not show"
                      + " that.\n"
                      + "Follow %3$s too, or pass --ignore-cascades to let such rows differ.",
                  key.name(), table.name(), key.parent()));
        }
      }
    }
  }

  List<ForeignKey> of(Layout table) {
    return site.log().logsCascades()
        ? List.of()
        : table.table().foreignKeys().stream()
            .filter(Cascade::acts)
            .filter(
                key ->
                    !site.request().choices().ignoresCascades()
                        || site.book().table(key.parent()).isPresent())
            .toList();
  }

  /** By the parent's name. */
  ListMultimap<TableName, FollowedTable> children() {
    ListMultimap<TableName, FollowedTable> children = ArrayListMultimap.create();
    site.book()
        .tables()
        .forEach(table -> of(table.layout()).forEach(key -> children.put(key.parent(), table)));
    return children;
  }

  /** A parent that the log has yet to create or rename has nothing to cascade. */
  List<Cascade> among(List<FollowedTable> tables) {
    List<TableName> names = tables.stream().map(FollowedTable::name).toList();
    List<Cascade> cascades = new ArrayList<>();
    for (int child = 0; child < tables.size(); child++) {
      for (ForeignKey key : of(tables.get(child).layout())) {
        int parent = names.indexOf(key.parent());
        if (parent >= 0
            && key.parentColumns().stream()
                .allMatch(
                    column -> tables.get(parent).layout().table().column(column).isPresent())) {
          cascades.add(new Cascade(parent, child, key));
        }
      }
    }
    return cascades;
  }
}
