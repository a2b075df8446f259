package io.chunjun.clients.follow;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.catalog.Alterations;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Database;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.follow.ChangeWriters;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.Standing;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The target database, with each table described once between its changes. */
final class Targets implements AutoCloseable {
  private static final String ASIDE = "_dropped";

  private final Database database;
  private final Catalog catalog;
  private final Alterations alterations;
  private final Map<String, Optional<Table>> described = new HashMap<>();
  private final Set<Table> withoutAnyKey = new HashSet<>();
  private Set<String> ofOthers = Set.of();
  private @Nullable ChangeWriters changes;
  private @Nullable Database withoutKeys;

  Targets(Database database) {
    this.database = database;
    this.catalog = database.catalog();
    this.alterations = catalog.alterations();
  }

  Catalog catalog() {
    return catalog;
  }

  Alterations alterations() {
    return alterations;
  }

  Optional<Table> find(String name) {
    return described.computeIfAbsent(name, catalog::describe);
  }

  Table get(String name) {
    return find(name)
        .orElseThrow(() -> new OutageException("The target's table " + name + " has just gone."));
  }

  void alter(String name, BiConsumer<Alterations, Table> change) {
    Table table = get(name);
    try {
      change.accept(alterations, table);
    } catch (JobFailedException e) {
      if (isWrittenByOthers(name)
          && !catalog
              .describe(name)
              .map(Table::columnNames)
              .equals(Optional.of(table.columnNames()))) {
        throw new OutageException("Another job has just altered " + name + ".", e);
      }
      throw e;
    } finally {
      described.remove(name);
    }
  }

  void create(List<NewTable> tables) {
    tables.forEach(table -> described.remove(table.model().name().name()));
    catalog.create(tables);
  }

  void drop(String name) {
    find(name).ifPresent(table -> catalog.drop(List.of(table.name())));
    described.remove(name);
  }

  /**
   * Drops a copy's stage. If the target has been emptied for it, only the stage has the values of
   * the target's own columns; it then stays, under a name that is told.
   */
  void discard(Standing.Copying copy, String target, Consumer<String> notes) {
    if (copy.prepared()
        && find(copy.into()).filter(catalog::hasRows).isPresent()
        && find(target).filter(catalog::hasRows).isEmpty()) {
      String kept = aside(target, name -> find(name).isPresent());
      rename(copy.into(), kept);
      notes.accept("The rows that " + target + " was about to get are in " + kept + ".");
    } else {
      drop(copy.into());
    }
  }

  void dropSpentStages(FollowedTable table) {
    table.debts().stream()
        .filter(debt -> debt.owed() == FollowedTable.Owed.STAGE)
        .forEach(debt -> drop(debt.subject()));
  }

  void rename(String name, String to) {
    described.remove(to);
    alter(name, (same, table) -> same.renameTable(table, to));
  }

  boolean hasNull(String name, String column) {
    try (ChangeWriter writer = changes(List.of()).open()) {
      return writer.hasNull(get(name), column);
    }
  }

  void clear(String name) {
    Table table = get(name);
    if (catalog.referrers(table).isEmpty()) {
      catalog.clear(List.of(table));
    } else {
      try (ChangeWriter writer = changes(List.of(name)).open()) {
        writer.deleteShared(table, table, List.of());
        writer.commit();
      }
    }
  }

  /** Tables are written apart from each other, so their foreign keys must be off meanwhile. */
  Database writing(Collection<String> tables) {
    if (withoutKeys == null && tables.stream().map(this::get).anyMatch(this::hasForeignKeys)) {
      withoutKeys = database.withoutForeignKeys();
      changes = null;
    }
    return requireNonNullElse(withoutKeys, database);
  }

  ChangeWriters changes(Collection<String> tables) {
    Database writing = writing(tables);
    if (changes == null) {
      changes = writing.changes();
    }
    return changes;
  }

  /** A free name for what keeps the data of something that the source has dropped. */
  String aside(String name, Predicate<String> isTaken) {

    for (int attempt = 1; ; attempt++) {
      String aside =
          Names.shortened(
              name, ASIDE + (attempt == 1 ? "" : "_" + attempt), alterations::fitsAsName);
      if (!isTaken.test(aside)) {
        return aside;
      }
    }
  }

  /** Their jobs can have altered these tables since they were described. */
  void knowOthers(List<FollowedTable> tables) {
    ofOthers = tables.stream().map(FollowedTable::target).collect(Collectors.toSet());
    described.keySet().removeAll(ofOthers);
  }

  Set<String> ofOthers() {
    return ofOthers;
  }

  /** Whether another job follows a log into this table too. */
  boolean isWrittenByOthers(String name) {
    return ofOthers.contains(name);
  }

  @Override
  public void close() {
    if (withoutKeys != null) {
      withoutKeys.close();
    }
  }

  private boolean hasForeignKeys(Table table) {
    if (!catalog.enforcesForeignKeys() || withoutAnyKey.contains(table)) {
      return false;
    }
    boolean has = !table.foreignKeys().isEmpty() || !catalog.referrers(table).isEmpty();
    if (!has) {
      withoutAnyKey.add(table);
    }
    return has;
  }
}
