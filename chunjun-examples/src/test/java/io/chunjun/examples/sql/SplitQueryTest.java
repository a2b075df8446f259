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
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A query that only filters and changes rows, and so commits split by split. */
class SplitQueryTest {
  private static final String COLUMNS = "id INT, v STRING";
  private static final String WAITING = "_chunjun_ledger where entry like 'waiting/%'";

  @Test
  void itGoesOnFromTheLedgerAloneAndCountsWhatItLeavesOut() {
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, "", 701);
    Path job =
        Sql.file(
            source(Numbers.source(Engine.POSTGRESQL, "primary key", 1_000)),
            Sql.table("o", "id INT NOT NULL, v STRING", target, "t"),
            "INSERT INTO o SELECT id, UPPER(v) FROM t WHERE MOD(id, 2) = 1 AND ABS(id) NOT BETWEEN"
                + " 100 AND 400");

    Cli.run("run", job).failed("id=701");
    assertThat(target.count("t")).isPositive();
    assertThat(target.count(WAITING)).isZero();
    target.sql("delete from gate");
    Cli.Result last =
        Cli.runWith(
            Map.of("CHUNJUN_STATE_DIR", Cli.newPath("").toString()),
            "run",
            job,
            "--parallelism",
            3);

    assertThat(last.succeeded().all())
        .contains("Going on", "1,000 rows read, 350 written, 650 filtered");
    assertThat(target.sql("select count(*), count(distinct id), bool_and(v = upper(v)) from t"))
        .isEqualTo("350|350|t");
    assertThat(target.count(Numbers.ENTRIES_OF_RUNS)).isZero();
  }

  @Test
  void aRunDoesNotGoOnByCheckpoints() {
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, "", 250);
    Path job =
        Sql.file(
            source(Numbers.source(Engine.SQLITE, "primary key", 300)),
            Sql.table("o", COLUMNS, target, "t"),
            "INSERT INTO o SELECT * FROM t");
    Cli.run("run", job).failed("id=250");
    target.sql("delete from gate");

    Cli.run("run", job, "-runMode", "batch", "--resume").refused("--fresh");
    Cli.run("run", job).succeeded();

    Numbers.assertEachOnce(target, 300);
  }

  @Test
  void rowsThatOutgrowTheirBatchAllArrive() {
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");

    Sql.run(
            source(Numbers.source(Engine.SQLITE, "primary key", 120)),
            Sql.table("o", COLUMNS, target, "t"),
            "INSERT INTO o SELECT id, REPEAT('x', 50000 + id) FROM t")
        .succeeded();

    assertThat(target.count("t where length(v) = 50000 + id")).isEqualTo(120);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DECIMAL(9, 1)", "DECIMAL(12, 3)", "DECIMAL(30, 3)"})
  void aPlainCopyWritesWhatAQueryOfItsRowsWould(String number) {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (id int primary key, n numeric(9, 1), b boolean, at timestamp, v text);"
                + " insert into t values (1, 1.5, true, '2024-02-29 01:02:03.000004', 'é'),"
                + " (2, null, null, null, null), (3, -20, false, '0001-01-01', '')");
    TestDatabase target =
        Engine.POSTGRESQL.with(
            "create table whole (id text, n text, b text, at text, v text); create table rowwise"
                + " (like whole)");
    String columns = "id BIGINT, n " + number + ", b BOOLEAN, `at` TIMESTAMP(6), v STRING";
    String from = Sql.table("t", columns, source, "t");

    Sql.run(from, Sql.table("o", columns, target, "whole"), "INSERT INTO o SELECT * FROM t")
        .succeeded();
    Sql.run(
            from,
            Sql.table("o", columns, target, "rowwise"),
            "INSERT INTO o SELECT * FROM t WHERE ABS(id) < 9")
        .succeeded();

    assertThat(target.count("whole")).isEqualTo(3);
    assertThat(target.sql("select whole::text from whole order by id"))
        .isEqualTo(target.sql("select rowwise::text from rowwise order by id"));
  }

  @ParameterizedTest
  @EnumSource
  @Tag("slow")
  void killsLoseAndDoubleNothingAtAnyParallelism(Engine engine) {
    int rows = 3_000;
    TestDatabase target = engine.with("create table t (id int, v varchar(20))");
    TestDatabase slow =
        Numbers.slowed(
            Numbers.source(Engine.POSTGRESQL, "primary key", rows), Duration.ofMillis(150));
    Path job =
        Sql.file(
            "SET 'execution.checkpointing.interval' = '100ms'",
            Sql.table("t", COLUMNS, slow, "t", "split-size", 100, "scan.where", "paced(id)"),
            Sql.table("o", COLUMNS, target, "t"),
            "INSERT INTO o SELECT id, TRIM(v) FROM t");

    for (int parallelism : List.of(2, 1)) {
      long before = target.count("t");
      try (Background running = new Background("run", job, "--parallelism", parallelism)) {
        running.until(() -> target.count("t") > before);
      }
    }
    assertThat(target.count("t")).isLessThan(rows);
    Cli.run("run", job, "--parallelism", 3).succeeded();

    Numbers.assertEachOnce(target, rows);
  }

  private static String source(TestDatabase database) {
    return Sql.table("t", COLUMNS, database, "t", "split-size", 100);
  }
}
