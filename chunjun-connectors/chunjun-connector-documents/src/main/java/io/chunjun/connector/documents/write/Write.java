package io.chunjun.connector.documents.write;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change of a store.
 *
 * @param values one for each of the form's names; for a delete only those of the key count
 */
public record Write(Action action, Form form, List<@Nullable Object> values) {
  /** What it does. */
  public enum Action {
    /** Gives a key these fields. A NULL takes its field away. */
    PUT,
    DELETE,
    /** Deletes all of a followed table. */
    TRUNCATE
  }

  /**
   * What many writes have in common.
   *
   * @param table that of a log's change; empty for other rows
   * @param key the positions of the key's columns
   */
  public record Form(String schema, String table, List<Column> columns, List<Integer> key)
      implements Serializable {
    public String name(int position) {
      return columns.get(position).name();
    }
  }

  /** It refuses a NULL. */
  public List<Object> key() throws RowsRefusedException {
    List<Object> parts = new ArrayList<>();
    for (int position : form.key) {
      parts.add(required(position, "a key"));
    }
    return parts;
  }

  /** {@code use} says what cannot be NULL. */
  public Object required(int position, String use) throws RowsRefusedException {
    Object value = values.get(position);
    if (value == null) {
      throw refusal(position, use + " cannot be NULL");
    }
    return value;
  }

  public RowsRefusedException refusal(int position, String cause) {
    return new RowsRefusedException(List.of(form.name(position)), cause);
  }
}
