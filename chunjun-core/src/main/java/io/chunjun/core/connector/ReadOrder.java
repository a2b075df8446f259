package io.chunjun.core.connector;

import java.io.Serializable;

/**
 * What a target asks of the order of its rows.
 *
 * @param stage no row is read until all tables of lower stages are committed
 * @param unsplit whether the rows must come as one split, because they refer to each other
 */
public record ReadOrder(int stage, boolean unsplit) implements Serializable {
  public static final ReadOrder ANY = new ReadOrder(0, false);
}
