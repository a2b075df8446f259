package io.chunjun.examples.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs as changelogs, in SQL jobs and in transformSql. */
class LogSqlTest {
  private static final String TABLE = "create table t (id int primary key, n int not null);";
  private static final String KEYED = "id INT, n INT, PRIMARY KEY (id) NOT ENFORCED";
  private static final String ALL = "select * from t order by id";
  private static final String ROWS = "insert into t values (1, 1), (2, 2), (3, 3);";

  /** The target has rows from before the job, whose deletes Flink must not swallow. */
  @ParameterizedTest
  @CsvSource({"BINLOG, n INT NOT NULL", "PGWAL, n INT"})
  void aKeyedTableIsMirroredFromNowAndOverAStop(Log log, String column) {
    TestDatabase source = log.with(TABLE + ROWS);
    TestDatabase target = Engine.POSTGRESQL.with(TABLE + ROWS);
    String columns = KEYED.replace("n INT", column);
    Path job =
        Sql.file(
            log.table(columns, source),
            Sql.table("copy", columns, target, "t"),
            "INSERT INTO copy SELECT * FROM changes");
    try (Running running = Running.started(job)) {
      source.sql("delete from t where id = 1; update t set id = 4 where id = 2");
      running.untilRows(target, ALL, "3|3\n4|2");
    }
    source.sql("update t set n = 9 where id = 3");
    try (Running running = new Running(job)) {
      running.untilRows(target, ALL, "3|9\n4|2");
    }
    Cli.run("reset", job).succeeded();
    if (log == Log.PGWAL) {
      assertThat(Log.kept(source)).isEqualTo("0|0");
    }
  }

  @ParameterizedTest
  @CsvSource({"BINLOG, false", "BINLOG, true", "PGWAL, true"})
  @Tag("slow")
  void aRowThatLeavesAFilterIsDeleted(Log log, boolean snapshot) {
    TestDatabase source = log.with(TABLE + ROWS);
    TestDatabase target = Engine.POSTGRESQL.with(TABLE + (snapshot ? "" : ROWS));
    Path job =
        Sql.file(
            log.table(KEYED, source, "snapshot", snapshot),
            Sql.table("copy", KEYED, target, "t"),
            "INSERT INTO copy SELECT * FROM changes WHERE n < 5");
    try (Running running = Running.started(job, "--parallelism", 2)) {
      running.untilRows(target, ALL, "1|1\n2|2\n3|3");
      source.sql("update t set n = n + 3");
      running.untilRows(target, ALL, "1|4");
    }
  }

  @Test
  @Tag("slow")
  void aStoppedJobGoesOnWhenItsPolicyIsEdited() {
    TestDatabase source = Log.BINLOG.with(TABLE);
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    String sink = Sql.table("copy", KEYED, target, "t");
    String insert = "INSERT INTO copy SELECT * FROM changes";
    try (Running running =
        Running.started(Sql.file(Log.BINLOG.table(KEYED, source), sink, insert))) {
      source.sql("insert into t values (1, 1)");
      running.untilRows(target, ALL, "1|1");
      source.sql("truncate t; insert into t values (2, 2)");
      running.result().failed("table t was truncated");
    }
    String passing =
        Log.BINLOG.table(KEYED, source, "pass-over", "truncate, drop-table", "ddl-skip", true);
    try (Running running = new Running(Sql.file(passing, sink, insert))) {
      running.untilRows(target, ALL, "1|1\n2|2");
    }
  }

  @Test
  @Tag("slow")
  void deletesThatHaveOnlyTheirKeyMeetNoNotNull() {
    TestDatabase source = Log.PGWAL.with(TABLE + ROWS);
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    String strict = KEYED.replace("n INT", "n INT NOT NULL");
    String sink = Sql.table("copy", strict, target, "t");
    String insert = "INSERT INTO copy SELECT * FROM changes";
    Sql.run(Log.PGWAL.table(strict, source), sink, insert).refused("Remove NOT NULL from n");

    try (Running running =
        Running.started(Sql.file(Log.PGWAL.table(KEYED, source, "snapshot", true), sink, insert))) {
      running.untilRows(target, "select count(*) from t", "3");
      source.sql("delete from t where id < 3");
      running.untilRows(target, ALL, "3|3");
    }
  }

  @Test
  void aTableWithoutADeclaredKeyNeedsWholeOldRows() {
    TestDatabase source = Log.PGWAL.with(TABLE + ROWS);
    Path job =
        Sql.file(
            Log.PGWAL.table("n INT", source, "snapshot", true),
            Sql.printed("shown", "n INT"),
            "INSERT INTO shown SELECT * FROM changes");
    Cli.run("check", job).refused("declares no primary key", "REPLICA IDENTITY FULL");
    source.sql(Log.PGWAL.wholeRows("t"));
    Cli.run("check", job).succeeded();
    assertThat(Log.kept(source)).isEqualTo("0|0");

    try (Running running = Running.started(job)) {
      running.printed(3);
      source.sql("update t set n = 7 where id = 1");
      assertThat(running.printed(5)).containsExactly("1", "2", "3", "-|1", "7");
      source.sql("alter table t drop n");
      running.result().failed("has lost the column that the job reads as n");
    }
  }

  @Test
  void transformSqlGetsTheDeclaredColumns() {
    TestDatabase source = Log.BINLOG.with(TABLE);
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, n int)");
    String plain =
        contentOf(
            Log.BINLOG
                .job(source, "t")
                .reading("column", List.of(JobBuilder.object("name", "n", "type", "INT"), "id"))
                .to(target, "t")
                .file()
                .toFile(),
            UTF_8);
    Path job =
        Cli.file(
            ".json",
            plain.replace(
                "\"reader\": {",
                "\"transformer\": {\"transformSql\": \"select id, n * 2 from src where n > 1\"},"
                    + " \"reader\": {\"table\": {\"tableName\": \"src\"},"));
    Cli.run("run", job).refused("cannot apply a log's updates and deletes");

    target.sql("alter table t add primary key (id)");
    try (Running running = Running.started(job)) {
      source.sql(ROWS + "update t set n = 4 - n");
      running.untilRows(target, ALL, "1|6\n2|4");
    }
  }

  @Test
  void theExampleKeepsTotals() {
    TestDatabase source =
        Log.PGWAL.with(
            "create table orders (id int primary key, shop int, amount numeric(9,2)); insert into"
                + " orders values (1, 1, 1.25), (2, 1, 2), (3, 2, 4)");
    TestDatabase target =
        Engine.MARIADB.with("create table totals (shop int primary key, amount decimal(20,2))");
    try (Running running = Running.example("live-totals.sql", source, target)) {
      running.untilRows(target, "select * from totals order by shop", "1|3.25\n2|4.00");
      source.sql("update orders set shop = 1 where id = 3; delete from orders where id = 2");
      running.untilRows(target, "select * from totals", "1|5.25");
    }
  }
}
