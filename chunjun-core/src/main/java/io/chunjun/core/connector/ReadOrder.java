package io.chunjun.core.connector;

import java.io.Serializable;

/**
 * What a target asks of the reading of its rows.
 *
 * @param stage no row is read until all tables of lower stages are committed
 * @param unsplit whether the rows must come as one split, because they refer to each other
 * @param overwrites whether a newer version of a row replaces the older, and so is worth sending
 * @param commitMillis the least time between two commits inside a split, where each is costly
 */
public record ReadOrder(int stage, boolean unsplit, boolean overwrites, long commitMillis)
    implements Serializable {
  public ReadOrder(int stage, boolean unsplit, boolean overwrites) {
    this(stage, unsplit, overwrites, 0);
  }

  public static final ReadOrder ANY = new ReadOrder(0, false, false);
}
