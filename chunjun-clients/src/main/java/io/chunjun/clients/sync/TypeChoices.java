package io.chunjun.clients.sync;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The types that the user chose for created columns. A column's own choice wins over one for its
 * full source type, and that over one for the bare type name.
 *
 * @param byColumn keyed by {@code table.column}
 */
public record TypeChoices(Map<String, String> byColumn, Map<String, String> bySourceType) {

  /** Refuses a choice that applies to no column of these tables. */
  void check(List<Table> tables) {
    Set<String> columns = new LinkedHashSet<>();
    Set<String> types = new LinkedHashSet<>();
    for (Table table : tables) {
      for (Column column : table.columns()) {
        columns.add(path(table, column));
        types.addAll(spellings(column));
      }
    }
    for (String column : byColumn.keySet()) {
      if (!columns.contains(column)) {
        throw new RefusedException(
            "--column-type: there is no column \""
                + column
                + "\" to copy. "
                + Suggestions.offer(column, columns));
      }
    }
    for (String type : bySourceType.keySet()) {
      if (!types.contains(normal(type))) {
        throw new RefusedException(
            "--map-type: no column to copy has the type \""
                + type
                + "\". "
                + Suggestions.offer(type, types));
      }
    }
  }

  /** A type may be one that only a later column has. */
  public void checkColumns(List<Table> tables) {
    new TypeChoices(byColumn, Map.of()).check(tables);
  }

  /** The chosen declarations, by column name. */
  public Map<String, String> of(Table table) {
    Map<String, String> mapped = new HashMap<>();
    bySourceType.forEach((type, chosen) -> mapped.put(normal(type), chosen));
    Map<String, String> chosen = new HashMap<>();
    for (Column column : table.columns()) {
      Stream.concat(
              Stream.concat(Stream.of(path(table, column)), referenced(table, column))
                  .map(byColumn::get),
              spellings(column).stream().map(mapped::get))
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(type -> chosen.put(column.name(), type));
    }
    return chosen;
  }

  /** A foreign key needs the same type at both ends, so it follows the choice for its parent. */
  private static Stream<String> referenced(Table table, Column column) {
    return table.foreignKeys().stream()
        .filter(key -> key.columns().contains(column.name()))
        .map(
            key ->
                key.parent() + "." + key.parentColumns().get(key.columns().indexOf(column.name())));
  }

  private static String path(Table table, Column column) {
    return table.name() + "." + column.name();
  }

  /** From the most exact to the least. */
  private static List<String> spellings(Column column) {
    String declared = normal(column.raw().declaration());
    return List.of(declared, declared.replaceAll("\\(.*\\)", ""), normal(column.raw().name()));
  }

  private static String normal(String type) {
    return type.strip()
        .toLowerCase(Locale.ROOT)
        .replaceAll("\\s+", " ")
        .replaceAll(" ?([(,]) ?", "$1");
  }
}
