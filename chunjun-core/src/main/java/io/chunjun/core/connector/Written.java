package io.chunjun.core.connector;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import java.io.Serializable;
import java.util.List;

/**
 * What a job writes of a table that can be read back.
 *
 * @param listed the columns that pair with the source's, generated ones included
 * @param key the written columns that identify a row; none if there are none
 * @param keepsOnNull whether a NULL leaves the old value where it is
 */
public record Written(
    Table table, List<Column> listed, List<Column> key, WriteMode mode, boolean keepsOnNull)
    implements Serializable {
  public List<Column> columns() {
    return listed.stream().filter(column -> !column.isGenerated()).toList();
  }
}
