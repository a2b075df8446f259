package io.chunjun.connector.flinkcdc;

import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.types.DataType;

/**
 * A source's table, as far as the checks need it.
 *
 * @param types the Flink type that holds each column's values, in their order; none if Flink CDC
 *     does not deliver them exactly
 */
record CapturedTable(
    String schema, String name, Map<String, Optional<DataType>> types, List<String> key) {
  String label() {
    return schema + "." + name;
  }

  /** The type of a column that the job reads. */
  DataType typeOf(String column, Origin origin) {
    Optional<DataType> type = types.get(column);
    if (type == null) {
      throw new RefusedException(
          "Table "
              + label()
              + " has no column \""
              + column
              + "\". "
              + Suggestions.offer(column, types.keySet()));
    }
    return type.orElseThrow(
        () ->
            new RefusedException(
                "Flink CDC does not deliver the values of column "
                    + label()
                    + "."
                    + column
                    + " as they are. "
                    + origin.instead()));
  }

  /** Changes that the snapshot has seen already come again, and only a key makes that harmless. */
  void requireKeyAmong(List<String> columns, String where, Origin origin) {
    if (key.isEmpty()) {
      throw new RefusedException(
          "Table "
              + label()
              + " has no primary key, so Flink CDC could repeat its rows. "
              + origin.instead());
    } else if (!columns.containsAll(key)) {
      throw new RefusedException(
          where + " must hold the primary key of " + label() + ": " + String.join(", ", key) + ".");
    }
  }
}
