package io.chunjun.core.connector;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.Serializable;
import java.util.List;

/**
 * Where one source table goes.
 *
 * @param columns paired with the source's by position; none if it takes any as they are
 */
public record TargetTable(String label, List<Column> columns, ReadOrder order)
    implements Serializable {
  /** A column of the same kind that takes every value. */
  public static Column anything(Column source) {
    ValueType type = ValueType.of(source.type().kind()).scaled(ValueType.ANY_SCALE);
    return Column.of(source.name(), type.with(Trait.DYNAMIC, Trait.NON_FINITE));
  }

  /** The columns that these go into. */
  public List<Column> columnsFor(List<Column> sources) {
    return columns.isEmpty() ? sources.stream().map(TargetTable::anything).toList() : columns;
  }
}
