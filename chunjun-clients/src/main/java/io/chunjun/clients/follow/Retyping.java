package io.chunjun.clients.follow;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Layout;
import io.chunjun.core.type.Kind;
import io.chunjun.ddl.ChangeKind;
import io.chunjun.ddl.SchemaChange;
import io.chunjun.ddl.Widening;
import io.chunjun.restore.FollowedTable.Debt;
import io.chunjun.restore.FollowedTable.Owed;
import io.chunjun.restore.Standing;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes a target's column in place where its values stay, and otherwise has the table copied
 * again.
 */
record Retyping(Site site, EvolvingTable target, Layout next) {
  void retype(SchemaChange.RetypeColumn change) {
    String name = target.table().columns().get(change.id());
    boolean holdsNoValues =
        name == null
            ? site.policy().applies(ChangeKind.ADD_COLUMN)
            : target.live().column(name).map(Column::isGenerated).orElse(true);
    if (change.from().isGenerated() && holdsNoValues) {
      recompute(change, name);
      return;
    } else if (name == null || holdsNoValues) {
      return;
    }
    if (site.policy().applies(ChangeKind.RETYPE_COLUMN)) {
      NewTable model = site.model(target.table().with(next));
      Column now = target.live().column(name).orElseThrow();
      Column wanted = asCreated(model, name);
      // A target may guard its column's labels in a way that the column's type does not show.
      boolean relabels =
          !change.from().type().labels().equals(change.to().type().labels())
              || (change.keepsValues() && wanted.type().kind() == Kind.NATIVE);
      boolean differs = relabels || !now.raw().equals(wanted.raw());
      if (differs && !change.keepsValues() && site.mayReplace(target.table())) {
        target.owe(Debt.of(Owed.TYPE, change.id()));
      } else if (differs
          && (Widening.holds(wanted, now)
              || (relabels && change.keepsValues() && site.siblings(target.table()).isEmpty()))) {
        target.alter((alterations, live) -> alterations.retypeColumn(live, model, name));
      }
    }
    if (!change.keepsValues()) {
      target.stale("the new type of column " + change.to().name() + " may have changed its values");
    }
  }

  /** A column that the target computes, or has had to do without, has no values worth keeping. */
  private void recompute(SchemaChange.RetypeColumn change, @Nullable String name) {
    if (!change.to().isGenerated()) {
      target.stale("column " + change.to().name() + " is no longer computed");
    }
    if (name != null && target.live().column(name).isPresent()) {
      target.alter((alterations, live) -> alterations.dropColumn(live, name));
    }
    site.book().put(target.table().mapping(change.id(), null));
    new ColumnAddition(site, target, next, Map.of()).add(change.id(), change.to());
    next.table().indexes().stream()
        .filter(index -> index.columns().contains(change.to().name()))
        .forEach(index -> target.owe(new Debt(Owed.INDEX, index.name())));
  }

  /** Only the target can say which type it would give a column. */
  private Column asCreated(NewTable model, String column) {
    String probe = Catalog.OWN_TABLE_PREFIX + "_probe_" + target.first().id();
    Table table = model.model();
    List<Column> plain =
        table.columns().stream().map(each -> each.with(ColumnDetails.NONE)).toList();
    site.targets().drop(probe);
    site.targets()
        .create(
            List.of(
                new NewTable(
                    new Table(
                        TableName.of(probe),
                        table.engine(),
                        false,
                        plain,
                        table.primaryKey(),
                        table.indexes(),
                        List.of(),
                        table.features(),
                        null,
                        0,
                        0),
                    model.types())));
    Column created = site.targets().get(probe).column(column).orElseThrow();
    site.targets().drop(probe);
    return created;
  }

  void redefine(SchemaChange.RedefineColumn change) {
    String name = target.table().columns().get(change.id());
    if (name == null || target.live().column(name).map(Column::isGenerated).orElse(true)) {
      return;
    }
    // A type that is still to come takes its default with it.
    if (!target.table().debts().contains(Debt.of(Owed.TYPE, change.id()))) {
      target.alter(
          (alterations, live) ->
              alterations.setDefault(live, site.model(target.table().with(next)), name));
    }
    if (change.to().nullable()) {
      target.allowNull(name);
    } else if (change.from().nullable()) {
      target.owe(Debt.of(Owed.NOT_NULL, change.id()));
      // A lenient source puts a value in the place of each NULL, and logs none of them.
      if (target.table().standing() instanceof Standing.Following
          && site.targets().hasNull(target.table().target(), name)) {
        target.stale("column " + change.to().name() + " has lost its NULLs");
      }
    }
  }
}
