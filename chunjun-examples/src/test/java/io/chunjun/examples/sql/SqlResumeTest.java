package io.chunjun.examples.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A SQL job into a table without a key, through failures and kills. */
class SqlResumeTest {
  private static final int ROWS = 3_000;
  private static final String COLUMNS = "id INT, v STRING";
  private static final String OFTEN = "SET 'execution.checkpointing.interval' = '100ms'";

  /** Reading it takes seconds, in splits of a hundred rows. */
  private static String slowSource() {
    return Sql.table(
        "t",
        COLUMNS,
        Numbers.slowed(
            Numbers.source(Engine.POSTGRESQL, "primary key", ROWS), Duration.ofMillis(150)),
        "t",
        "split-size",
        100,
        "scan.where",
        "paced(id)");
  }

  @ParameterizedTest
  @EnumSource
  @Tag("slow")
  void killsLoseAndDoubleNothingAtAnyParallelism(Engine engine) {
    TestDatabase target =
        engine.with(
            "create table t (id int, v varchar(20)); insert into t values (-1, 'before'); create"
                + " table total (k int primary key not null, n int)");
    Path job =
        Sql.file(
            OFTEN,
            "SET execution.runtime-mode = streaming",
            slowSource(),
            Sql.table(
                "o", COLUMNS, target, "t", "sink.post-sql", "insert into t values (-2, 'after')"),
            Sql.table("total", "k INT, n BIGINT, PRIMARY KEY (k) NOT ENFORCED", target, "total"),
            "INSERT INTO o SELECT * FROM t",
            "INSERT INTO total SELECT MOD(id, 2), COUNT(*) FROM t GROUP BY MOD(id, 2)");

    for (int parallelism : List.of(2, 1)) {
      long before = target.count("t");
      try (Background running = new Background("run", job, "--parallelism", parallelism)) {
        running.until(() -> target.count("t") > before);
      }
    }
    assertThat(target.count("t")).isLessThan(ROWS);
    Cli.Result last = Cli.run("run", job, "--parallelism", 3).succeeded();

    assertThat(last.all()).contains("Going on").containsPattern("o +3,000");
    Numbers.assertEachOnce(target, ROWS);
    assertThat(target.sql("select v from t where id < 0 order by id")).isEqualTo("after\nbefore");
    assertThat(target.sql("select n from total")).isEqualTo("1500\n1500");
    assertThat(target.count(Numbers.ENTRIES_OF_RUNS)).isZero();
  }

  @Test
  void aRunIsNotTakenUpWithoutItsCheckpointOrItsRows() {
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, "", 2_000);
    Path job =
        Sql.file(
            OFTEN,
            slowSource(),
            Sql.table("o", COLUMNS, target, "t", "sink.parallelism", 1),
            "INSERT INTO o SELECT * FROM t");
    Cli.run("run", job).failed("id=2000", "waits in the ledger");
    target.sql("delete from gate");

    Cli.runWith(Map.of("CHUNJUN_STATE_DIR", Cli.newPath("").toString()), "run", job)
        .refused("checkpoints are not here");
    Cli.run("run", job, "-runMode", "batch").refused("-runMode streaming");
    target.sql("delete from t where id = 1");
    Cli.run("run", job).refused("may have lost some");
    target.sql("truncate t");
    assertThat(Cli.run("run", job, "--parallelism", 4).succeeded().all()).contains("Starting over");

