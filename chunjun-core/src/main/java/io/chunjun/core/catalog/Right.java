package io.chunjun.core.catalog;

/** What a user may do to a table's rows. Each is spelt as SQL grants it. */
public enum Right {
  INSERT,
  UPDATE,
  DELETE
}
