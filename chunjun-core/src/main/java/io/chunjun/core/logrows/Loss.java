package io.chunjun.core.logrows;

/** A change of a table that the rows cannot show, and that would leave a target different. */
public enum Loss {
  TRUNCATE,
  DROP_TABLE,
  /** A column that is read has gone. */
  DROP_COLUMN,
  /** Rows have changed without a trace in the log. */
  REWRITE
}
