package io.chunjun.examples.greenplum;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.JobBuilder;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Options that choose the rows and the tables, on a {@link StandIn}. */
@Tag("slow")
class WarehouseOptionsTest {
  private static final String TABLES =
      "create table s (n int primary key); insert into s values (1), (2), (3); create table t (n"
          + " int);";

  @ParameterizedTest
  @ValueSource(strings = {"greenplum", "adbpg"})
  void rowsThatAPolicyHidesRefuseTheJobUnlessItAllowsThat(String connector) {
    StandIn database = new StandIn(connector, 7).with(TABLES);
    String role = "reader_" + database.name();
    database.sql(
        """
        create role %s login password '%s';
        grant select on s, gp_distribution_policy, pg_appendonly to %1$s;
        alter table s enable row level security;
        create policy first on s using (n = 1)
        """
            .formatted(role, TestDatabase.PASSWORD));
    JobBuilder job = JobBuilder.from(database, "s").reading("username", role).to(database, "t");

    job.run().refused("row-level security", "allowRowSecurity");
    assertThat(database.count("t")).isZero();
    job.reading("allowRowSecurity", true).run().succeeded();
    assertThat(database.sql("select n from t")).isEqualTo("1");
  }

  @Test
  void aConnectionsSchemaChoosesAmongTablesOfOneName() {
    StandIn database =
        new StandIn("greenplum", 6)
            .with(
                TABLES
                    + "create schema raw; create table raw.s as select 7 n;"
                    + "create schema mart; create table mart.t (like t)");

    JobBuilder.from(database, "s")
        .reading(
            "connection",
            List.of(object("jdbcUrl", database.jdbcUrl(), "schema", "raw", "table", "s")))
        .to(database, "t")
        .writing(
            "connection",
            List.of(object("jdbcUrl", database.jdbcUrl(), "schema", "mart", "table", "t")))
        .run()
        .succeeded();

    assertThat(database.sql("select n from mart.t")).isEqualTo("7");
    assertThat(database.count("public.t")).isZero();
  }
}
