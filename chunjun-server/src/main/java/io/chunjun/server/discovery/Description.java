package io.chunjun.server.discovery;

import io.chunjun.clients.cli.TargetModels;
import io.chunjun.clients.job.Job;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Database;
import io.chunjun.core.transform.Steps;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks for some tables' columns, and for the types that these have or would get in a target. */
public record Description(End source, End target, List<String> tables)
    implements Question<Description.Tables> {
  /** The answer. */
  public record Tables(List<OfTable> tables) {}

  /**
   * One table.
   *
   * @param rows an estimate; negative if there is none
   * @param exists whether the target has it
   * @param key the proposed one
   * @param cursors the columns that can be polled, from the best
   */
  public record OfTable(
      String name,
      long rows,
      boolean exists,
      List<OfColumn> columns,
      List<String> key,
      List<String> cursors) {}

  /** {@code mapped} is empty if the target is no database, or its table lacks the column. */
  public record OfColumn(String name, String type, boolean nullable, String mapped) {}

  @Override
  public Class<Tables> answerType() {
    return Tables.class;
  }

  @Override
  public Tables answer(Reach reach) {
    List<Table> models = models(reach);
    if (!Reach.isDatabase(reach.connector(target))) {
      return new Tables(
          models.stream().map(model -> described(model, Optional.empty(), false)).toList());
    }
    try (Database database = reach.target(target)) {
      return new Tables(
          models.stream().map(model -> described(model, database.catalog())).toList());
    }
  }

  /** Outside a database, {@code tables} has the one name that the rows get in the target. */
  private List<Table> models(Reach reach) {
    if (Reach.isDatabase(reach.connector(source))) {
      try (Database database = reach.source(source)) {
        return tables.stream().map(name -> Reach.table(database, name)).toList();
      }
    }
    Job.Side reader = reach.reader(source);
    Table model = TargetModels.of(reader, Steps.NONE, reach.context());
    return tables.stream().limit(1).map(name -> model.named(TableName.of(name))).toList();
  }

  private static OfTable described(Table model, Catalog catalog) {
    Optional<Table> existing = catalog.describe(model.name().name());
    return described(
        model,
        existing.or(
            () ->
                catalog
                    .rehearse(List.of(new NewTable(model.withForeignKeys(List.of()), Map.of())))
                    .tables()
                    .stream()
                    .findFirst()),
        existing.isPresent());
  }

  private static OfTable described(Table model, Optional<Table> written, boolean exists) {
    List<String> key = model.keys().stream().findFirst().map(Index::columns).orElse(List.of());
    return new OfTable(
        model.name().name(),
        model.estimatedRows(),
        exists,
        model.columns().stream()
            .map(
                column ->
                    new OfColumn(
                        column.name(),
                        column.raw().declaration(),
                        column.nullable(),
                        written
                            .flatMap(table -> table.column(column.name()))
                            .map(copy -> copy.raw().declaration())
                            .orElse("")))
            .toList(),
        key,
        Cursors.of(model.columns(), key));
  }
}