    Numbers.assertEachOnce(target, ROWS);
    assertThat(target.count(Numbers.ENTRIES_OF_RUNS)).isZero();
  }

  @ParameterizedTest
  @CsvSource({"'', scan", "'', sink", "', PRIMARY KEY (id) NOT ENFORCED', scan"})
  void aBadRowIsSetAsideAndReplayed(String key, String parallel) {
    TestDatabase source = Numbers.source(Engine.SQLITE, "", 20);
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, key.isEmpty() ? "" : "primary key", 7);
    Path job =
        Sql.file(
            Sql.table("t", COLUMNS, source, "t", "pre-sql", "create table prepared (n int)"),
            Sql.table("o", COLUMNS + key, target, "t", parallel + ".parallelism", 1),
            "INSERT INTO o SELECT * FROM t");

    Cli.run("run", job).failed("id=7");
    assertThat(
            Cli.run("run", job, "-confProp", "{\"chunjun.dirty-data.max-rows\": 2}")
                .succeeded()
                .out())
        .contains("19 written", "1 dirty");
    assertThat(Cli.run("dirty", "list", job).succeeded().out()).contains("id=7");
    target.sql("delete from gate");
    Cli.run("dirty", "replay", job).succeeded();

    Numbers.assertEachOnce(target, 20);
  }

  @Test
  void tablesOfOneNameKeepTheirOwnScriptsAndCounts() {
    TestDatabase target =
        Engine.POSTGRESQL.with(
            "create table t as select 0 id, 'stale' v; create table u as table t");
    Path job =
        Sql.file(
            Sql.table("t", COLUMNS, Numbers.source(Engine.SQLITE, "", 10), "t"),
            Sql.table("o", COLUMNS, target, "t", "sink.pre-sql", "delete from @table where id < 1"),
            "INSERT INTO o SELECT * FROM t",
            "INSERT INTO o /*+ OPTIONS('table-name' = 'u', 'sink.post-sql' = 'drop table later') */"
                + " SELECT * FROM t");

    Cli.run("run", job).failed("later");
    target.sql("create table later (id int)");
    Cli.run("run", job).succeeded();

    assertThat(List.of(target.count("t"), target.count("u"))).containsOnly(10L);
  }

  @Test
  void noSettingKeepsTheLastRowsWaiting() {
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");

    Sql.run(
            "SET execution.checkpointing.checkpoints-after-tasks-finish = false",
            Sql.table("t", COLUMNS, Numbers.source(Engine.SQLITE, "", 10), "t"),
            Sql.table("o", COLUMNS, target, "t", "sink.parallelism", 1),
            "INSERT INTO o SELECT * FROM t")
        .succeeded();
    Numbers.assertEachOnce(target, 10);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.* FROM a LEFT JOIN b ON a.id = b.id WHERE b.id IS NULL",
        "SELECT id, MAX(v) FROM (SELECT * FROM a UNION ALL SELECT id, '' FROM b) GROUP BY id HAVING"
            + " MIN(v) <> ''"
      })
  void aProvisionalRowDoesNotOutlastACrash(String query) {
    // The rows are wide enough to fill a batch, and b is not read while it is held.
    TestDatabase database =
        Engine.POSTGRESQL.with(
            "create table a as select generate_series(1, 20) id, repeat('x', 200000) v; create"
                + " table o (id int primary key, v text); create table held as select 1 n; create"
                + " function late() returns int stable language plpgsql as $$ begin perform"
                + " pg_sleep(60) from held; return 1; end $$; create view b as select late() id");
    Path job =
        Sql.file(
            "SET execution.runtime-mode = streaming",
            "SET execution.checkpointing.interval = 1000h",
            Sql.table("a", COLUMNS, database, "a"),
            Sql.table("b", "id INT", database, "b"),
            Sql.table("o", COLUMNS + ", PRIMARY KEY (id) NOT ENFORCED", database, "o"),
            "INSERT INTO o " + query);

    try (Background running = new Background("run", job)) {
      running.until(
          () ->
              database.count("o") + database.count("_chunjun_ledger where entry like 'waiting/%'")
                  > 0);
    }
    database.sql("delete from held; delete from a where id < 20");
    Cli.run("run", job).succeeded();

    assertThat(database.sql("select id from o")).isEqualTo("20");
  }

  @Test
  void aBatchPublishesEachTableOnce() {
    TestDatabase first = Engine.MARIADB.with("create table t (id int, v varchar(20))");
    TestDatabase second =
        Engine.POSTGRESQL.with(
            "create table t (id int, v text); create table gate (id int); insert into gate values"
                + " (1);create function held() returns trigger language plpgsql as $$ begin while"
                + " exists (select from gate) loop perform pg_sleep(0.05); end loop; return new;"
                + " end $$;create trigger held before insert on t for each row execute function"
                + " held()");
    Path job =
        Sql.file(
            Sql.table("t", COLUMNS, Numbers.source(Engine.SQLITE, "", 50), "t"),
            Sql.table("a", COLUMNS, first, "t"),
            Sql.table("b", COLUMNS, second, "t"),
            "INSERT INTO a SELECT * FROM t",
            "INSERT INTO b SELECT * FROM t");

    try (Background running = new Background("run", job, "-runMode", "batch")) {
      running.until(() -> first.count("t") == 50);
    }
    second.sql("delete from gate");
    Cli.run("run", job, "-runMode", "batch").succeeded();

    Numbers.assertEachOnce(first, 50);
    Numbers.assertEachOnce(second, 50);
    assertThat(first.count(Numbers.ENTRIES_OF_RUNS) + second.count(Numbers.ENTRIES_OF_RUNS))
        .isZero();
  }

  @Test
  @Tag("slow")
  void pollingGoesOnThroughAnOutageAStopAndAKill() {
    TestDatabase source = Numbers.source(Engine.MARIADB, "primary key", 10);
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");
    Path job =
        Sql.file(
            OFTEN,
            Sql.table(
                "t",
                COLUMNS,
                source,
                "t",
                "scan.increment.column",
                "id",
                "scan.polling-interval",
                50),
            Sql.table("o", COLUMNS, target, "t"),
            "INSERT INTO o SELECT * FROM t");

    try (Background running = new Background("run", job)) {
      running.until(() -> target.count("t") == 10);
      target.sql(
          "select pg_terminate_backend(pid) from pg_stat_activity where datname ="
              + " current_database() and pid <> pg_backend_pid()");
      source.sql(Numbers.insert(11, 20));
      running.until(() -> target.count("t") >= 20);
      Cli.run("stop", job).succeeded();
      assertThat(running.result().succeeded().all()).contains("Trying again", "Savepoint: ");
    }
    for (int last : List.of(30, 40)) {
      source.sql(Numbers.insert(last - 9, last));
      try (Background running = new Background("run", job)) {
        running.until(() -> target.count("t") >= last);
      }
    }

    Numbers.assertEachOnce(target, 40);
  }

  @Test
  void aSavepointFromBeforeTheTargetsRowsIsNotUsed() {
    TestDatabase source = Numbers.source(Engine.SQLITE, "primary key", 10);
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");
    Path job =
        Sql.file(
            OFTEN,
            Sql.table(
                "t",
                COLUMNS,
                source,
                "t",
                "scan.increment.column",
                "id",
                "scan.polling-interval",
                50),
            Sql.table("o", COLUMNS, target, "t"),
            "INSERT INTO o SELECT * FROM t");
    String savepoint;
    try (Background running = new Background("run", job)) {
      running.until(() -> target.count("t") == 10);
      Cli.run("stop", job).succeeded();
      savepoint = running.result().all().replaceFirst("(?s).*Savepoint: ", "").strip();
    }
    source.sql(Numbers.insert(11, 20));
    try (Background running = new Background("run", job, "--savepoint", savepoint)) {
      running.until(() -> target.count("t") >= 20);
    }

    Cli.run("run", job, "--savepoint", savepoint).failed("has rows from after the checkpoint");

    Numbers.assertEachOnce(target, 20);
  }
}
