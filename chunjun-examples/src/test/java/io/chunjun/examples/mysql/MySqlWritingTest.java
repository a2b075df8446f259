package io.chunjun.examples.mysql;

import static io.chunjun.examples.Engine.MARIADB;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What MySQL would change, skip or overwrite if it were left to itself. */
class MySqlWritingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "v varchar(9) charset latin1 | '中' | Incorrect string value",
        "v year | '5' | 1901",
        "v set('a', 'b') | 'b,a' | order",
        "v decimal(5,2) unsigned | '-1' | Out of range",
        "v date | '2024-02-30' | 2024-02-30",
        "v json | '{' | failed",
        "v int, constraint positive check (v > 0) | '0' | positive",
        "v int, foreign key (v) references t (id) | '7' | foreign key"
      })
  void aRowThatTheServerWouldChangeOrSkipIsRejected(String column, String value, String cause) {
    TestDatabase source = source("(1, " + value + ")");
    TestDatabase target = MARIADB.with("create table t (id int primary key, " + column + ")");

    JobBuilder.from(source, "t").to(target, "t").run().failed("column: v", cause);

    assertThat(target.count("t")).isZero();
  }

  @Test
  void ignoreHidesNothingButDuplicates() {
    TestDatabase target =
        MARIADB.with(
            "create table t (id int primary key, v int check (v > 0)); insert into t values (1,"
                + " 1)");

    JobBuilder.from(source("(1, '1'), (2, '0')"), "t")
        .to(target, "t")
        .writing("writeMode", "ignore")
        .run()
        .failed("column: v");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v text", "v blob", "v text, g int as (length(v)) stored"})
  void aZeroKeyIsNotNumbered(String columns) {
    TestDatabase target =
        MARIADB.with(
            "create table t (id int auto_increment primary key, "
                + columns
                + "); create trigger seen before insert on t for each row set new.v = 'b'");

    JobBuilder.from(source("(0, 'a')"), "t")
        .to(target, "t")
        .writing("column", List.of("id", "v"))
        .run()
        .succeeded();

    assertThat(target.sql("select id, v from t")).isEqualTo("0|b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy", "insert"})
  void aDuplicateNamesItsKey(String path) {
    TestDatabase target = MARIADB.with("create table t (id int primary key, v varchar(9) unique)");

    JobBuilder.from(source("(1, 'a'), (2, 'A')"), "t")
        .to(target, "t")
        .writing("insertSqlMode", path)
        .run()
        .failed("column: v", "Duplicate");
  }

  @Test
  void ignoreCountsTheRowsThatItSkips() throws IOException {
    TestDatabase target =
        MARIADB.with("create table t (id int primary key, v text); insert into t values (1, 'a')");
    Path report = Cli.newPath(".json");

    JobBuilder.from(source("(1, 'a'), (2, 'b'), (2, 'c'), (3, 'd')"), "t")
        .to(target, "t")
        .writing("writeMode", "ignore")
        .run("--report", report)
        .succeeded();

    assertThat(target.sql("select * from t")).isEqualTo("1|a\n2|b\n3|d");
    assertThat(Files.readString(report)).containsPattern("\"filtered\" ?: 2");
  }

  @Test
  void replaceResetsOtherColumnsAndKeepsChildRows() {
    TestDatabase target =
        MARIADB.with(
            """
            create table t (id int primary key, v text, other int default 7);
            create table child (id int, foreign key (id) references t (id) on delete cascade);
            insert into t values (1, 'old', 0); insert into child values (1)
            """);

    JobBuilder.from(source("(1, 'new')"), "t")
        .to(target, "t")
        .writing("writeMode", "replace", "column", List.of("id", "v"))
        .run()
        .succeeded();

    assertThat(target.sql("select * from t join child using (id)")).isEqualTo("1|new|7");
  }

  @Test
  void anUpsertUpdatesARowThatItCouldNotInsert() {
    TestDatabase target =
        MARIADB.with(
            "create table t (id int primary key, v text, needed int not null); insert into t values"
                + " (1, 'old', 5)");

    JobBuilder.from(source("(1, 'new')"), "t")
        .to(target, "t")
        .writing("writeMode", "upsert", "column", List.of("id", "v"))
        .run()
        .succeeded();

    assertThat(target.sql("select * from t")).isEqualTo("1|new|5");
  }

  @Test
  void aTextKeyMatchesOnlyItsVerySelf() {
    TestDatabase target =
        MARIADB.with(
            "create table t (id int, v varchar(9) charset latin1 primary key); insert into t values"
                + " (0, 'é')");

    JobBuilder.from(source("(1, 'é'), (1, 'é')"), "t")
        .to(target, "t")
        .writing("writeMode", "upsert")
        .run()
        .succeeded();
    for (String other : List.of("É", "é ", "中")) {
      JobBuilder.from(source("(2, '" + other + "')"), "t")
          .to(target, "t")
          .writing("writeMode", "upsert")
          .run()
          .failed("column: v");
    }

    assertThat(target.sql("select * from t")).isEqualTo("1|é");
  }

  @ParameterizedTest
  @ValueSource(strings = {"MyISAM", "Aria"})
  void aTableWithoutTransactionsGetsNoChangedValue(String engine) {
    TestDatabase target =
        MARIADB.with("create table t (id int, v varchar(9) charset latin1) engine " + engine);

    JobBuilder.from(source("(1, 'a'), (2, '中')"), "t")
        .to(target, "t")
        .run()
        .failed("no transactions");

    assertThat(target.sql("select * from t")).isEqualTo("1|a");
  }

  @Test
  void aDefaultOfNowStaysInTheServersZoneBesideAnInstant() {
    TestDatabase target =
        MARIADB.with("create table t (id int, v timestamp null, loaded datetime default now())");

    JobBuilder.from(source("(1, '2024-11-03 05:30:00Z'), (2, '2024-11-03 06:30:00Z')"), "t")
        .to(target, "t")
        .writing("column", List.of("id", "v"), "session", List.of("set timestamp = 1720000000"))
        .run()
        .succeeded();

    assertThat(target.sql("select v, loaded from t order by id"))
        .isEqualTo(
            "2024-11-03 05:30:00|2024-07-03 05:46:40\n2024-11-03 06:30:00|2024-07-03 05:46:40");
  }

  @Test
  void aModeWithoutZeroDatesPointsToTheOption() {
    TestDatabase target = MARIADB.with("create table t (id int, v date)");
    JobBuilder job =
        JobBuilder.from(source("(1, '0000-00-00')"), "t")
            .to(target, "t")
            .writing("session", List.of("set sql_mode = traditional"));

    job.run().failed("zeroDateAsNull");
    job.writing("zeroDateAsNull", true).run().succeeded();

    assertThat(target.sql("select * from t")).isEqualTo("1|NULL");
  }

  @Test
  void aScriptHoldsSeveralStatementsAndFailsWithAny() {
    TestDatabase target = MARIADB.with("create table t (id int, v text)");

    JobBuilder.from(source("(1, 'a')"), "t")
        .to(target, "t")
        .writing(
            "preSql",
            List.of("insert into t values (8, ';'); insert into t values (9, '')"),
            "postSql",
            List.of("select 1; select * from missing"))
        .run()
        .failed("postSql", "missing");

    assertThat(target.count("t")).isEqualTo(3);
  }

  private static TestDatabase source(String rows) {
    return MARIADB.with("create table t (id int, v text); insert into t values " + rows);
  }
}
