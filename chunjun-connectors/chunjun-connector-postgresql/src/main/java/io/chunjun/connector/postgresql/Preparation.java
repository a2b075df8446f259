package io.chunjun.connector.postgresql;

import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an existing table needs before it can take all of its model's rows. */
final class Preparation {
  private static final Pattern ADDED =
      Pattern.compile(
          "(?s)(ALTER TABLE .*?) ADD (CONSTRAINT (?:\"(?:[^\"]|\"\")*\"|\\S+)) .* NOT VALID");

  private Preparation() {}

  /**
   * Adds the model's newer partitions, and drops the NOT VALID constraints that both have: old rows
   * may break those.
   */
  static List<String> steps(Table table, Table model, Syntax syntax) {
    List<String> steps = new ArrayList<>();
    boolean partitionedAlike =
        table
            .featuresAt(NativeFeature.Place.AFTER_COLUMNS)
            .equals(model.featuresAt(NativeFeature.Place.AFTER_COLUMNS));
    List<String> partitions = partitions(table);
    // With a default partition every row has a place, and a new one could clash with its rows.
    if (partitionedAlike
        && partitions(model).containsAll(partitions)
        && partitions.stream().noneMatch(sql -> sql.contains(" DEFAULT "))) {
      partitions(model).stream().filter(sql -> !partitions.contains(sql)).forEach(steps::add);
    }
    for (NativeFeature feature : table.features()) {
      Matcher added = ADDED.matcher(feature.sql());
      if (added.matches() && model.features().contains(feature)) {
        steps.add(
            added.group(1)
                + " DROP CONSTRAINT IF EXISTS"
                + added.group(2).substring("CONSTRAINT".length()));
      }
    }
    table.foreignKeys().stream()
        .filter(
            key -> key.nativeClause().endsWith(" NOT VALID") && model.foreignKeys().contains(key))
        .forEach(
            key ->
                steps.add(
                    "ALTER TABLE "
                        + syntax.quote(table.name())
                        + " DROP CONSTRAINT IF EXISTS "
                        + syntax.quote(key.name())));
    return steps;
  }

  private static List<String> partitions(Table table) {
    return table.features().stream()
        .map(NativeFeature::sql)
        .filter(TableFeatures::createsPartition)
        .toList();
  }
}
