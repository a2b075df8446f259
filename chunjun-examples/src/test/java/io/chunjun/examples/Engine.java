package io.chunjun.examples;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.Sqlite;
import io.chunjun.connector.kit.TestDatabase;

/** The databases that tests run against, all real. */
public enum Engine {
  MARIADB,
  POSTGRESQL,
  SQLITE;

  public TestDatabase empty() {
    return switch (this) {
      case MARIADB -> MariaDb.shared().newDatabase();
      case POSTGRESQL -> Postgres.shared().newDatabase();
      case SQLITE -> new Sqlite(Cli.newPath(".db"));
    };
  }

  /** A new database whose server keeps a log, after these statements. */
  public TestDatabase logging(String sql) {
    TestDatabase database = this == MARIADB ? MariaDb.logging().newDatabase() : empty();
    database.sql(sql);
    return database;
  }

  /** A new database after these statements. */
  public TestDatabase with(String sql) {
    TestDatabase database = empty();
    database.sql(sql);
    return database;
  }
}
