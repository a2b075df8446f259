package io.chunjun.examples.kit;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The command that creates, extends, clears and drops a job's tables. */
class TargetTest {
  private static final String COLUMNS =
      "select string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' order by attnum)"
          + " from pg_attribute where attnum > 0 and attrelid = '%s'::regclass";

  @Test
  void aJsonJobsTableHasTheReadersTypesAndKeyUnderTheWritersNames() {
    TestDatabase source =
        Engine.MARIADB.with(
            "create table a (id int unsigned primary key, price decimal(9, 2), note text);"
                + " insert into a values (4000000000, 1.5, 'x')");
    TestDatabase target = Engine.POSTGRESQL.with("create schema s");
    JobBuilder job =
        JobBuilder.from(source, "a")
            .reading("column", List.of("id", "price"))
            .to(target, "s.b")
            .writing("column", List.of("nr", "\"Cost\""), "writeMode", "upsert");
    Cli.run("target", "create", job.file()).succeeded();
    assertThat(target.sql(COLUMNS.formatted("s.b"))).isEqualTo("nr bigint, Cost numeric(9,2)");
    job.reading("column", List.of("*")).writing("column", List.of("nr", "Cost", "remark"));
    assertThat(Cli.run("target", "extend", job.file()).succeeded().out())
        .isEqualToIgnoringNewLines("Added remark to s.b.");
    Cli.run("run", job.file()).succeeded();
    assertThat(target.sql("table s.b")).isEqualTo("4000000000|1.50|x");
    assertThat(
            target.sql(
                "select pg_get_constraintdef(oid) from pg_constraint where conrelid ="
                    + " 's.b'::regclass"))
        .isEqualTo("PRIMARY KEY (nr)");
  }

  @Test
  void nothingIsDroppedUnlessEveryTableIsFound() {
    TestDatabase database =
        Engine.POSTGRESQL.with("create table t_0 (n int); create table t_1 (n int)");
    JobBuilder job = JobBuilder.from(database, "t_0");
    Cli.run("target", "drop", "--yes", job.to(database, "t_[1-2]").file()).refused("t_2");
    Cli.run("target", "create", job.file()).succeeded();
    Cli.run("target", "drop", "--yes", job.file()).succeeded();
    assertThat(database.sql("select tablename from pg_tables where schemaname = 'public'"))
        .isEqualTo("t_0");
  }
}
