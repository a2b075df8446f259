package io.chunjun.connector.mysql.log;

import io.chunjun.core.row.ColumnVector;

/** Moves one column's value from a rows event into a vector, as the bulk read would give it. */
@FunctionalInterface
interface Cell {
  void read(Input in, ColumnVector into);
}
