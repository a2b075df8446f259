package io.chunjun.examples.bench;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Postgres;

/** A MariaDB and a PostgreSQL of the tests' kind, with room for a benchmark's rows. */
final class Servers implements AutoCloseable {
  final MariaDb mariaDb;
  final Postgres postgres = new Postgres();

  Servers() {
    this(new MariaDb("--innodb-buffer-pool-size=5G"));
  }

  Servers(MariaDb mariaDb) {
    this.mariaDb = mariaDb;
  }

  @Override
  public void close() {
    mariaDb.close();
    postgres.close();
  }
}
