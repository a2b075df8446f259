package io.chunjun.examples.kit;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.connector.kit.contract.SubjectSettings;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** It goes by a settings file, as for a user's own server, and must leave that as it was. */
class PostgresContractTest extends OwnServer {
  private static final String TABLES =
      "select string_agg(tablename, ' ' order by tablename collate \"C\") from pg_tables where"
          + " schemaname = 'public'";
  private static TestDatabase database;

  @BeforeAll
  static void describeTheServer() {
    database =
        Engine.POSTGRESQL.with(
            """
            create role guest login password 'GuestsOwnMarker';
            grant create on schema public to guest;
            create table orders (id int primary key);
            insert into orders values (7);
            grant all on orders to guest
            """);
    Path settings =
        Cli.file(
            ".properties",
            "connector=postgresql\nusername=guest\npassword=GuestsOwnMarker\nurl="
                + database.jdbcUrl());
    System.setProperty(SubjectSettings.FILE, settings.toString());
  }

  @AfterAll
  static void onlyAnEmptyLedgerIsLeft() {
    System.clearProperty(SubjectSettings.FILE);
    assertThat(database.sql(TABLES)).isEqualTo("_chunjun_ledger orders");
    assertThat(database.sql("select * from orders")).isEqualTo("7");
    assertThat(database.sql("select entry from " + Numbers.ENTRIES_OF_RUNS)).isEmpty();
  }
}
