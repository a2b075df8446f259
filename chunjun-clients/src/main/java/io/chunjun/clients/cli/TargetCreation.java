package io.chunjun.clients.cli;

import io.chunjun.clients.check.Checklist;
import io.chunjun.clients.check.TableItems;
import io.chunjun.clients.job.Job;
import io.chunjun.clients.run.Run;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Capability;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.fit.FitPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Creates the missing tables of a job that says so, or checks that it could. */
record TargetCreation(Job job, Map<String, String> types, Run run) {
  static Optional<TargetCreation> of(Job job, Run run) {
    return Optional.ofNullable(job.creates()).map(types -> new TargetCreation(job, types, run));
  }

  void create() {
    forEachMissing(
        (blueprint, table) -> {
          blueprint.catalog().create(List.of(table));
          run.note("Created table " + table.model().name() + ".");
        });
  }

  /** Returns whether a table is missing, so that the job itself cannot be opened yet. */
  boolean check(Checklist list) {
    return forEachMissing(
        (blueprint, table) -> {
          Table model = table.model();
          list.pass(Finding.Topic.CONNECTION, "the source and the target are reached");
          new TableItems(list)
              .copies(
                  List.of(
                      new TableItems.Copy(
                          new SourceTable("the job's rows", model.columns(), -1),
                          table,
                          Optional.empty())),
                  blueprint.catalog(),
                  FitPolicy.from(job.writer().options(), job.zone()));
        });
  }

  private boolean forEachMissing(BiConsumer<Store.Blueprint, NewTable> action) {
    JobContext context = run.context(job.readers(), job.zone());
    try (Store store = job.writer().connector().inspectWriter(job.writer().options(), context)) {
      List<String> missing = store.missing();
      if (missing.isEmpty()) {
        return false;
      }
      Table model = store.asWritten(TargetModels.of(job, context));
      for (String column : types.keySet()) {
        if (!model.columnNames().contains(column)) {
          throw new RefusedException(
              "setting.columnTypes: the job writes no column \""
                  + column
                  + "\". "
                  + Suggestions.offer(column, model.columnNames()));
        }
      }
      for (String name : missing) {
        Store.Blueprint blueprint =
            store
                .blueprint(model.named(TableName.of(name)))
                .orElseThrow(() -> Capability.CREATE_TABLE.lackedBy(store.connector()));
        action.accept(blueprint, new NewTable(blueprint.table(), types));
      }
      return true;
    }
  }
}
