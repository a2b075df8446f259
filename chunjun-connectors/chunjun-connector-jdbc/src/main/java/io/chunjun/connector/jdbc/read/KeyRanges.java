package io.chunjun.connector.jdbc.read;

import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns ascending boundaries of a key into conditions. Invariant: every row, whatever its key,
 * meets exactly one of them. The first and last range are open, and NULLs have their own.
 */
final class KeyRanges {
  private final List<String> names;
  private final List<String> nullable;
  private final boolean comparesRows;

  KeyRanges(Syntax syntax, List<Column> key) {
    this.names = key.stream().map(column -> syntax.quote(column.name())).toList();
    this.nullable =
        key.stream().filter(Column::nullable).map(column -> syntax.quote(column.name())).toList();
    this.comparesRows = syntax.comparesRows() && key.size() > 1;
  }

  String order() {
    return String.join(", ", names);
  }

  /** The rows with a whole key after the boundary, or all of those if it is empty. */
  String after(List<String> boundary) {
    return boundary.isEmpty()
        ? whole(List.of("1 = 1"))
        : whole(List.of(compare(">", ">", boundary)));
  }

  /** Each boundary has one literal for each column. */
  List<String> between(List<List<String>> boundaries) {
    List<String> conditions = new ArrayList<>();
    for (int i = 0; i <= boundaries.size(); i++) {
      List<String> bounds = new ArrayList<>();
      if (i > 0) {
        bounds.add(compare(">", ">=", boundaries.get(i - 1)));
      }
      if (i < boundaries.size()) {
        bounds.add(compare("<", "<", boundaries.get(i)));
      }
      conditions.add(whole(bounds.isEmpty() ? List.of("1 = 1") : bounds));
    }
    return withNulls(conditions);
  }

  /** Adds the condition for the rows that comparisons leave out. */
  List<String> withNulls(List<String> conditions) {
    List<String> all = new ArrayList<>(conditions);
    if (!nullable.isEmpty()) {
      all.add(nullable.stream().map(name -> name + " IS NULL").collect(joining(" OR ")));
    }
    return all;
  }

  private String whole(List<String> conditions) {
    return Stream.concat(conditions.stream(), nullable.stream().map(name -> name + " IS NOT NULL"))
        .collect(joining(" AND "));
  }

  private String compare(String strictly, String atLast, List<String> literals) {
    if (comparesRows) {
      return "(" + order() + ") " + atLast + " (" + String.join(", ", literals) + ")";
    }
    int last = names.size() - 1;
    String condition = names.get(last) + " " + atLast + " " + literals.get(last);
    for (int i = last - 1; i >= 0; i--) {
      condition =
          String.format(
              "(%1$s %2$s %3$s OR (%1$s = %3$s AND %4$s))",
              names.get(i), strictly, literals.get(i), condition);
    }
    return condition;
  }
}
