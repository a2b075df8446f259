package io.chunjun.connector.mysql.log.schema;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement in the log, with what its session was like. Its text can hold secrets.
 *
 * @param database the default one; empty for none
 * @param clientCharset that of its text, if that is more than ASCII; else utf8mb4
 * @param connectionCharset likewise, that of its strings
 * @param preferredCollations the ids of those that replace the defaults of their character sets
 * @param hasMicros whether the time is more exact than a second
 * @param zone logged only if the statement used it
 * @param explicitTimestamps explicit_defaults_for_timestamp, where it is logged
 */
public record LoggedStatement(
    String sql,
    String database,
    long sqlMode,
    String clientCharset,
    String connectionCharset,
    List<Integer> preferredCollations,
    Instant time,
    boolean hasMicros,
    @Nullable String zone,
    @Nullable Boolean explicitTimestamps,
    boolean failed,
    boolean usesTemporaryTable) {

  /** Parts of sql_mode, by their bits. */
  enum Mode {
    REAL_AS_FLOAT(1),
    ANSI_QUOTES(1 << 2),
    /** ORACLE and MAXDB, which give type names other meanings, and EMPTY_STRING_IS_NULL. */
    OTHER_DIALECT(1 << 9 | 1 << 12 | 1L << 32),
    NO_AUTO_VALUE_ON_ZERO(1 << 19),
    NO_BACKSLASH_ESCAPES(1 << 20);

    private final long bits;

    Mode(long bits) {
      this.bits = bits;
    }
  }

  boolean has(Mode mode) {
    return (sqlMode & mode.bits) != 0;
  }

  @Override
  public String toString() {
    return "a statement of " + time;
  }
}
