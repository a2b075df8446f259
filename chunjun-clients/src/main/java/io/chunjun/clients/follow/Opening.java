package io.chunjun.clients.follow;

import com.google.common.collect.Maps;
import io.chunjun.clients.sync.IfExists;
import io.chunjun.clients.sync.TableSelection;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Examination;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Right;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogStart;
import io.chunjun.core.log.TableFilter;
import io.chunjun.ddl.ChangeKind;
import io.chunjun.restore.FollowBook;
import io.chunjun.restore.FollowRecord;
import io.chunjun.restore.FollowRecord.Outsider;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.Intent;
import io.chunjun.restore.LogRecord;
import io.chunjun.restore.Standing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.types.RowKind;

/** Brings a job's stored state into line with its command: a new job, more tables, or a reload. */
record Opening(Site site, Catalog source) {
  /** Refuses a job that cannot begin. It changes nothing. */
  void checkNew() {
    List<TableName> tables = site.log().tables(site.filter());
    checkNamed();
    new Adoption(site).checkChosen(tables);
    checkUnclaimed(tables);
    List<Table> there =
        tables.stream()
            .flatMap(table -> site.targets().find(site.targetOf(table)).stream())
            .distinct()
            .toList();
    new Examination(site.targets().catalog()).checkRights(there.stream().map(this::use).toList());
    site.targets().writing(there.stream().map(table -> table.name().name()).toList());
  }

  /** What following surely does to a table that is there. */
  Examination.Use use(Table table) {
    Map<RowKind, Right> rights =
        Map.of(
            RowKind.INSERT,
            Right.INSERT,
            RowKind.UPDATE_AFTER,
            Right.UPDATE,
            RowKind.DELETE,
            Right.DELETE);
    return new Examination.Use(
        table,
        List.of(),
        Set.copyOf(Maps.filterKeys(rights, site.request().kinds()::contains).values()));
  }

  /** Takes the tables up that the command adds, as they are now. The book must be a rehearsal's. */
  void rehearse(String logName) {
    FollowBook book = site.book();
    boolean isNew = book.isNew();
    book.put(
        isNew
            ? new FollowRecord(
                logName,
                site.log().defaultSchema(),
                site.filter().expressions(),
                Map.of(),
                Set.of())
            : book.job());
    // Making room for these would rename a table.
    List<TableName> tables =
        (isNew ? site.log().tables(site.filter()) : added())
            .stream().filter(table -> !book.job().kept().contains(site.targetOf(table))).toList();
    adopt(
        tables.stream()
            .flatMap(name -> source.describe(name).stream())
            .map(Opening::layoutOf)
            .toList(),
        isNew ? site.request().copies() : site.request().copiesAdded(),
        () -> {});
    if (isNew) {
      checkBegun();
    }
  }

  /** Begins a job. If that is refused, the source is left as it was. */
  void begin(String logName) {
    FollowBook book = site.book();
    book.put(
        new FollowRecord(
            logName, site.log().defaultSchema(), site.filter().expressions(), Map.of(), Set.of()));
    try {
      startLog(site.request().start());
      checkBegun();
      new Debts(site).createTables();
    } catch (RuntimeException e) {
      if (!OutageException.isBehind(e)) {
        site.log().drop();
        book.reset();
      }
      throw e;
    }
  }

  /** Refuses what the user must first confirm. It changes nothing. */
  void check(Intent intent) {
    List<TableName> leftOut = leftOut().stream().map(FollowedTable::name).toList();
    if (!leftOut.isEmpty() && intent != Intent.RESUME) {
      throw new RefusedException(
          "This job follows "
              + Figures.firstOf(leftOut, ", ")
              + ", which the command leaves out.\n"
              + "Pass --resume to stop following those tables, or --name to begin a second job.");
    }
    if (!site.filter().expressions().equals(site.book().job().filter())) {
      checkNamed();
    }
    new Adoption(site).checkChosen(added());
    reloaded();
  }

  /** A reload of all tables needs nothing of the log so far, which may be gone. */
  void reload() {
    FollowBook book = site.book();
    FollowChoices choices = site.request().choices();
    List<FollowedTable> tables = reloaded();
    for (FollowedTable each : tables) {
      if (choices.ifExists() == IfExists.REPLACE) {
        book.into(each.target()).forEach(shard -> book.put(shard.owning()));
      }
      FollowedTable table = book.latest(each);
      Standing.Merge ofShared =
          choices.ifExists() == IfExists.FAIL ? Standing.Merge.UPSERT : choices.merge();
      new Staleness(site)
          .mark(
              table,
              new Standing.Stale(
                  choices.ifExists() == IfExists.REPLACE || site.mayReplace(table)
                      ? Standing.Merge.REPLACE
                      : ofShared,
                  false));
    }
    if (!tables.isEmpty() && tables.size() == book.tables().size()) {
      book.put(new LogRecord("", book.log().doubts(), book.log().events(), Set.of()));
    }
  }

  /** Stops following the tables that the command no longer chooses. */
  void leaveOut() {
    FollowBook book = site.book();
    for (FollowedTable table : leftOut()) {
      if (table.standing() instanceof Standing.Copying copy) {
        new Staleness(site).mark(table, copy.why());
      }
      site.log().release(List.of(table.name()));
      book.remove(table);
      site.siblings(table).forEach(shard -> book.put(shard.sharing()));
    }
  }

