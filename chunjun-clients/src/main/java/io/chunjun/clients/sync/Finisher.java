package io.chunjun.clients.sync;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.Unfinished;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Turns loaded tables into a database that an application can use. Each step is tried even if
 * another fails, and a table stays marked until all of its steps have worked.
 */
final class Finisher {
  private final Catalog target;
  private final Map<String, Unfinished> marks;
  private final Consumer<String> showStep;
  private final List<String> failures = new ArrayList<>();
  private final Set<String> failed = new HashSet<>();

  Finisher(Catalog target, Map<String, Unfinished> marks, Consumer<String> showStep) {
    this.target = target;
    this.marks = marks;
    this.showStep = showStep;
  }

  /** The tables stand at the positions of their models. Returns a message for each failed step. */
  List<String> finish(List<Table> models, List<Table> tables) {
    for (int i = 0; i < models.size(); i++) {
      Table model = models.get(i);
      Table table = tables.get(i);
      if (marks.get(model.name().name()) == Unfinished.EVERYTHING) {
        model.indexes().stream()
            .filter(index -> table.indexes().stream().noneMatch(built -> isSame(index, built)))
            .forEach(
                index ->
                    step(
                        model,
                        "Building index " + index.name(),
                        () -> target.addIndex(model, index)));
      }
    }
    // Foreign keys need their parents' unique indexes, and native features can need both.
    for (int i = 0; i < models.size(); i++) {
      Table model = models.get(i);
      Table table = tables.get(i);
      if (marks.containsKey(model.name().name())) {
        List<ForeignKey> present = table.foreignKeys();
        model.foreignKeys().stream()
            .filter(key -> present.stream().noneMatch(key::joinsSameAs))
            .forEach(
                key ->
                    step(
                        model,
                        "Checking foreign key " + key.name(),
                        () -> target.addForeignKey(model, key)));
      }
    }
    for (int i = 0; i < models.size(); i++) {
      Table model = models.get(i);
      Table table = tables.get(i);
      if (marks.get(model.name().name()) == Unfinished.EVERYTHING) {
        step(model, "Completing", () -> target.complete(model));
      }
      step(model, "Advancing the numbering", () -> target.advanceNumbering(table, model));
    }
    target.markFinished(marks.keySet().stream().filter(name -> !failed.contains(name)).toList());
    return failures;
  }

  /** Whether an earlier sync built this index, perhaps under a name that it had to change. */
  private static boolean isSame(Index wanted, Index built) {
    boolean alike =
        wanted.portable()
            && wanted.unique() == built.unique()
            && built.portable()
            && wanted.parts().equals(built.parts());
    return alike || built.name().equals(wanted.name());
  }

  private void step(Table model, String what, Runnable action) {
    showStep.accept(model.name() + ": " + what);
    try {
      action.run();
    } catch (OutageException e) {
      throw e;
    } catch (JobFailedException e) {
      failures.add(e.getMessage());
      failed.add(model.name().name());
    }
  }
}
