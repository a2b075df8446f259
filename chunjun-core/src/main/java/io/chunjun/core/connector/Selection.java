package io.chunjun.core.connector;

import java.util.List;

/**
 * What a query needs of a table. A source may give more columns and rows than these.
 *
 * @param limit 0 for all rows
 * @param key the names in the primary key that the query takes the table to have
 */
public record Selection(List<String> columns, Condition condition, long limit, List<String> key) {
  /** All rows, and the columns that the source chooses. */
  public static final Selection ALL = new Selection(List.of(), Condition.ALWAYS, 0, List.of());
}
