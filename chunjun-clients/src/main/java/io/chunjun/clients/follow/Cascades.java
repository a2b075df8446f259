package io.chunjun.clients.follow;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.follow.Cascade;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogReaders;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.Standing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The foreign keys whose actions the source's log leaves out. */
record Cascades(Site site) {
  /** Refuses a key whose parent is not followed, as nothing would tell when it acts. */
  void check(List<Layout> tables) {
    for (Layout table : tables) {
      Optional<ForeignKey> blind = blindKey(table);
      if (blind.isPresent()) {
        throw new RefusedException(blindness(blind.get(), table.name()));
      }
    }
  }

  /**
   * A cascade finds rows by their parent's key, which is unique only within the parent's target.
   */
  void checkShards() {
    Map<List<Object>, FollowedTable> parents = new HashMap<>();
    for (FollowedTable child : site.book().tables()) {
      for (ForeignKey key : of(child.layout())) {
        FollowedTable parent = site.book().table(key.parent()).orElse(null);
        FollowedTable other =
            parent == null
                ? null
                : parents.putIfAbsent(List.of(child.target(), key.columns()), parent);
        if (parent != null
            && other != null
            && !other.target().equals(parent.target())
            && !site.siblings(child).isEmpty()) {
          throw new RefusedException(
              String.format(
                  "The shards of %s have the cascading parents %s and %s, which the log does not"
                      + " tell apart there.\n"
                      + "Map the parents to one table too.",
                  child.target(), other.name(), parent.name()));
        }
      }
    }
  }

  /**
   * The followed tables that would miss cascades, each with its parent: the log says nothing of
   * that until a later position, or a tool has pointed the key elsewhere for a while.
   */
  Map<FollowedTable, TableName> unseen() {
    LogReaders log = site.log().readers();
    Map<FollowedTable, TableName> unseen = new LinkedHashMap<>();
    for (FollowedTable child : site.book().tables()) {
      if (!(child.standing() instanceof Standing.Following)) {
        continue;
      }
      Optional<ForeignKey> blind = blindKey(child.layout());
      if (blind.isPresent()) {
        check(site.log().capture(List.of(child.name()), Map.of()));
        unseen.put(child, blind.get().parent());
      }
      for (ForeignKey key : of(child.layout())) {
        site.book()
            .table(key.parent())
            .map(parent -> parent.layout().since())
            .filter(
                since -> !since.isEmpty() && !log.isAtOrBefore(since, site.book().log().position()))
            .filter(
                since ->
                    child.layout().since().isEmpty()
                        || !log.isAtOrBefore(since, child.layout().since()))
            .ifPresent(since -> unseen.put(child, key.parent()));
      }
    }
    return unseen;
  }

  static String blindness(ForeignKey key, TableName child) {
    return String.format(
        "Foreign key %s changes rows of %s when %s changes, and the log does not show that.\n"
            + "Follow %3$s too, or pass --ignore-cascades to let such rows differ.",
        key.name(), child, key.parent());
  }

  private Optional<ForeignKey> blindKey(Layout table) {
    return of(table).stream()
        .filter(
            key ->
                !site.filter().matches(key.parent())
                    || site.book().job().outsiders().containsKey(key.parent()))
        .findFirst();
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
