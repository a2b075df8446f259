package io.chunjun.clients.sync;

import static java.util.Objects.requireNonNull;

import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Examination;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Right;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.catalog.Unfinished;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.error.RefusedException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a sync will do to each table. Making it reads both catalogs, refuses what cannot work, and
 * changes nothing.
 *
 * @param models the source's tables, without the foreign keys that cannot be carried over
 * @param existing the target's tables that are there already, by the name of their model
 * @param marks what an earlier sync left unfinished in those
 */
public record SyncPlan(
    List<Table> models, Map<String, Table> existing, Map<String, Unfinished> marks) {

  public static void checkApart(Catalog source, Catalog target) {
    if (source.identity().equals(target.identity())) {
      throw new RefusedException(
          "SOURCE and TARGET are the same database. Name another as the target.");
    }
  }

  static SyncPlan of(Catalog source, Catalog target, List<String> selection, JobContext context) {
    checkApart(source, target);
    Map<String, Table> described = new LinkedHashMap<>();
    Map<String, Table> existing = new LinkedHashMap<>();
    for (Table table : chosen(source, selection)) {
      String name = table.name().name();
      described.put(name, table);
      target.describe(name).ifPresent(there -> existing.put(name, there));
    }
    checkExisting(existing);
    List<Table> models =
        described.values().stream()
            .map(table -> withUsableForeignKeys(table, described, target, context))
            .toList();
    Map<String, Unfinished> marks = new HashMap<>(target.unfinished());
    marks.keySet().retainAll(existing.keySet());
    return new SyncPlan(models, existing, marks);
  }

  /** The tables that {@code --tables} selects. There is at least one. */
  static List<Table> chosen(Catalog source, List<String> selection) {
    List<String> names = TableSelection.select("--tables", selection, source.tableNames());
    if (names.isEmpty()) {
      throw new RefusedException(
          "The source has no table that this user can see. Check the database in its URL.");
    }
    return names.stream()
        .map(
            name ->
                source
                    .describe(name)
                    .orElseThrow(
                        () ->
                            new RefusedException(
                                "The source's table " + name + " has just been dropped.")))
        .toList();
  }

  List<Table> missing() {
    return models.stream().filter(model -> !existing.containsKey(model.name().name())).toList();
  }

  Table existingOf(Table model) {
    return requireNonNull(existing.get(model.name().name()));
  }

  /** What the sync does to the rows of the tables that are there. */
  List<Examination.Use> uses(IfExists policy, boolean replacesRows) {
    return models.stream()
        .filter(model -> existing.containsKey(model.name().name()))
        .map(
            model -> {
              Table table = existingOf(model);
              List<Column> written =
                  model.columnNames().stream()
                      .flatMap(name -> table.column(name).stream())
                      .filter(column -> !column.isGenerated())
                      .toList();
              return new Examination.Use(
                  table,
                  written,
                  replacesRows
                      ? EnumSet.of(Right.INSERT, Right.CLEAR)
                      : Examination.rightsFor(
                          policy == IfExists.UPSERT ? WriteMode.UPSERT : WriteMode.INSERT));
            })
        .filter(use -> !use.columns().isEmpty())
        .toList();
  }

  /** The models whose existing tables would refuse some of their rows. */
  List<Table> unready(Catalog target) {
    return models.stream()
        .filter(
            model ->
                existing.containsKey(model.name().name())
                    && !target.isReadyFor(existingOf(model), model))
        .toList();
  }

  /** Whether there are rows to replace. Refuses rows that the policy does not allow for. */
  boolean checkOldRows(Catalog target, IfExists policy) {
    if (policy == IfExists.APPEND || policy == IfExists.UPSERT) {
      return false;
    }
    List<Table> filled = existing.values().stream().filter(target::hasRows).toList();
    if (filled.isEmpty()) {
      return false;
    }
    if (policy == IfExists.FAIL) {
      throw new RefusedException(
          "The target has rows in "
              + Figures.firstOf(filled.stream().map(Table::name).toList(), ", ")
              + "."
              + (marks.isEmpty() ? "" : " An earlier sync did not finish.")
              + "\nSay what to do with them: --if-exists append, upsert or replace.");
    }
    return true;
  }

  /** Deleting the old rows must not reach a table that is not replaced too. */
  void checkReferrers(Catalog target) {
    Set<TableName> inside =
        existing.values().stream().map(Table::name).collect(Collectors.toCollection(HashSet::new));
    missing()
        .forEach(
            model ->
                target.describe(model.name().name()).ifPresent(table -> inside.add(table.name())));
    for (Table table : existing.values()) {
      List<TableName> outside =
          target.referrers(table).stream().filter(name -> !inside.contains(name)).toList();
      if (!outside.isEmpty()) {
        throw new RefusedException(
            "Table "
                + table.name()
                + " cannot be replaced: foreign keys point to it from "
                + Figures.firstOf(outside, ", ")
                + ", outside this sync. Include those, or use --if-exists upsert.");
      }
    }
  }

  private static void checkExisting(Map<String, Table> existing) {
    Set<TableName> seen = new HashSet<>();
    for (Table table : existing.values()) {
      if (table.view()) {
        throw new RefusedException(
            "The target has a view named "
                + table.name()
                + ". Rename it, or leave the table out with --tables.");
      }
      if (!seen.add(table.name())) {
        throw new RefusedException(
            "Two source tables would share the target's "
                + table.name()
                + ", as it ignores letter case. Leave one out with --tables.");
      }
    }
  }

  private static Table withUsableForeignKeys(
      Table table, Map<String, Table> copied, Catalog target, JobContext context) {
    List<ForeignKey> usable = new ArrayList<>();
    for (ForeignKey key : table.foreignKeys()) {
      String name = key.parent().name();
      Optional<Table> parent =
          key.parent().schema() == null
              ? Optional.ofNullable(copied.get(name)).or(() -> target.describe(name))
              : Optional.empty();
      String what = table.name() + ": foreign key " + key.name() + ", as " + key.parent();
      if (parent.isEmpty()) {
        context.omit(what + " is not among the tables copied");
      } else if (parent.get().keys().stream()
          .noneMatch(
              index -> Set.copyOf(index.columns()).equals(Set.copyOf(key.parentColumns())))) {
        context.omit(what + " has no unique key on " + String.join(", ", key.parentColumns()));
      } else {
        usable.add(key);
      }
    }
    return table.withForeignKeys(usable);
  }
}