  /** Takes the job up again, once the events at its position are applied. */
  void resume() {
    FollowBook book = site.book();
    book.tables().stream()
        .filter(table -> !site.targetOf(table.name()).equalsIgnoreCase(table.target()))
        .forEach(
            table ->
                site.watcher()
                    .note(
                        "Table "
                            + table.name()
                            + " goes on into "
                            + table.target()
                            + ", where it has its rows."));
    if (book.log().position().isEmpty()) {
      startLog(book.tables().isEmpty() ? site.request().start() : new LogStart.Snapshot());
    }
    List<TableName> added = added();

    adopt(
        added.isEmpty() ? List.of() : site.log().capture(added, Map.of()),
        site.request().copiesAdded(),
        () -> book.put(book.job().with(added, null).choosing(site.filter().expressions())));
    book.tables().forEach(table -> checkTarget(book.latest(table)));
    book.job().tables(Outsider.PASSED_OVER).stream()
        .filter(site.log().tables(site.filter())::contains)
        .forEach(
            table ->
                site.log()
                    .obstacle(table)
                    .ifPresent(
                        why ->
                            site.watcher()
                                .warn("Table " + table + " is not followed yet. " + why)));
  }

  /**
   * With no copy, a job under a new name or address would miss all that its old self has not read.
   */
  private void checkUnclaimed(List<TableName> tables) {
    List<TableName> claimed =
        site.book().tablesOfOthers().stream()
            .filter(
                other ->
                    tables.contains(other.name())
                        && site.targetOf(other.name()).equalsIgnoreCase(other.target()))
            .map(FollowedTable::name)
            .toList();
    if (!claimed.isEmpty() && site.watcher().intent() != Intent.FRESH) {
      throw new RefusedException(
          "A job with another name or source address has followed "
              + Figures.firstOf(claimed, ", ")
              + " into this target.\n"
              + "Pass --resume to go on from its position, or --fresh if this source is another"
              + " shard.");
    }
  }

  /**
   * The position comes first, so that a table which appears meanwhile is in the log or in the list.
   */
  private void startLog(LogStart from) {
    FollowBook book = site.book();
    String position = site.log().start(from);
    List<TableName> tables =
        site.log().tables(site.filter()).stream()
            .filter(
                table -> book.table(table).isEmpty() && !book.job().outsiders().containsKey(table))
            .toList();
    new Adoption(site).checkChosen(tables);
    adopt(
        from instanceof LogStart.Snapshot
            ? site.log().capture(tables, Map.of())
            : site.log().captureAsOf(tables, position),
        site.request().copies(),
        () -> book.put(LogRecord.at(position)));
  }

  private void adopt(List<Layout> layouts, boolean copies, Runnable also) {
    new Cascades(site).check(layouts);
    new Adoption(site)
        .adopt(layouts, copies ? Adoption.Arrival.CHOSEN : Adoption.Arrival.CHOSEN_UNCOPIED, also);
  }

  /** Users drop and empty a target while its job is down. */
  private void checkTarget(FollowedTable table) {
    if (table.owes(FollowedTable.Owed.TABLE)) {
      return;
    }
    Optional<Table> live = site.targets().find(table.target());

    String cause;
    if (live.isEmpty()
        || table.columns().values().stream().anyMatch(name -> live.get().column(name).isEmpty())) {
      cause = "the target has lost the table or a column of it";
    } else if (table.standing() instanceof Standing.Following following
        && following.rows() == Standing.Rows.ALL_AND_ANY
        && !site.targets().catalog().hasRows(live.get())
        && site.log().tables(site.filter()).contains(table.name())
        && source.hasRows(table.layout().table())) {
      cause = "the target has been emptied";
    } else {
      return;
    }
    new Staleness(site).lost(table, cause);
  }

  /** A pattern may be meant for tables that are yet to come. */
  private void checkNamed() {
    List<String> known =
        Stream.concat(
                site.log().tables(site.filter()).stream(),
                site.book().tables().stream().map(FollowedTable::name))
            .flatMap(table -> Stream.of(table.toString(), site.qualified(table).toString()))
            .toList();
    for (String entry : site.request().named()) {
      if (!entry.contains("*") && !known.contains(entry.strip())) {
        throw new RefusedException(
            "--tables: the source has no table \""
                + entry
                + "\". "
                + Suggestions.offer(entry, source.tableNames()));
      }
    }
  }

  private List<FollowedTable> leftOut() {
    return site.book().tables().stream()
        .filter(table -> !site.filter().matches(table.name()))
        .toList();
  }

  /** A table that the old filter would have matched is one that the log is yet to bring. */
  private List<TableName> added() {
    FollowRecord job = site.book().job();
    TableFilter old = new TableFilter(job.filter(), site.log().defaultSchema());
    return site.log().tables(site.filter()).stream()
        .filter(table -> site.book().table(table).isEmpty())
        .filter(
            table ->
                !old.matches(table)
                    || (job.outsiders().get(table) == Outsider.IGNORED
                        && (site.policy().applies(ChangeKind.CREATE_TABLE)
                            || site.targets().find(site.targetOf(table)).isPresent())))
        .toList();
  }

  private List<FollowedTable> reloaded() {
    List<String> wanted = site.request().choices().reload();
    List<FollowedTable> tables = site.book().tables();
    List<String> names =
        wanted.isEmpty()
            ? List.of()
            : TableSelection.select(
                "--reload", wanted, tables.stream().map(table -> table.name().toString()).toList());
    return tables.stream().filter(table -> names.contains(table.name().toString())).toList();
  }

  private void checkBegun() {
    site.request()
        .types()
        .checkColumns(site.book().tables().stream().map(table -> table.layout().table()).toList());
    new Cascades(site).checkShards();
  }

  private static Layout layoutOf(Table table) {
    List<String> key =
        table.keys().stream()
            .map(Index::columns)
            .filter(
                names ->
                    names.stream().noneMatch(name -> table.column(name).orElseThrow().nullable()))
            .findFirst()
            .orElse(List.of());
    return Layout.matchedByName(table, null, key, "", "");
  }
}
