package io.chunjun.core.connector;

import java.io.Serializable;

/**
 * A part of a table that one reader reads and one writer commits, in one transaction.
 *
 * @param endless whether it never ends; its batches are then committed one by one
 * @param payload what the connector's reader needs in order to read it
 */
public record Split<S extends Serializable>(int table, boolean endless, S payload) {
  public static <S extends Serializable> Split<S> of(int table, S payload) {
    return new Split<>(table, false, payload);
  }
}
