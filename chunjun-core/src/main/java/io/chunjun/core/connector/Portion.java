package io.chunjun.core.connector;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import java.util.List;

/**
 * Some columns of a table.
 *
 * @param filter a condition that another database has spelt; empty for all rows. If this one does
 *     not understand it, all rows are read too
 * @param condition what the rows must also meet
 */
public record Portion(Table table, List<Column> columns, String filter, Condition condition) {
  public static Portion of(Table table, List<Column> columns) {
    return new Portion(table, columns, "", Condition.ALWAYS);
  }
}
