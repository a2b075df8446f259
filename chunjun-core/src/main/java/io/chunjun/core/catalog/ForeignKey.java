package io.chunjun.core.catalog;

import java.io.Serializable;
import java.util.List;

/**
 * A reference to another table. The parent has no schema if it is in the default one.
 *
 * @param onDelete the action in standard SQL, such as {@code NO ACTION} or {@code SET NULL}
 * @param nativeClause what the same engine needs besides, such as {@code DEFERRABLE}
 */
public record ForeignKey(
    String name,
    List<String> columns,
    TableName parent,
    List<String> parentColumns,
    String onDelete,
    String onUpdate,
    String nativeClause)
    implements Serializable {

  /** Whether both join the same columns, whatever their names and actions. */
  public boolean joinsSameAs(ForeignKey other) {
    return columns.equals(other.columns)
        && parent.equals(other.parent)
        && parentColumns.equals(other.parentColumns);
  }
}
