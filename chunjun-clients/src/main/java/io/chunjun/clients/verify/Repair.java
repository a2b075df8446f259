package io.chunjun.clients.verify;

import com.google.common.collect.Lists;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.connector.Written;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.row.RowBatch;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes differences into the target's open transaction. A row that it refuses spoils no other. */
record Repair(List<Comparison> comparisons, ChangeWriter target) {
  /** Writes some differences of one type and table. */
  @FunctionalInterface
  private interface Statement {
    void run(Comparison comparison, List<Difference> rows) throws RowsRefusedException;
  }

  /**
   * Parents must come before their children. Returns them all, with an obstacle for each that is
   * left.
   */
  List<Difference> of(List<Difference> differences) {
    IdentityHashMap<Difference, String> refused = new IdentityHashMap<>();
    List<Difference> left = differences.stream().filter(each -> each.obstacle().isEmpty()).toList();
    // One row can make way for another, as when it frees a unique value.
    for (int before = Integer.MAX_VALUE; !left.isEmpty() && left.size() < before; ) {
      before = left.size();
      refused.clear();
      List<List<Difference>> tables = byTable(left);
      for (List<Difference> table : tables) {
        apply(only(table, Difference.Type.CHANGED), this::update, refused);
        apply(only(table, Difference.Type.MISSING), this::insert, refused);
      }
      Lists.reverse(tables)
          .forEach(table -> apply(only(table, Difference.Type.EXTRA), this::delete, refused));
      left = left.stream().filter(refused::containsKey).toList();
    }
    byTable(only(left, Difference.Type.CHANGED)).stream()
        .filter(this::replaceTogether)
        .forEach(rows -> rows.forEach(refused::remove));
    return differences.stream().map(each -> each.hindered(refused.getOrDefault(each, ""))).toList();
  }

  private void apply(
      List<Difference> rows, Statement statement, IdentityHashMap<Difference, String> refused) {
    if (rows.isEmpty()) {
      return;
    }
    try {
      target.attempt(() -> statement.run(comparisons.get(rows.get(0).comparison()), rows));
    } catch (RowsRefusedException e) {
      if (rows.size() == 1) {
        refused.put(rows.get(0), String.valueOf(e.getMessage()));
      } else {
        apply(rows.subList(0, rows.size() / 2), statement, refused);
        apply(rows.subList(rows.size() / 2, rows.size()), statement, refused);
      }
    }
  }

  /** Rows that have swapped unique values can only go and come back, if nothing is lost by that. */
  private boolean replaceTogether(List<Difference> rows) {
    Comparison comparison = comparisons.get(rows.get(0).comparison());
    Written written = comparison.written();
    if (rows.size() < 2
        || !comparison.dependents().isEmpty()
        || written.keepsOnNull()
        || written.table().columns().stream()
            .anyMatch(
                column -> !column.isGenerated() && comparison.positionOf(column.name()) < 0)) {
      return false;
    }
    try {
      target.attempt(
          () -> {
            delete(comparison, rows);
            insert(comparison, rows);
          });
      return true;
    } catch (RowsRefusedException e) {
      return false;
    }
  }

  private void insert(Comparison comparison, List<Difference> rows) throws RowsRefusedException {
    Written written = comparison.written();
    RowBatch batch = RowBatch.of(comparison.columns());
    for (Difference row : rows) {
      for (long copy = 0; copy < row.count(); copy++) {
        add(batch, row.source());
        if (batch.isFull()) {
          target.write(key(comparison), written.columns(), WriteMode.INSERT, batch);
          batch = batch.next();
        }
      }
    }
    if (batch.size() > 0) {
      target.write(key(comparison), written.columns(), WriteMode.INSERT, batch);
    }
  }

  /** It sets all columns, or one that stamps each update would become a difference. */
  private void update(Comparison comparison, List<Difference> rows) throws RowsRefusedException {
    List<Integer> key = comparison.key();
    List<Integer> values =
        IntStream.range(0, comparison.columns().size())
            .boxed()
            .filter(column -> !key.contains(column))
            .toList();
    List<Integer> bound = Stream.concat(values.stream(), key.stream()).toList();
    RowBatch batch = RowBatch.of(pick(comparison.columns(), bound));
    for (Difference row : rows) {
      List<@Nullable Object> cells = new ArrayList<>(row.target());
      row.columns().forEach(column -> cells.set(column, row.source().get(column)));
      add(batch, pick(cells, bound));
    }
    target.update(key(comparison), pick(comparison.written().columns(), values), batch);
  }

  private void delete(Comparison comparison, List<Difference> rows) throws RowsRefusedException {
    for (Comparison.Dependent dependent : comparison.dependents()) {
      if (dependent.actsOnDelete()) {
        checkUnused(comparison, dependent, rows);
      }
    }
    List<Difference> byKey = rows.stream().filter(Difference::isAlone).toList();
    if (!byKey.isEmpty()) {
      target.delete(key(comparison), targets(comparison, byKey, comparison.key()));
    }
    List<Difference> byValues = rows.stream().filter(row -> !row.isAlone()).toList();
    RowBatch batch = targets(comparison, byValues, comparison.compared());
    ChangeWriter.Match all =
        ChangeWriter.Match.exactly(
            comparison.written().table(),
            pick(comparison.written().columns(), comparison.compared()));
    for (int row = 0; row < byValues.size(); row++) {
      for (long copy = 0; copy < byValues.get(row).count(); copy++) {
        if (!target.deleteOne(all, batch, row)) {
          throw new RowsRefusedException(List.of(), "the target does not find it by its values");
        }
      }
    }
  }

  /** The database would go on to rows that are not extra, or not even this job's. */
  private void checkUnused(
      Comparison comparison, Comparison.Dependent dependent, List<Difference> rows)
      throws RowsRefusedException {
    List<Integer> referred =
        dependent.key().parentColumns().stream().map(comparison::positionOf).toList();
    List<Column> referring =
        dependent.key().columns().stream()
            .map(name -> dependent.table().column(name).orElseThrow())
            .toList();
    if (referred.contains(-1)
        || target.hasAny(
            new ChangeWriter.Match(dependent.table(), referring, Set.copyOf(referring)),
            targets(comparison, rows, referred))) {
      throw new RowsRefusedException(
          List.of(),
          "deleting it could change rows of "
              + dependent.table().name()
              + ", by the foreign key "
              + dependent.key().name());
    }
  }

  private static ChangeWriter.Match key(Comparison comparison) {
    return ChangeWriter.Match.exactly(comparison.written().table(), comparison.written().key());
  }

  private static RowBatch targets(
      Comparison comparison, List<Difference> rows, List<Integer> columns) {
    RowBatch batch = RowBatch.of(pick(comparison.columns(), columns));
    rows.forEach(row -> add(batch, pick(row.target(), columns)));
    return batch;
  }

  private static void add(RowBatch batch, List<@Nullable Object> values) {
    for (int column = 0; column < values.size(); column++) {
      batch.column(column).add(values.get(column));
    }
    batch.endRow();
  }

  private static <T extends @Nullable Object> List<T> pick(List<T> all, List<Integer> positions) {
    return positions.stream().map(all::get).toList();
  }

  private static List<Difference> only(List<Difference> rows, Difference.Type type) {
    return rows.stream().filter(row -> row.type() == type).toList();
  }

  private static List<List<Difference>> byTable(List<Difference> rows) {
    return List.copyOf(
        rows.stream()
            .collect(
                Collectors.groupingBy(
                    Difference::comparison, LinkedHashMap::new, Collectors.toList()))
            .values());
  }
}
