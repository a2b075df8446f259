package io.chunjun.core.catalog;

/** What a user may do to a table's rows. */
public enum Right {
  /** That which finding a row by its key needs. */
  SELECT,
  INSERT,
  UPDATE,
  DELETE,
  /** That which taking all rows out at once needs. */
  CLEAR
}
