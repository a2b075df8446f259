package io.chunjun.core.type;

/** What a value means, whatever system it comes from. Each kind has one boxed Java class. */
public enum Kind {
  /** Boolean, carried as 0 or 1. */
  BOOLEAN,
  /** Long. */
  INTEGER,
  /** Float, carried as its bits. */
  FLOAT,
  /** Double, carried as its bits. */
  DOUBLE,
  /** BigDecimal, carried as an unscaled long up to 18 digits and as plain text beyond. */
  DECIMAL,
  /** LocalDate, carried as days since 1970. */
  DATE,
  /** Duration, carried as microseconds. It can be negative or over 24 hours. */
  TIME,
  /** LocalDateTime, carried as microseconds since 1970. It belongs to no time zone. */
  TIMESTAMP,
  /** Instant, carried as microseconds since 1970 in UTC. */
  INSTANT,
  /** A byte array. */
  BYTES,
  /** String, carried as UTF-8, like all the kinds below. */
  TEXT,
  /** JSON text, never parsed and written again. */
  JSON,
  /** A UUID in lower case, with hyphens. */
  UUID,
  /** The digits 0 and 1, most significant first. */
  BITS,
  /** The text form of a type that only one engine has. */
  NATIVE;

  public boolean isText() {
    return compareTo(TEXT) >= 0;
  }

  public boolean isTemporal() {
    return this == DATE || this == TIME || this == TIMESTAMP || this == INSTANT;
  }

  public boolean isNumber() {
    return this == INTEGER || this == FLOAT || this == DOUBLE || this == DECIMAL;
  }
}
