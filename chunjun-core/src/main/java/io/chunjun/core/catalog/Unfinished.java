package io.chunjun.core.catalog;

/** What a table still lacks because a sync left it out for the load. */
public enum Unfinished {
  /** Sync created the table, and has not yet built its indexes and foreign keys. */
  EVERYTHING,
  /** Sync took off foreign keys that run in a circle, and has not yet put them back. */
  FOREIGN_KEYS
}
