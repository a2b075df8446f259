package io.chunjun.connector.postgresql;

import io.chunjun.connector.jdbc.dialect.Dialect;

/** Gives the tests of other packages the dialect. */
public final class PostgresDialects {
  private PostgresDialects() {}

  public static Dialect plain() {
    return new PostgresDialect(false);
  }
}
