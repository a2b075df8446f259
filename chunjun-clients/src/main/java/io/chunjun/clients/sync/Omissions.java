package io.chunjun.clients.sync;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.JobContext;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells the user what a sync leaves behind in the source, and what in the target acts on its rows.
 */
final class Omissions {
  private Omissions() {}

  /** With a selection, only what belongs to the selected tables is listed. */
  static void list(
      SyncPlan plan, Catalog source, Catalog target, List<String> selection, JobContext context) {
    Set<TableName> copied = plan.models().stream().map(Table::name).collect(Collectors.toSet());
    source.otherObjects().stream()
        .filter(phrase -> selection.isEmpty() || belongsTo(phrase, copied))
        .forEach(context::omit);
    for (Table model : plan.models()) {
      source.heirs(model).stream()
          .filter(heir -> !copied.contains(heir))
          .forEach(heir -> context.omit(model.name() + ": the rows that it shows from " + heir));
      Table existing = plan.existing().get(model.name().name());
      if (existing != null && !plan.marks().containsKey(model.name().name())) {
        listLacks(model, existing, context);
      }
    }
    if (!plan.existing().isEmpty()) {
      Set<TableName> written =
          plan.existing().values().stream().map(Table::name).collect(Collectors.toSet());
      target.otherObjects().stream()
          .filter(phrase -> phrase.startsWith("trigger ") && belongsTo(phrase, written))
          .forEach(
              phrase ->
                  context.note("The target's " + phrase + " stays on, and can change the rows."));
    }
  }

  private static void listLacks(Table model, Table existing, JobContext context) {
    String why = ", as the table exists already";
    model.foreignKeys().stream()
        .filter(key -> existing.foreignKeys().stream().noneMatch(key::joinsSameAs))
        .forEach(key -> context.omit(model.name() + ": foreign key " + key.name() + why));
    model.indexes().stream()
        .filter(
            index ->
                existing.allIndexes().stream()
                    .noneMatch(
                        own ->
                            own.name().endsWith(index.name())
                                || own.columns().equals(index.columns())))
        .forEach(index -> context.omit(model.name() + ": index " + index.name() + why));
  }

  private static boolean belongsTo(String phrase, Set<TableName> tables) {
    int on = phrase.lastIndexOf(" on ");
    return on >= 0 && tables.contains(TableName.of(phrase.substring(on + " on ".length())));
  }
}
