package io.chunjun.clients.follow;

import io.chunjun.core.catalog.Alterations;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.RowFitter;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.ddl.ChangeKind;
import io.chunjun.ddl.SchemaChange;
import io.chunjun.ddl.SchemaDiff;
import io.chunjun.ddl.Widening;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.FollowedTable.Debt;
import io.chunjun.restore.FollowedTable.Owed;
import io.chunjun.restore.Standing;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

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
  private final String id;
  private final FollowedTable first;
  private final Layout next;
  private final Map<Integer, Object> fills;

  Evolution(Site site, FollowedTable table, TableEvent.Altered event) {
    this.site = site;
    this.targets = site.targets();
    this.id = table.id();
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
        addColumn(add.id(), add.column());
      } else if (change instanceof SchemaChange.RetypeColumn retype) {
        retype(retype);
      } else if (change instanceof SchemaChange.ChangeKey) {
        owe(Debt.KEY);
        stale("its key has changed");
      } else if (applies) {
        applyOptional(change);
      }
    }
    return table().with(next);
  }

  private void applyOptional(SchemaChange change) {
    if (change instanceof SchemaChange.RenameTable rename) {
      renameTable(site.targetOf(rename.to()));
    } else if (change instanceof SchemaChange.RenameColumn rename) {
      renameColumn(rename.id(), site.columnOf(next, rename.to()));
    } else if (change instanceof SchemaChange.RedefineColumn redefine) {
      redefine(redefine);
    } else if (change instanceof SchemaChange.AddIndex add) {
      owe(new Debt(Owed.INDEX, add.index().name()));
    } else if (change instanceof SchemaChange.DropIndex drop) {
      Models.renamed(drop.index(), Models.namesOf(table()))
          .flatMap(index -> Debts.counterpart(live(), index))
          .ifPresent(index -> alter((alterations, live) -> alterations.dropIndex(live, index)));
    }
  }

  private void renameTable(String name) {
    String old = table().target();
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
    site.book().put(table().into(targets.get(name).name().name()));
  }

  /** A column that stays must take the rows that no longer have it, and give its name up. */
  private void dropColumn(int column) {
    String name = table().columns().get(column);
    if (name == null) {
      return;
    }
    boolean isNeeded = isWrittenByShards(name) || targets.isWrittenByOthers(table().target());
    if (live().column(name).isPresent()) {
      leaveKey(name);
      if (!isNeeded
          && (site.policy().applies(ChangeKind.DROP_COLUMN)
              || live().column(name).orElseThrow().isGenerated())) {
        alter((alterations, live) -> alterations.dropColumn(live, name));
      } else {
        allowNull(name);
        if (!isNeeded) {
          NewTable bare =
              new NewTable(
                  live()
                      .withColumns(
                          List.of(live().column(name).orElseThrow().with(ColumnDetails.NONE))),
                  Map.of());
          alter((alterations, live) -> alterations.setDefault(live, bare, name));
          alter((alterations, live) -> alterations.renameColumn(live, name, aside(name)));
        }
      }
    }
    site.book().put(table().mapping(column, null));
  }

  private void renameColumn(int column, String name) {
    String old = table().columns().get(column);
    if (old == null || old.equals(name)) {
      return;
    }
    // Two columns can swap their names in one statement.
    table().columns().entrySet().stream()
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
    List<String> present = live().columnNames();
    if (present.contains(old) && present.contains(name)) {
      throw new JobFailedException(
          "Column "
              + old
              + " of "
              + first.name()
              + " is now "
              + name
              + ", but the target's "
              + table().target()
              + " has both.\n"
              + "Drop or rename its "
              + name
              + ", or go on with --on-schema-change rename-column=keep.");
    } else if (present.contains(old)) {
      alter((alterations, live) -> alterations.renameColumn(live, old, name));
    }
    site.book()
        .together(
            () -> {
              for (FollowedTable shard : site.book().into(table().target())) {
                shard.columns().entrySet().stream()
                    .filter(each -> each.getValue().equals(old))
                    .forEach(each -> site.book().put(shard.mapping(each.getKey(), name)));
              }
            });
  }

  private void addColumn(int column, Column source) {
    if (table().columns().containsKey(column) || !new Adoption(site).carries(next, column)) {
      return;
    }
    String wanted = site.columnOf(next, source.name());
    if (table().columns().containsValue(wanted)) {
      throw new JobFailedException(
          "Table "
              + first.name()
              + " has the new column "
              + source.name()
              + ", but in the target another column has kept that name.\n"
              + "Go on with --on-schema-change add-column=keep.");
    }
    String name =
        live()
            .column(wanted)
            .map(Column::name)
            .filter(there -> !table().columns().containsValue(there))
            .orElse(wanted);
    NewTable model = site.model(table().with(next).mapping(column, name));
    Object fill = fills.get(column);
    boolean fillsItself =
        fill == null ? source.details().defaultValue() == null : isDefault(fill, source);
    if (hasOtherDefaultInShards(name, source)) {
      stale("its new column " + source.name() + " has another default than that of its shards");
    }
    if (!live().columnNames().contains(name)) {
      alter(
          (alterations, live) ->
              alterations.addColumn(live, fillsItself ? model : withoutDefaults(model), name));
    }
    Column added = live().column(name).orElseThrow();
    if (fill != null
        && !added.isGenerated()
        && !(fillsItself && added.details().defaultValue() != null)) {
      fill(source, added, fill);
    }
    if (!added.isGenerated()
        && source.details().defaultValue() != null
        && added.details().defaultValue() == null) {
      alter((alterations, live) -> alterations.setDefault(live, model, name));
    }
    site.book()
        .put(
            table()
                .mapping(column, name)
                .owing(source.nullable() ? List.of() : List.of(Debt.of(Owed.NOT_NULL, column))));
  }

  private void fill(Column source, Column target, Object value) {
    if (!(table().standing() instanceof Standing.Following) || !targets.catalog().hasRows(live())) {
      return;
    } else if (!site.siblings(table()).isEmpty()) {
      stale("its new column " + source.name() + " has a value in the rows of only this shard");
      return;
    }
    List<Column> given = List.of(source.shownIn(ZoneOffset.UTC));
    RowBatch one = RowBatch.of(given);
    one.column(0).add(value);
    one.endRow();
    RowFitter.Fitted fitted =
        new RowFitter(table().target(), given, List.of(target), site.request().fit()).fit(one);
    fitted.rejections().stream()
        .findFirst()
        .ifPresent(
            rejection -> {
              throw new JobFailedException(
                  rejection.describe(
                      "Table "
                          + table().target()
                          + " cannot take the value that old rows have in a new column."));
            });
    try (ChangeWriter writer = targets.writing(List.of(table().target())).changes().open()) {
      writer.fill(live(), target, fitted.rows());
      writer.commit();
    } catch (RowsRefusedException e) {
      throw new JobFailedException(
          "Cannot fill column "
              + target.name()
              + " of "
              + table().target()
              + ": "
              + e.getMessage()
              + ".",
          e);
    }
  }

  private void retype(SchemaChange.RetypeColumn change) {
    String name = table().columns().get(change.id());
    boolean holdsNoValues =
        name == null
            ? site.policy().applies(ChangeKind.ADD_COLUMN)
            : live().column(name).map(Column::isGenerated).orElse(true);
    if (change.from().isGenerated() && holdsNoValues) {
      recompute(change, name);
      return;
    } else if (name == null || holdsNoValues) {
      return;
    }
    if (site.policy().applies(ChangeKind.RETYPE_COLUMN)) {
      NewTable model = site.model(table().with(next));
      Column now = live().column(name).orElseThrow();
      Column wanted = asCreated(model, name);
      // A target may guard its column's labels in a way that the column's type does not show.
      boolean relabels =
          !change.from().type().labels().equals(change.to().type().labels())
              || (change.keepsValues() && wanted.type().kind() == Kind.NATIVE);
      boolean differs = relabels || !now.raw().equals(wanted.raw());
      if (differs && !change.keepsValues() && site.mayReplace(table())) {
        owe(Debt.of(Owed.TYPE, change.id()));
      } else if (differs
          && (Widening.holds(wanted, now)
              || (relabels && change.keepsValues() && site.siblings(table()).isEmpty()))) {
        alter((alterations, live) -> alterations.retypeColumn(live, model, name));
      }
    }
    if (!change.keepsValues()) {
      stale("the new type of column " + change.to().name() + " may have changed its values");
    }
  }

  /** A column that the target computes, or has had to do without, has no values worth keeping. */
  private void recompute(SchemaChange.RetypeColumn change, @Nullable String name) {
    if (!change.to().isGenerated()) {
      stale("column " + change.to().name() + " is no longer computed");
    }
    if (name != null && live().column(name).isPresent()) {
      alter((alterations, live) -> alterations.dropColumn(live, name));
    }
    site.book().put(table().mapping(change.id(), null));
    addColumn(change.id(), change.to());
    next.table().indexes().stream()
        .filter(index -> index.columns().contains(change.to().name()))
        .forEach(index -> owe(new Debt(Owed.INDEX, index.name())));
  }

  /** Only the target can say which type it would give a column. */
  private Column asCreated(NewTable model, String column) {
    String probe = Catalog.OWN_TABLE_PREFIX + "_probe_" + id;
    Table table = model.model();
    List<Column> plain =
        table.columns().stream().map(each -> each.with(ColumnDetails.NONE)).toList();
    targets.drop(probe);
    targets.create(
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
    Column created = targets.get(probe).column(column).orElseThrow();
    targets.drop(probe);
    return created;
  }

  private void redefine(SchemaChange.RedefineColumn change) {
    String name = table().columns().get(change.id());
    if (name == null || live().column(name).map(Column::isGenerated).orElse(true)) {
      return;
    }
    // A type that is still to come takes its default with it.
    if (!table().debts().contains(Debt.of(Owed.TYPE, change.id()))) {
      alter(
          (alterations, live) ->
              alterations.setDefault(live, site.model(table().with(next)), name));
    }
    if (change.to().nullable()) {
      allowNull(name);
    } else if (change.from().nullable()) {
      owe(Debt.of(Owed.NOT_NULL, change.id()));
      // A lenient source puts a value in the place of each NULL, and logs none of them.
      if (table().standing() instanceof Standing.Following
          && targets.hasNull(table().target(), name)) {
        stale("column " + change.to().name() + " has lost its NULLs");
      }
    }
  }

  /** The source then has another key, which the target gets with its next copy. */
  private void leaveKey(String column) {
    Index key = live().primaryKey();
    if (key != null && key.columns().contains(column)) {
      alter((alterations, live) -> alterations.setPrimaryKey(live, List.of()));
    }
  }

  private void allowNull(String column) {
    leaveKey(column);
    if (!live().column(column).orElseThrow().nullable()) {
      alter((alterations, live) -> alterations.setNullable(live, column));
    }
  }

  private static boolean isDefault(Object value, Column column) {
    ColumnDefault given = column.details().defaultValue();
    return given != null && ValueText.of(value).equals(given.literal());
  }

  private static NewTable withoutDefaults(NewTable model) {
    Table table = model.model();
    return new NewTable(
        table.withColumns(
            table.columns().stream()
                .map(column -> column.isGenerated() ? column : column.with(ColumnDetails.NONE))
                .toList()),
        model.types());
  }

  private boolean hasOtherDefaultInShards(String name, Column source) {
    return site.siblings(table()).stream()
        .flatMap(
            shard ->
                shard.columns().entrySet().stream()
                    .filter(each -> each.getValue().equals(name))
                    .flatMap(each -> shard.layout().column(each.getKey()).stream()))
        .anyMatch(other -> !SchemaDiff.defaultOf(other).equals(SchemaDiff.defaultOf(source)));
  }

  private boolean isWrittenByShards(String column) {
    return site.siblings(table()).stream().anyMatch(shard -> shard.columns().containsValue(column));
  }

  private String aside(String column) {
    return targets.aside(column, name -> live().column(name).isPresent());
  }

  private void stale(String cause) {
    new Staleness(site).mark(table(), cause, false);
  }

  private void owe(Debt debt) {
    site.book().put(table().owing(List.of(debt)));
  }

  private void alter(BiConsumer<Alterations, Table> change) {
    targets.alter(table().target(), change);
  }

  private Table live() {
    return targets.get(table().target());
  }

  private FollowedTable table() {
    return site.book().latest(first);
  }
}
