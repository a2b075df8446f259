package io.chunjun.connector.jdbc.read;

import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.SourceTable;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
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

  SourceTable asSource() {
    long rows = table == null || filter != null ? -1 : table.estimatedRows();
    return new SourceTable(label, shape.columns(), rows);
  }
}
