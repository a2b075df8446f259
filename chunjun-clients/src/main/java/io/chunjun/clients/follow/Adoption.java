package io.chunjun.clients.follow;

import com.google.common.collect.Sets;
import io.chunjun.clients.sync.IfExists;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.follow.Overlap;
import io.chunjun.core.log.Layout;
import io.chunjun.ddl.ChangeKind;
import io.chunjun.ddl.NameMapping;
import io.chunjun.ddl.SchemaPolicy;
import io.chunjun.restore.FollowBook;
import io.chunjun.restore.FollowRecord;
import io.chunjun.restore.FollowRecord.Outsider;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.FollowedTable.Debt;
import io.chunjun.restore.FollowedTable.Owed;
import io.chunjun.restore.Standing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;

/** Decides where new tables go. It stores that, and leaves their creation to {@link Debts}. */
record Adoption(Site site) {
  private static final int ID_LENGTH = 12;

  /** How a table comes to the job. */
  enum Arrival {
    /** The user has chosen it, and it is copied. */
    CHOSEN,
    /** The user has chosen it, and only its changes are wanted. */
    CHOSEN_UNCOPIED,
    /** It has appeared in the log, empty. */
    CREATED,
    /** It has appeared, perhaps with rows. */
    FOUND
  }

  /** Refuses tables that cannot be followed. It changes nothing. */
  void checkChosen(List<TableName> tables) {
    List<String> obstacles =
        tables.stream()
            .flatMap(
                table ->
                    site
                        .log()
                        .obstacle(table)
                        .map(why -> "Table " + table + " cannot be followed: " + why)
                        .stream())
            .toList();
    if (!obstacles.isEmpty()) {
      throw new RefusedException(
          Figures.firstOf(obstacles, "\n") + "\nDo that, or leave such tables out of the job.");
    }
  }

  /** Whether a table that has appeared is to be followed. If not, it says so and remembers it. */
  boolean admits(TableName table) {
    FollowBook book = site.book();
    String target = site.targetOf(table);
    if (site.policy().of(ChangeKind.CREATE_TABLE) == SchemaPolicy.Action.KEEP
        && book.job().kept().contains(target)) {
      book.put(book.job().keeping(Sets.difference(book.job().kept(), Set.of(target))));
    }
    boolean isMissing = site.targets().find(target).isEmpty() || book.job().kept().contains(target);
    if (isMissing) {
      site.policy().check(ChangeKind.CREATE_TABLE, "The source has the new table " + table);
    }
    if (isMissing && !site.policy().applies(ChangeKind.CREATE_TABLE)) {
      site.watcher()
          .tell("The source's new table " + table + " is not followed, as the target lacks it.");
      book.put(book.job().with(List.of(table), Outsider.IGNORED));
      return false;
    }
    Optional<String> obstacle = site.log().obstacle(table);
    obstacle.ifPresent(
        why -> site.watcher().warn("The new table " + table + " is not followed yet. " + why));
    book.put(book.job().with(List.of(table), obstacle.isEmpty() ? null : Outsider.PASSED_OVER));
    return obstacle.isEmpty();
  }

  /** Frees a name that only a table with the data of a dropped one has. */
  void makeRoom(String target) {
    FollowRecord job = site.book().job();
    Targets targets = site.targets();
    if (job.kept().contains(target)) {
      if (targets.find(target).isPresent()) {
        String aside = targets.aside(target, name -> targets.find(name).isPresent());
        targets.rename(target, aside);
        site.watcher()
            .tell("The rows of the earlier table " + target + " are now in " + aside + ".");
      }
      site.book().put(job.keeping(Sets.difference(job.kept(), Set.of(target))));
    }
  }

  /** {@code also} commits with them. */
  void adopt(List<Layout> layouts, Arrival arrival, Runnable also) {
    layouts.forEach(layout -> makeRoom(site.targetOf(layout.name())));
    Map<String, List<TableName>> sources = new HashMap<>();
    List<FollowedTable> tables =
        layouts.stream().map(layout -> plan(layout, arrival, sources)).toList();
    site.book()
        .together(
            () -> {
              tables.forEach(site.book()::put);
              also.run();
            });
  }

  static List<Debt> debtsOfNew(NewTable model) {
    return Stream.concat(
            Stream.of(Debt.TABLE),
            model.model().indexes().stream().map(index -> new Debt(Owed.INDEX, index.name())))
        .toList();
  }

  /** The log must give a column's values, unless the target computes them. */
  boolean carries(Layout layout, int column) {
    if (layout.unlogged().contains(column)
        && !site.targets().alterations().computes(layout.table())) {
      site.watcher()
          .note(
              "Not carried over: "
                  + layout.name()
                  + ": the computed column "
                  + layout.column(column).orElseThrow().name()
                  + ", which the log leaves out");
      return false;
    }
    return true;
  }

