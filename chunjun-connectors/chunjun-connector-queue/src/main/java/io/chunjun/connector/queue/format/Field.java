package io.chunjun.connector.queue.format;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Selection;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.sql.NestedCodec;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column that is read from messages.
 *
 * @param declared whether the job has given its type. If not, a value of another kind goes on as it
 *     is, for the target to take or reject
 * @param pattern that of its times, as for {@link TimePattern}
 */
public record Field(
    Column column,
    boolean declared,
    FitPolicy policy,
    @Nullable String pattern,
    @Nullable NestedCodec nested)
    implements Serializable {

  /** A column that a target or a message has suggested. */
  public static Field open(Column column) {
    return new Field(column, false, FitPolicy.EXACT, null, null);
  }

  /** Those of a SQL table. */
  public static List<Field> declaredIn(Selection.Declared table) {
    return table.columns().stream()
        .map(
            column ->
                new Field(column, true, table.policy(), null, table.nested().get(column.name())))
        .toList();
  }

  public Field named(String other) {
    return new Field(column.named(other), declared, policy, pattern, nested);
  }

  public String name() {
    return column.name();
  }

  public static List<Column> columns(List<Field> fields) {
    return fields.stream().map(Field::column).toList();
  }
}
