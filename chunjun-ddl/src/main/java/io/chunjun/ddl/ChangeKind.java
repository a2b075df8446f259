package io.chunjun.ddl;

/** The kinds of schema change that each have a policy of their own. */
public enum ChangeKind {
  CREATE_TABLE,
  RENAME_TABLE,
  TRUNCATE_TABLE,
  DROP_TABLE,
  ADD_COLUMN,
  DROP_COLUMN,
  RENAME_COLUMN,
  /** A column's type, default or nullability, and the table's key. */
  RETYPE_COLUMN,
  INDEX
}
