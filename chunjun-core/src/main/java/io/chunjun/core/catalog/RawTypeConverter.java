package io.chunjun.core.catalog;

import io.chunjun.core.type.RawType;
import io.chunjun.core.type.ValueType;
import org.apache.flink.table.types.DataType;

/**
 * A system's type table, in both directions. It sees the whole column, because a type name alone
 * cannot tell BIGINT from BIGINT UNSIGNED. JSON jobs, SQL jobs and sync all go through it.
 */
public interface RawTypeConverter {
  /** Exactly the values that a column of this system holds. */
  ValueType toValueType(RawType type);

  /** The declaration of a column here that holds every value of another system's column. */
  String toRawType(Column column);

  default DataType toDataType(RawType type) {
    return toValueType(type).dataType();
  }
}
