package io.chunjun.clients.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.LoadOrder;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * For {@code --if-exists replace}: the tables that take the new rows until all of them are there,
 * so that a failure leaves the old ones.
 */
final class Staging {
  private static final String PREFIX = Catalog.OWN_TABLE_PREFIX + "_new_";

  private final Catalog target;
  private final Map<String, Table> replaced = new LinkedHashMap<>();

  /** {@code isStaged} tells from a model's name whether its existing table gets a stage. */
  Staging(SyncPlan plan, Catalog target, Predicate<String> isStaged) {
    this.target = target;
    plan.existing().entrySet().stream()
        .filter(entry -> isStaged.test(entry.getKey()))
        .forEach(entry -> replaced.put(entry.getKey(), entry.getValue()));
  }

  /** How the names of a model's stages start. */
  static String prefixFor(String model) {
    return PREFIX + Hashing.farmHashFingerprint64().hashString(model, UTF_8);
  }

  /** A stage's {@link #prefixFor prefix}; any other table's name. */
  static String stemOf(String name) {
    return name.startsWith(PREFIX) ? name.substring(0, name.lastIndexOf('_')) : name;
  }

  boolean isEmpty() {
    return replaced.isEmpty();
  }

  /** Drops the stages among these tables that this run has no use for. */
  void dropOthers(Stream<String> tables) {
    Set<String> own = replaced.keySet().stream().map(this::nameFor).collect(Collectors.toSet());
    drop(tables.filter(name -> name.startsWith(PREFIX) && !own.contains(name)).distinct());
  }

  /** A message with each stage's name replaced by its table's. */
  String inUsersTerms(String message) {
    String text = message;
    for (Map.Entry<String, Table> entry : replaced.entrySet()) {
      text = text.replace(nameFor(entry.getKey()), entry.getValue().name().name());
    }
    return text;
  }

  boolean has(String model) {
    return replaced.containsKey(model);
  }

  /** The stage of a model's table, which is created if it is missing. */
  Table of(Table model) {
    String name = nameFor(model.name().name());
    if (target.describe(name).isEmpty()) {
      target.create(
          List.of(
              new NewTable(
                  bareCopy(requireNonNull(replaced.get(model.name().name())), model, name),
                  Map.of())));
    }
    return target.describe(name).orElseThrow();
  }

  /** Replaces the rows of all tables in one transaction. The stages stay as they are. */
  void publish(UnaryOperator<Table> duringLoad) {
    if (replaced.isEmpty()) {
      return;
    }
    LoadOrder order = new LoadOrder(replaced.values().stream().map(duringLoad).toList());
    List<Map.Entry<String, Table>> parentsFirst =
        replaced.entrySet().stream()
            .sorted(Comparator.comparingInt(entry -> order.of(entry.getValue()).stage()))
            .toList();
    target.publish(
        parentsFirst.stream().map(Map.Entry::getValue).toList(),
        parentsFirst.stream()
            .map(entry -> target.describe(nameFor(entry.getKey())).orElseThrow())
            .toList());
  }

  void drop() {
    drop(replaced.keySet().stream().map(this::nameFor));
  }

  private void drop(Stream<String> names) {
    target.drop(
        names.filter(name -> target.describe(name).isPresent()).map(TableName::of).toList());
  }

  /** A table that the user has altered gets another stage, and so a new run. */
  private String nameFor(String model) {
    Table table = requireNonNull(replaced.get(model));
    Index key = table.primaryKey();
    String shape =
        table.columns().stream()
                .map(column -> column.name() + column.raw().declaration() + column.nullable())
                .toList()
                .toString()
            + (key == null ? "" : key.columns());
    return prefixFor(model) + "_" + Hashing.crc32c().hashString(shape, UTF_8);
  }

  /** The columns that the model fills, with their types and nothing else but the primary key. */
  private static Table bareCopy(Table table, Table model, String name) {
    List<Column> columns =
        model.columns().stream().flatMap(column -> table.column(column.name()).stream()).toList();
    List<String> names = columns.stream().map(Column::name).toList();
    Index key = table.primaryKey();
    boolean keeps = key != null && key.isPlain() && names.containsAll(key.columns());
    return table.bare(name, columns, keeps ? requireNonNull(key).columns() : List.of());
  }
}
