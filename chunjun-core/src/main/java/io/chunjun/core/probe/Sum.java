package io.chunjun.core.probe;

import java.io.Serializable;

/** A number of rows, and the low 64 bits of the sum of their hashes. Equal rows do not cancel. */
public record Sum(long rows, long hash) implements Serializable {
  public static final Sum ZERO = new Sum(0, 0);

  public Sum plus(Sum other) {
    return new Sum(rows + other.rows, hash + other.hash);
  }
}
