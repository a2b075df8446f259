package io.chunjun.connector.queue.format;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the columns that hold the rows of several messages. */
public final class Shapes {
  /** The type of a field of which only null has been seen. */
  static final ValueType UNKNOWN = ValueType.ANY.with(Trait.UNTYPED);

  private final Map<String, Column> columns = new LinkedHashMap<>();

  public void add(List<Column> seen) {
    seen.forEach(column -> columns.merge(column.name(), column, Shapes::holdingBoth));
  }

  /** In the order in which they were first seen. */
  public List<Column> columns() {
    return List.copyOf(columns.values());
  }

  private static Column holdingBoth(Column one, Column other) {
    if (one.type().equals(other.type()) || other.type().equals(UNKNOWN)) {
      return one;
    } else if (one.type().equals(UNKNOWN)) {
      return other;
    }
    boolean areNumbers = one.type().kind().isNumber() && other.type().kind().isNumber();
    return Column.of(one.name(), areNumbers ? ValueType.of(Kind.DECIMAL) : ValueType.ANY);
  }
}
