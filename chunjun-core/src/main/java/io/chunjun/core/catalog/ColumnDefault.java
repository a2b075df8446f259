package io.chunjun.core.catalog;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column's default.
 *
 * @param sql the expression in its own engine's dialect
 * @param literal for {@link Form#LITERAL}, the value in the text form of the column's kind; bytes
 *     are hexadecimal digits
 */
public record ColumnDefault(Form form, String sql, @Nullable String literal)
    implements Serializable {

  /** What the expression means, as far as another engine can follow. */
  public enum Form {
    LITERAL,
    /** The current date, time or both, as the column's kind asks. */
    NOW,
    RANDOM_UUID,
    /** The next number of a sequence. */
    NEXT_NUMBER,
    OTHER
  }

  public static ColumnDefault literal(String sql, String value) {
    return new ColumnDefault(Form.LITERAL, sql, value);
  }

  public static ColumnDefault of(Form form, String sql) {
    return new ColumnDefault(form, sql, null);
  }
}
