package io.chunjun.core.probe;

import java.io.Serializable;
import java.util.List;

/**
 * The text that a database makes of a row, in order to hash it. Both sides get the same forms.
 *
 * <p>Invariant: rows with equal texts have equal values. Equal values should have equal texts;
 * where they do not, the rows are merely read and compared.
 *
 * @param key the cells that choose a row's bucket
 */
public record Digest(List<Cell> cells, List<Cell> key) implements Serializable {
  /** How a value is spelt. Only TEXT can be empty or have a comma. */
  public enum Form {
    /** Plain digits, with at least {@code scale} of them after the point. A boolean is 0 or 1. */
    NUMBER,
    /** The shortest digits that give the same double. */
    FLOATING,
    /** A date, a time or both as SQL writes them, with no zeros at the fraction's end. */
    TIME,
    /** The same for an instant, on a clock that is {@code offsetSeconds} ahead of UTC. */
    CLOCK,
    /** UTF-8. */
    TEXT,
    /** The same without trailing spaces. */
    TRIMMED_TEXT,
    /** The MD5 of the bytes. */
    BYTES
  }

  /** One column of the table that is summed, by its position. */
  public record Cell(int column, Form form, int scale, int offsetSeconds) implements Serializable {}
}
