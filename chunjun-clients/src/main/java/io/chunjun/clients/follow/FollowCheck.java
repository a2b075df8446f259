package io.chunjun.clients.follow;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.chunjun.clients.check.Checklist;
import io.chunjun.clients.check.TableItems;
import io.chunjun.clients.sync.DatabaseSync;
import io.chunjun.clients.sync.IfExists;
import io.chunjun.clients.sync.SyncPlan;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Examination;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.follow.Cascade;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.TableFilter;
import io.chunjun.restore.FollowBook;
import io.chunjun.restore.FollowView;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.Standing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Lists what a job that follows a log would meet at its start. It changes nothing. */
public record FollowCheck(
    Checklist list, Database source, Database target, FollowRequest request, int parallelism) {
  public void run() {

    SyncPlan.checkApart(source.catalog(), target.catalog());
    String key = FollowBook.keyOf(source.identity(), request.name());
    Optional<FollowView> job = FollowView.find(target, key);
    list.attempt(
        Finding.Topic.LOG,
        () -> {
          try (ChangeLog log =
              Follower.logOf(
                  source,
                  job.map(found -> found.job().log())
                      .orElse(Follower.logName(source, target, request.name())))) {
            if (list.attempt(Finding.Topic.LOG, log::check)) {
              list.pass(
                  Finding.Topic.LOG,
                  "the source's settings and this user's rights let the job read its log");
              tables(log, job.map(FollowView::tables).orElse(List.of()));
            }
          }
        });
    Optional<String> noLedger =
        target.ledgerToRead().isPresent()
            ? Optional.empty()
            : target.catalog().obstacleToCreating();
    list.add(
        noLedger
            .map(
                why ->
                    Finding.failed(
                        Finding.Topic.GUARANTEE,
                        "following needs a ledger in the target, and " + why))
            .orElse(Finding.EXACTLY_ONCE));
    list.passOtherwise(Finding.Topic.CASCADES, "the log shows all that foreign keys do");
    list.passOtherwise(Finding.Topic.DDL, "none would run at the start");
  }

  private void tables(ChangeLog log, List<FollowedTable> followed) {
    TableFilter filter =
        new TableFilter(request.filter().apply(log.defaultSchema()), log.defaultSchema());
    Map<TableName, FollowedTable> known = Maps.uniqueIndex(followed, FollowedTable::name);
    Catalog catalog = target.catalog();
    TableItems items = new TableItems(list);
    List<Table> copied = new ArrayList<>();
    List<TableItems.Copy> copies = new ArrayList<>();
    List<Examination.Use> uses = new ArrayList<>();
    for (TableName name : log.tables(filter)) {
      Table table = source.catalog().describe(name).orElseThrow();
      log.obstacle(name)
          .ifPresent(
              why ->
                  list.add(
                      new Finding(
                          followed.isEmpty() ? Finding.Level.FAILED : Finding.Level.WARNED,
                          Finding.Topic.LOG,
                          "table " + name + " cannot be followed: " + why)));
      table.foreignKeys().stream()
          .filter(key -> !log.logsCascades() && Cascade.acts(key))
          .forEach(key -> list.add(cascade(table, key, filter)));
      FollowedTable planned = known.getOrDefault(name, planned(table, log));
      NewTable model = new Models(catalog.alterations(), request).of(planned);
      Optional<Table> existing = catalog.describe(planned.target());
      Set<String> written = Models.namesOf(planned).keySet();
      List<Column> columns =
          DatabaseSync.inUtc(planned.layout().table()).columns().stream()
              .filter(column -> written.contains(column.name()))
              .toList();
      copies.add(
          new TableItems.Copy(
              new SourceTable(name.toString(), columns, table.estimatedRows()), model, existing));
      existing.ifPresent(there -> uses.add(Opening.use(there)));
      if (!known.containsKey(name) && request.copies()) {
        copied.add(table);
        if (request.choices().ifExists() == IfExists.FAIL
            && followed.stream().noneMatch(other -> other.target().equals(planned.target()))
            && existing.filter(catalog::hasRows).isPresent()) {
          list.add(Finding.failed(Finding.Topic.TABLE, Adoption.oldRows(planned.target())));
        }
      }
    }
    items.copies(copies, catalog, request.fit());
    list.addAll(
        new Examination(catalog)
            .of(uses).stream().filter(item -> item.topic() != Finding.Topic.CASCADES).toList());
    list.attempt(
        Finding.Topic.GRANTS,
        () -> {
          SourceSide reading = source.source(copied);
          list.addAll(reading.examine());
          items.splits(reading, Collections.nCopies(copied.size(), ReadOrder.ANY), parallelism);
        });
  }

  private Finding cascade(Table table, ForeignKey key, TableFilter filter) {
    if (filter.matches(key.parent())) {
      return Finding.passed(
          Finding.Topic.CASCADES,
          "the log leaves out what "
              + key.name()
              + " does to "
              + table.name()
              + ", so the job does it in the target");
    }
    return request.choices().ignoresCascades()
        ? Finding.warned(
            Finding.Topic.CASCADES,
            "rows of " + table.name() + " will differ when " + key.name() + " acts on them")
        : Finding.failed(Finding.Topic.CASCADES, Cascades.blindness(key, table.name()));
  }

  /** The table as a new job would take it up. */
  private FollowedTable planned(Table table, ChangeLog log) {
    TableName qualified =
        new TableName(
            requireNonNullElse(table.name().schema(), log.defaultSchema()), table.name().name());
    Layout layout =
        Layout.matchedByName(
            table,
            null,
            table.keys().stream().findFirst().map(Index::columns).orElse(List.of()),
            "",
            "");
    Map<Integer, String> columns = new HashMap<>();
    IntStream.range(0, layout.ids().size())
        .forEach(
            i ->
                columns.put(
                    layout.ids().get(i),
                    request.names().column(qualified, table.columnNames().get(i))));
    return new FollowedTable(
        "",
        layout,
        request.names().table(qualified, log.database()).name(),
        columns,
        false,
        Set.of(),
        new Standing.Stale(Standing.Merge.APPEND, false));
  }
}
