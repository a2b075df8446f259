package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** ChunJun's jobs that write all tables of a log. */
class FollowJobTest {
  private static final String TABLES =
      "create table t (id int primary key, v varchar(9)); insert into t values (1, 'before');";

  @Test
  void namesAreMappedAndSchemaChangesApplied() {
    try (Mirror mirror =
        new Mirror(
            Engine.MARIADB,
            Engine.POSTGRESQL,
            TABLES + "create table Log_1 (Id int primary key, At datetime)")) {
      String sections =
          """
          "nameMapping": {"casing": "LOWER", "columnTypeMappings": {"varchar": "text"},
            "identifierMappings": {"\\\\w+\\\\.Log_\\\\d": "public.logs", ".*\\\\.t": "public.ods_${tableName}"},
            "fieldMappings": {"DB": {"t": {"v": "label"}}}},
          "restoration": {"cache": {"type": "mysql"}, "ddl": {"type": "mysql"}, "workerNum": 2},
          """;
      mirror
          .running(
              job(
                  mirror,
                  sections,
                  "\"snapshot\": true, \"ddlSkip\": false,",
                  "\"executeDdlAble\": true,"))
          .start()
          .live();
      mirror.change(
          "alter table t add n int default 7; insert into t values (2, 'after', 1); create table"
              + " Log_2 like Log_1; insert into Log_2 values (5, null)");

      assertThat(mirror.target.sql("select id, label, n, pg_typeof(label) from ods_t order by id"))
          .isEqualTo("1|before|7|text\n2|after|1|text");
      assertThat(mirror.target.sql("select id, at from logs")).isEqualTo("5|NULL");
      assertThat(mirror.said()).contains("restoration: has no effect");
    }
  }

  @Test
  void byDefaultOnlyTheChosenChangesFromNowOnArrive() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLES)) {
      mirror
          .running(job(mirror, "", "\"column\": [\"id\"],", ""))
          .start()
          .result()
          .refused("column: cannot apply");
      mirror.running(job(mirror, "", "\"cat\": \"insert,update\",", ""));
      mirror.start().result().refused("The target has no table", "initialTableStructure");

      mirror
          .running(
              job(mirror, "", "\"cat\": \"insert,update\", \"initialTableStructure\": true,", ""))
          .start();
      mirror.shows("select count(*) from beat", "0");
      mirror.change(
          "insert into t values (2, 'two'); alter table t add n int; insert into t values (3,"
              + " 'three', 3); delete from t");

      assertThat(mirror.target.sql("select * from t order by id")).isEqualTo("2|two\n3|three");
      assertThat(mirror.said()).contains("new column n", "the target keeps what it has");
    }
  }

  @Test
  void theTableStarNeedsALogAndAMappingNeedsTheStar() {
    TestDatabase database = Engine.POSTGRESQL.with(TABLES);
    JobBuilder.from(database, "t").to(database, "*").run().refused("needs the reader of a log");
    JobBuilder.from(database, "t")
        .to(database, "t")
        .writing("executeDdlAble", true)
        .run()
        .refused("executeDdlAble", "\"*\"");
    JobBuilder.from(database, "t").to(database, "t").run("--reload", "t").refused("reads a log");
  }

  @Test
  @Tag("slow")
  void postgresTablesAreMappedInBothFormsAndConflictsIgnored() {
    try (Mirror mirror =
        new Mirror(Engine.POSTGRESQL, Engine.MARIADB, TABLES + TABLES.replace(" t ", " u "))) {
      String login =
          "\"username\": \"%s\", \"password\": \"%s\""
              .formatted(TestDatabase.USER, TestDatabase.PASSWORD);
      Path job =
          Cli.file(
              ".json",
              """
              {"job": {"content": [{
                "nameMapping": {"identifierMappings": {"%1$s.public.t": "${dataBaseName}_${schemaName}_${tableName}"},
                  "tableMappings": {"public": {"u": "other"}}, "schemaMappings": {"public": "%2$s"}},
                "reader": {"name": "pgwalreader", "parameter": {"url": "%3$s", %5$s, "snapshot": true, "initialTableStructure": true}},
                "writer": {"name": "mysqlwriter", "parameter": {"writeMode": "ignore", %5$s,
                  "connection": [{"jdbcUrl": "%4$s", "table": ["*"]}]}}}]}}
              """
                  .formatted(
                      mirror.source.name(),
                      mirror.target.name(),
                      mirror.source.jdbcUrl(),
                      mirror.target.jdbcUrl(),
                      login));
      mirror.running(job).start().live().target.sql("insert into other values (2, 'theirs')");

      mirror.change("insert into u values (2, 'new')");

      mirror.shows("select v from other order by id", "before\ntheirs");
      mirror.shows("select v from " + mirror.source.name() + "_public_t", "before");
    }
  }

  @Test
  void aRepairKeepsTheRowsWhoseDeletesTheJobLeavesOut() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLES)) {
      Cli.run("sync", mirror.source.url(), mirror.target.url()).succeeded();
      Path job = job(mirror, "", "\"cat\": \"insert,update\",", "");
      // The job starts from now, so a beat can come before it.
      mirror
          .running(job)
          .start()
          .until(
              () -> {
                mirror.source.sql("update beat set n = n - 1");
                return mirror.target.count("beat where n < 0") > 0;
              });
      mirror.change("delete from t");

      assertThat(Cli.run("verify", job, "--repair").all()).contains("1 extra");

      assertThat(mirror.target.count("t")).isOne();
    }
  }

  private static Path job(Mirror mirror, String sections, String reader, String writer) {
    String login =
        "\"username\": \"%s\", \"password\": \"%s\""
            .formatted(TestDatabase.USER, TestDatabase.PASSWORD);
    return Cli.file(
        ".json",
        """
        {"job": {"content": [{%s
          "reader": {"name": "binlogreader", "parameter": {%s "split": true, "jdbcUrl": "%s", %s}},
          "writer": {"name": "postgresqlwriter", "parameter": {%s "connection": [{"jdbcUrl": "%s", "table": ["*"]}], %4$s}}}]}}
        """
            .formatted(
                sections.replace("DB", mirror.source.name()),
                reader,
                mirror.source.jdbcUrl(),
                login,
                writer,
                mirror.target.jdbcUrl()));
  }
}
