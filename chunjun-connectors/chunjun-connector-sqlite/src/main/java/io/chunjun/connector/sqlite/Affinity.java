package io.chunjun.connector.sqlite;

import java.util.stream.Stream;

/** The storage class into which a column converts what it is given, where it can. */
enum Affinity {
  INTEGER,
  TEXT,
  NONE,
  REAL,
  NUMERIC;

  /** SQLite's rules, in their order, for a type name in lower case. */
  static Affinity of(String name) {
    if (name.contains("int")) {
      return INTEGER;
    } else if (Stream.of("char", "clob", "text").anyMatch(name::contains)) {
      return TEXT;
    } else if (name.isEmpty() || name.contains("blob")) {
      return NONE;
    }
    return Stream.of("real", "floa", "doub").anyMatch(name::contains) ? REAL : NUMERIC;
  }

  boolean prefersNumbers() {
    return this != TEXT && this != NONE;
  }
}
