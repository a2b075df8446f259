package io.chunjun.clients.sync;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.LoadOrder;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The foreign keys of existing target tables that no load order satisfies. They are taken off for
 * the load and put back, checked, after it.
 *
 * <p>Invariant: a key is taken off only if the source has it too and its table is marked, so that
 * the next sync restores it after a crash.
 */
final class CircularKeys {
  private record Held(String model, Table table, ForeignKey key) {}

  private final Catalog target;
  private final List<Held> circular = new ArrayList<>();
  private final List<Held> off = new ArrayList<>();

  private boolean takenOff;

  CircularKeys(SyncPlan plan, Catalog target) {
    this.target = target;
    LoadOrder order =
        new LoadOrder(
            target.enforcesForeignKeys() ? List.copyOf(plan.existing().values()) : List.of());
    for (Table model : plan.models()) {
      Table table = plan.existing().get(model.name().name());
      if (table != null) {
        table.foreignKeys().stream()
            .filter(
                key ->
                    order.isCircular(table, key)
                        && model.foreignKeys().stream().anyMatch(key::joinsSameAs))
            .forEach(key -> circular.add(new Held(model.name().name(), table, key)));
      }
    }
  }

  /** The names of the models whose tables are concerned. */
  Set<String> tables() {
    return circular.stream().map(Held::model).collect(Collectors.toSet());
  }

  /** The table as it will be during the load. */
  Table without(Table table) {
    List<ForeignKey> keys = new ArrayList<>(table.foreignKeys());
    circular.stream()
        .filter(held -> held.table.name().equals(table.name()))
        .forEach(held -> keys.remove(held.key));
    return table.withForeignKeys(keys);
  }

  boolean areOff() {
    return takenOff;
  }

  void takeOff() {
    takenOff = true;
    for (Held held : circular) {
      target.dropForeignKey(held.table, held.key);
      off.add(held);
    }
  }

  /** Returns a message for each key that the rows now break. */
  List<String> putBack() {
    List<String> failures = new ArrayList<>();
    for (Held held : off) {
      try {
        target.addForeignKey(held.table, held.key);
      } catch (OutageException e) {
        throw e;
      } catch (JobFailedException e) {
        failures.add(e.getMessage());
      }
    }
    off.clear();
    return failures;
  }
}
