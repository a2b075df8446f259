package io.chunjun.connector.jdbc.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.probe.Coverage;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table or query that a job reads.
 *
 * @param from the FROM item, or for a scan without select items the whole query
 * @param table null if the rows come from the job's own SQL
 * @param available the columns that the FROM item has
 * @param items the select items, one for each fetched column
 * @param repeatable false if reading in parts could give other rows than reading whole
 */
record Scan(
    Endpoint endpoint,
    String label,
    String from,
    @Nullable Table table,
    List<Column> available,
    List<String> items,
    Shape shape,
    @Nullable String filter,
    @Nullable String order,
    boolean repeatable)
    implements Serializable {

  static final String NO_ROWS = "1 = 0";

  /** The query for the rows that meet a condition as well as the job's filter. */
  String query(@Nullable String condition) {
    if (items.isEmpty()) {
      return from;
    }
    return select(String.join(", ", items), condition)
        + (order == null ? "" : " ORDER BY " + order + "\n");
  }

  String fromItem() {
    return items.isEmpty() ? "(" + from + "\n) q" : from;
  }

  String select(String what, @Nullable String condition) {
    return select(what, from, filter, condition);
  }

  /** The filter gets parentheses and a line end, so an OR or a comment in it stays inside. */
  static String select(
      String what, String from, @Nullable String filter, @Nullable String condition) {
    String where =
        Stream.of(filter, condition)
            .filter(Objects::nonNull)
            .map(part -> "(" + part + "\n)")
            .collect(joining(" AND "));
    return "SELECT " + what + " FROM " + from + (where.isEmpty() ? "" : " WHERE " + where);
  }

  /** The same rows, as far as they also meet a condition. */
  Scan where(String condition) {
    String both = filter == null ? condition : "(" + filter + "\n) AND " + condition;
    return new Scan(endpoint, label, from, table, available, items, shape, both, order, repeatable);
  }

  /** By their positions, the names of the columns that are read just as they are stored. */
  Map<Integer, String> stored() {
    Map<Integer, String> names = new HashMap<>();
    for (int i = 0; i < shape.outputs().size() && !items.isEmpty(); i++) {
      if (shape.outputs().get(i) instanceof Shape.Plain plain) {
        names.put(i, plain.column().name());
      }
    }
    return names;
  }

  Coverage coverage() {
    Map<Integer, String> stored = stored();
    Map<Integer, String> constants = new HashMap<>();
    Set<Integer> indexed = new HashSet<>();
    Set<Integer> varying = new HashSet<>();
    for (int i = 0; i < shape.outputs().size(); i++) {
      int position = i;
      Shape.Output output = shape.outputs().get(i);
      output.constant().ifPresent(text -> constants.put(position, text));
      if (stored.containsKey(i) && beginsIndex(stored.get(i))) {
        indexed.add(i);
      } else if (output instanceof Shape.Computed computed && SelectItems.varies(computed.item())) {
        varying.add(i);
      }
    }
    List<Column> named = available.stream().filter(column -> isInFilter(column.name())).toList();
    // Outside its table, a label is only a text, which compares in another way.
    boolean isClear =
        table != null
            && named.stream()
                .allMatch(
                    column ->
                        stored.containsValue(column.name()) && column.type().labels().isEmpty());
    boolean computes = stored.size() + constants.size() < shape.outputs().size();
    return new Coverage(
        stored,
        indexed,
        constants,
        varying,
        isClear ? requireNonNullElse(filter, "") : "",
        stored.keySet().stream()
            .filter(column -> isClear && isInFilter(requireNonNull(stored.get(column))))
            .sorted()
            .toList(),
        (isClear ? "" : select("*", null)) + (computes ? String.join(", ", items) : ""));
  }

  boolean beginsIndex(String column) {
    return table != null
        && table.allIndexes().stream()
            .anyMatch(index -> index.isPlain() && index.columns().indexOf(column) == 0);
  }

  SourceTable asSource() {
    long rows = table == null || filter != null ? -1 : table.estimatedRows();
    return new SourceTable(label, shape.columns(), rows);
  }

  private boolean isInFilter(String column) {
    return filter != null
        && Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(column) + "(?!\\w)")
            .matcher(filter)
            .find();
  }
}
