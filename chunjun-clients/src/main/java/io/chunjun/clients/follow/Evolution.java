package io.chunjun.clients.follow;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.TableEvent;
import io.chunjun.ddl.ChangeKind;
import io.chunjun.ddl.SchemaChange;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.FollowedTable.Debt;
import io.chunjun.restore.FollowedTable.Owed;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Alters one target as its source was altered.
 *
 * <p>Invariant: the table's entry has the target's names after each step, and a step that the
 * target has taken already is recognised by its result. So all steps can be begun again after a
 * crash.
 */
final class Evolution {
  private final Site site;
  private final Targets targets;
  private final EvolvingTable target;
  private final FollowedTable first;
  private final Layout next;
  private final Map<Integer, Object> fills;

  Evolution(Site site, FollowedTable table, TableEvent.Altered event) {
    this.site = site;
    this.targets = site.targets();
    this.target = new EvolvingTable(site, table);
    this.first = table;
    this.next = event.layout();
    this.fills = event.fills();
  }

  /** Returns the table's new entry, which is yet to be stored. */
  FollowedTable apply(List<SchemaChange> changes) {
    for (SchemaChange change : changes) {
      boolean applies = site.policy().applies(change.kind());
      if (change instanceof SchemaChange.DropColumn drop) {
        dropColumn(drop.id());
      } else if (change instanceof SchemaChange.AddColumn add
          && (applies || next.key().contains(add.column().name()))) {
        new ColumnAddition(site, target, next, fills).add(add.id(), add.column());
      } else if (change instanceof SchemaChange.RetypeColumn retype) {
        new Retyping(site, target, next).retype(retype);
      } else if (change instanceof SchemaChange.ChangeKey) {
        target.owe(Debt.KEY);
        target.stale("its key has changed");
      } else if (applies) {
        applyOptional(change);
      }
    }
    return target.table().with(next);
  }

  private void applyOptional(SchemaChange change) {
    if (change instanceof SchemaChange.RenameTable rename) {
      renameTable(site.targetOf(rename.to()));
    } else if (change instanceof SchemaChange.RenameColumn rename) {
      renameColumn(rename.id(), site.columnOf(next, rename.to()));
    } else if (change instanceof SchemaChange.RedefineColumn redefine) {
      new Retyping(site, target, next).redefine(redefine);
    } else if (change instanceof SchemaChange.AddIndex add) {
      target.owe(new Debt(Owed.INDEX, add.index().name()));
    } else if (change instanceof SchemaChange.DropIndex drop) {
      Models.renamed(drop.index(), Models.namesOf(target.table()))
          .flatMap(index -> Debts.counterpart(target.live(), index))
          .ifPresent(
              index -> target.alter((alterations, live) -> alterations.dropIndex(live, index)));
    }
  }

  private void renameTable(String name) {
    String old = target.table().target();
    Optional<Table> before = targets.find(old);
    if (before.isPresent()
        && !targets.find(name).map(Table::name).equals(before.map(Table::name))) {
      new Adoption(site).makeRoom(name);
      if (targets.find(name).isPresent()) {
        throw new JobFailedException(
            "Table "
                + first.name()
                + " is now "
                + next.name()
                + ", but the target has another "
                + name
                + ".\n"
                + "Rename that one, or go on with --on-schema-change rename-table=keep.");
      }
      targets.rename(old, name);
    }
    site.book().put(target.table().into(targets.get(name).name().name()));
  }

  /** A column that stays must take the rows that no longer have it, and give its name up. */
  private void dropColumn(int column) {
    String name = target.table().columns().get(column);
    if (name == null) {
      return;
    }
    boolean isNeeded =
        isWrittenByShards(name) || targets.isWrittenByOthers(target.table().target());
    if (target.live().column(name).isPresent()) {
      target.leaveKey(name);
      if (!isNeeded
          && (site.policy().applies(ChangeKind.DROP_COLUMN)
              || target.live().column(name).orElseThrow().isGenerated())) {
        target.alter((alterations, live) -> alterations.dropColumn(live, name));
      } else {
        target.allowNull(name);
        if (!isNeeded) {
          NewTable bare =
              new NewTable(
                  target
                      .live()
                      .withColumns(
                          List.of(
                              target.live().column(name).orElseThrow().with(ColumnDetails.NONE))),
                  Map.of());
          target.alter((alterations, live) -> alterations.setDefault(live, bare, name));
          target.alter((alterations, live) -> alterations.renameColumn(live, name, aside(name)));
        }
      }
    }
    Debt leftOver = new Debt(Owed.LEFT_OVER, name);
    site.book()
        .together(
            () -> {
              if (!isNeeded) {
                site.siblings(target.table())
                    .forEach(shard -> site.book().put(shard.paying(leftOver::equals)));
              }
              site.book()
                  .put(
                      target
                          .table()
                          .mapping(column, null)
                          .owing(isNeeded ? List.of(leftOver) : List.of()));
            });
  }

  private void renameColumn(int column, String name) {
    String old = target.table().columns().get(column);
    if (old == null || old.equals(name)) {
      return;
    }
    // Two columns can swap their names in one statement.
    target.table().columns().entrySet().stream()
        .filter(other -> other.getKey() != column && other.getValue().equalsIgnoreCase(name))
        .filter(
            other ->
                !first
                    .layout()
                    .column(other.getKey())
                    .map(Column::name)
                    .equals(next.column(other.getKey()).map(Column::name)))
        .findFirst()
        .ifPresent(
            other -> renameColumn(other.getKey(), Catalog.OWN_TABLE_PREFIX + "_" + other.getKey()));
    List<String> present = target.live().columnNames();
    if (present.contains(old) && present.contains(name)) {
      throw new JobFailedException(
          "Column "
              + old
              + " of "
              + first.name()
              + " is now "
              + name
              + ", but the target's "
              + target.table().target()
              + " has both.\n"
              + "Drop or rename its "
              + name
              + ", or go on with --on-schema-change rename-column=keep.");
    } else if (present.contains(old)) {
      target.alter((alterations, live) -> alterations.renameColumn(live, old, name));
    }
    site.book()
        .together(
            () -> {
              for (FollowedTable shard : site.book().into(target.table().target())) {
                shard.columns().entrySet().stream()
                    .filter(each -> each.getValue().equals(old))
                    .forEach(each -> site.book().put(shard.mapping(each.getKey(), name)));
                Debt leftOver = new Debt(Owed.LEFT_OVER, old);
                if (shard.debts().contains(leftOver)) {
                  site.book()
                      .put(
                          site.book()
                              .latest(shard)
                              .paying(leftOver::equals)
                              .owing(List.of(new Debt(Owed.LEFT_OVER, name))));
                }
              }
            });
  }

  private boolean isWrittenByShards(String column) {
    return site.siblings(target.table()).stream()
        .anyMatch(shard -> shard.columns().containsValue(column));
  }

  private String aside(String column) {
    return targets.aside(column, name -> target.live().column(name).isPresent());
  }
}
