package io.chunjun.core.catalog;

import java.io.Serializable;

/**
 * A part of a table that only its own engine can recreate, such as a check or an enumerated type.
 *
 * @param description how sync lists it when it cannot be carried over; empty if another engine
 *     loses nothing without it
 * @param sql empty if not even the same engine gets it
 */
public record NativeFeature(String description, Place place, String sql) implements Serializable {

  /** Where the SQL goes. */
  public enum Place {
    /** A statement that the table needs first. What it creates may exist already. */
    BEFORE_CREATE,
    /** An element of the column list. */
    IN_COLUMNS,
    /** A clause after the column list. */
    AFTER_COLUMNS,
    /** A statement to run before any row is loaded. */
    AFTER_CREATE,
    /** A statement to run once all tables are loaded. What it creates may exist already. */
    AFTER_LOAD
  }
}