  private FollowedTable plan(Layout layout, Arrival arrival, Map<String, List<TableName>> sources) {
    Optional<Table> existing = site.targets().find(site.targetOf(layout.name()));
    String target = existing.map(table -> table.name().name()).orElse(site.targetOf(layout.name()));
    List<FollowedTable> siblings = site.book().into(target);
    List<TableName> sharers =
        sources.computeIfAbsent(
            target, absent -> new ArrayList<>(siblings.stream().map(FollowedTable::name).toList()));
    sharers.add(layout.name());
    checkSharers(sharers, target);
    boolean hasOldRows =
        siblings.isEmpty() && existing.filter(site.targets().catalog()::hasRows).isPresent();
    boolean copies = arrival == Arrival.CHOSEN || arrival == Arrival.FOUND;
    copies |= arrival == Arrival.CREATED && hasOldRows;
    IfExists ifExists = site.request().choices().ifExists();
    if (hasOldRows && copies && ifExists == IfExists.FAIL) {
      throw new RefusedException(
          "The target has rows in "
              + target
              + ".\nSay what to do with them: --if-exists append, upsert or replace.");
    }
    boolean shared =
        siblings.stream().anyMatch(FollowedTable::shared)
            || site.targets().isWrittenByOthers(target)
            || (hasOldRows && !(copies && ifExists == IfExists.REPLACE))
            || !site.request().kinds().contains(RowKind.DELETE);
    Standing.Merge merge =
        shared && site.request().choices().merge() == Standing.Merge.REPLACE
            ? Standing.Merge.UPSERT
            : site.request().choices().merge();
    Standing.Rows rows = arrival == Arrival.CREATED ? Standing.Rows.ALL : Standing.Rows.SOME;
    FollowedTable table =
        new FollowedTable(
            UUID.randomUUID().toString().replace("-", "").substring(0, ID_LENGTH),
            layout,
            target,
            columns(layout, existing),
            shared,
            Set.of(Debt.TABLE),
            copies
                ? new Standing.Stale(shared ? merge : Standing.Merge.REPLACE, false)
                : new Standing.Following(Overlap.NONE, rows));
    existing.ifPresent(live -> checkExisting(table, live));
    if (existing.isEmpty()
        && arrival == Arrival.CHOSEN_UNCOPIED
        && !site.request().createsTables()) {
      throw new RefusedException(
          "The target has no table "
              + target
              + ". Create it, or set the reader's initialTableStructure.");
    }
    return existing.isPresent() ? table : table.owing(debtsOfNew(site.model(table)));
  }

  private Map<Integer, String> columns(Layout layout, Optional<Table> existing) {
    Map<Integer, String> columns = new HashMap<>();
    for (Column column : layout.columns()) {
      String name = site.columnOf(layout, column.name());
      Optional<Column> there = existing.flatMap(table -> table.column(name));
      int id = layout.idOf(column.name());
      if (existing.isPresent()
          && there.isEmpty()
          && !site.policy().applies(ChangeKind.ADD_COLUMN)) {
        throw new RefusedException(
            String.format(
                "The target's table %s has no column \"%s\". Add it, or pass --on-schema-change"
                    + " add-column=apply.",
                existing.get().name(), name));
      } else if (there.filter(Column::isGenerated).isPresent() || carries(layout, id)) {
        columns.put(id, there.map(Column::name).orElse(name));
      }
    }
    return columns;
  }

  private void checkSharers(List<TableName> sources, String target) {
    NameMapping names = site.request().names();
    if (sources.size() > 1
        && sources.stream()
                .filter(source -> !names.maps(site.qualified(source), site.log().database()))
                .count()
            > 1) {
      throw new RefusedException(
          "The tables "
              + Figures.firstOf(sources, ", ")
              + " would share the target's "
              + target
              + ". Map them to it if they are shards, or leave one out.");
    }
  }

  private void checkExisting(FollowedTable table, Table live) {
    Index key = site.model(table).model().primaryKey();
    if (live.view()) {
      throw new RefusedException(
          "The target has a view named " + live.name() + ". Rename it, or leave the table out.");
    } else if (key != null
        && live.allIndexes().stream()
            .noneMatch(
                index ->
                    index.unique()
                        && Set.copyOf(index.columns()).equals(Set.copyOf(key.columns())))) {
      throw new RefusedException(
          String.format(
              "The target's table %s has no unique key on (%s), by which the log names its rows."
                  + " Add one.",
              live.name(), String.join(", ", key.columns())));
    }
  }
}
