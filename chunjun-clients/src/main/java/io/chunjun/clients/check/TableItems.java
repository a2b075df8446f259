package io.chunjun.clients.check;

import com.google.common.base.Ascii;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.ReadOrder;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.RowFitter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The items that every kind of job has for its tables. */
public record TableItems(Checklist list) {
  private static final long MANY_ROWS = 1_000_000;
  private static final int LONGEST_SPLIT = 100;
  private static final int LONGEST_TYPE = 60;

  public void table(SourceTable source, String target) {
    list.pass(
        Finding.Topic.TABLE,
        source.label()
            + " to "
            + target
            + (source.estimatedRows() < 0
                ? ""
                : ": about " + Figures.count(source.estimatedRows(), "row")));
  }

  /** The columns pair up by position. */
  public void types(String table, List<Column> sources, List<Column> targets, FitPolicy policy) {
    for (int i = 0; i < Math.min(sources.size(), targets.size()); i++) {
      Column source = sources.get(i);
      Column target = targets.get(i);
      List<String> losses = Losses.of(source, target, policy);
      String pair =
          table
              + "."
              + target.name()
              + ": "
              + (source.name().equals(target.name()) ? "" : source.name() + " ")
              + shown(source)
              + " to "
              + shown(target);
      list.add(
          losses.isEmpty()
              ? Finding.passed(Finding.Topic.TYPE, pair)
              : Finding.warned(Finding.Topic.TYPE, pair + " " + String.join("; ", losses)));
    }
  }

  /** Cutting reads bounds and counts, and no rows. */
  public void splits(SourceSide source, List<ReadOrder> orders, int parallelism) {
    list.attempt(
        Finding.Topic.SPLITS,
        () -> {
          List<SplitPlan> plans = source.plan(parallelism, orders);
          for (int table = 0; table < plans.size(); table++) {
            SourceTable read = source.tables().get(table);
            List<String> splits = plans.get(table).splits();
            String how =
                splits.size() == 1
                    ? "read whole"
                    : Figures.count(splits.size(), "split")
                        + ", of which the second is "
                        + Ascii.truncate(splits.get(1), LONGEST_SPLIT, "...");
            boolean isSlow =
                splits.size() == 1 && parallelism > 1 && read.estimatedRows() > MANY_ROWS;
            list.add(
                isSlow
                    ? Finding.warned(
                        Finding.Topic.SPLITS,
                        read.label()
                            + ": read whole by one channel, and again after a crash. Give it a key")
                    : Finding.passed(Finding.Topic.SPLITS, read.label() + ": " + how));
          }
        });
  }

  /** A table that a sync fills, and its target if that is there. */
  public record Copy(SourceTable source, NewTable model, Optional<Table> existing) {
    String name() {
      return model.model().name().name();
    }
  }

  public void copies(List<Copy> copies, Catalog catalog, FitPolicy policy) {
    Map<String, NewTable> missing = new LinkedHashMap<>();
    copies.stream()
        .filter(copy -> copy.existing.isEmpty())
        .forEach(copy -> missing.putIfAbsent(copy.name(), copy.model));
    Map<String, Table> created = new HashMap<>();
    if (!missing.isEmpty()) {
      list.add(
          catalog
              .obstacleToCreating()
              .map(why -> Finding.failed(Finding.Topic.GRANTS, "in the target, " + why))
              .orElse(
                  Finding.passed(
                      Finding.Topic.GRANTS, "no right to create tables is found lacking")));
      list.ask(Finding.Topic.DDL, () -> catalog.rehearse(List.copyOf(missing.values())))
          .ifPresent(
              rehearsal -> {
                rehearsal
                    .statements()
                    .forEach(statement -> list.pass(Finding.Topic.DDL, statement.strip()));
                rehearsal.tables().forEach(table -> created.put(table.name().name(), table));
              });
    }
    for (Copy copy : copies) {
      table(copy.source, copy.name() + (copy.existing.isEmpty() ? ", which is new" : ""));
      copy.existing
          .or(() -> Optional.ofNullable(created.get(copy.name())))
          .ifPresent(
              target ->
                  list.attempt(
                      Finding.Topic.TYPE,
                      () -> {
                        List<Column> targets = sameNames(copy.model.model(), target);
                        RowFitter.check(copy.name(), copy.source.columns(), targets, policy);
                        types(copy.name(), copy.source.columns(), targets, policy);
                      }));
    }
  }

  private static List<Column> sameNames(Table model, Table existing) {
    return model.columnNames().stream().map(existing::columnToWrite).toList();
  }

  private static String shown(Column column) {
    return column.raw().declaration().isEmpty()
        ? "any"
        : Ascii.truncate(column.raw().declaration(), LONGEST_TYPE, "...");
  }
}
