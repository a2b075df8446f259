package io.chunjun.examples.resume;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** R1 and R3 to R5: the same command goes on exactly once, or says why it cannot. */
class ResumeTest {
  private static final int ROWS = 100;
  private static final String KEY = "primary key";

  private final TestDatabase source = Numbers.source(Engine.SQLITE, KEY, ROWS);

  /** Splits that change subtasks after a restore are how ChunJun loses rows. */
  @ParameterizedTest
  @EnumSource(Engine.class)
  void r1AndR5AKeylessTargetGetsEachRowOnceAtAnyParallelism(Engine engine) {
    TestDatabase target = Numbers.gated(engine, "", 45);
    target.sql("insert into t values (-1, 'earlier'); insert into gate values (85)");
    JobBuilder job =
        Numbers.job(Numbers.source(engine, KEY, ROWS), target)
            .channels(4)
            .setting("restore", object("isRestore", true, "restoreColumnName", "id"));
    job.run().failed();
    target.sql("delete from gate where id = 45");
    job.run("--parallelism", 2).failed();
    target.sql("delete from gate");

    assertThat(job.run("--parallelism", 6).succeeded().all())
        .contains("Going on", "100 rows read, 100 written");

    Numbers.assertEachOnce(target, ROWS);
    assertThat(target.count(Numbers.ENTRIES_OF_RUNS)).isZero();
    job.run("--resume").refused("no unfinished run");
    job.run().succeeded();
    assertThat(target.count("t"))
        .as("a finished run leaves nothing to skip")
        .isEqualTo(2 * ROWS + 1);
  }

  static Stream<Arguments> cuts() {
    return Stream.of(Engine.MARIADB, Engine.POSTGRESQL)
        .flatMap(
            engine ->
                Stream.of(CommitCutter.Cut.values())
                    .flatMap(
                        cut ->
                            Stream.of(0, 120).map(seconds -> Arguments.of(engine, cut, seconds))));
  }

  @ParameterizedTest
  @MethodSource("cuts")
  void r3ACommitThatFailsOrIsNotAnsweredDoublesNothing(
      Engine engine, CommitCutter.Cut cut, int retrySeconds) throws IOException {
    TestDatabase target = engine.with("create table t (id int, v varchar(20))");
    int port = (engine == Engine.MARIADB ? MariaDb.shared() : Postgres.shared()).port();
    try (CommitCutter proxy = new CommitCutter(port, cut)) {
      JobBuilder job =
          Numbers.job(source, target)
              .writing(
                  "connection",
                  object(
                      "jdbcUrl",
                      target.jdbcUrl().replace(":" + port, ":" + proxy.port()),
                      "table",
                      "t"));
      Cli.Result first = job.run("--retry-for", retrySeconds);
      if (retrySeconds == 0) {
        first.failed("Committing");
        assertThat(target.count("t")).isEqualTo(cut == CommitCutter.Cut.BEFORE_THE_REPLY ? 10 : 0);
        first = job.run();
      }
      assertThat(first.succeeded().all()).contains("100 rows read, 100 written");
      assertThat(proxy.hasCut()).isTrue();
    }
    Numbers.assertEachOnce(target, ROWS);
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void r4ScriptsRunOnceForARun(Engine engine) {
    TestDatabase target = Numbers.gated(engine, "", 55);
    target.sql("create table log (what varchar(9), n int); insert into t values (7, 'old')");
    JobBuilder job =
        Numbers.job(source, target)
            .channels(4)
            .writing(
                "preSql",
                List.of("delete from t", "insert into log values ('before', 0)"),
                "postSql",
                List.of("insert into log select 'after', count(*) from t", "delete from later"));
    Numbers.failHalfWay(job, target);
    job.run().failed("postSql");
    target.sql("create table later (id int)");
    job.run().succeeded();
    Numbers.assertEachOnce(target, ROWS);
    assertThat(target.sql("select * from log order by n")).isEqualTo("before|0\nafter|100");
  }

  @Test
  void aScriptThatMayHaveRunIsLeftToTheUser() {
    TestDatabase target =
        Engine.POSTGRESQL.with("create table t (id int, v text); create table log (n int)");
    JobBuilder job =
        Numbers.job(source, target)
            .writing(
                "preSql",
                "insert into log values (1); commit; select"
                    + " pg_terminate_backend(pg_backend_pid())");
    job.run().failed("may or may not have taken effect");
    job.run().refused("preSql[0]", "--resume", "--fresh");
    job.run("--resume").succeeded();
    Numbers.assertEachOnce(target, ROWS);
    assertThat(target.count("log")).isOne();
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void rowsThatTheTargetHasLostAreNotSkipped(Engine engine) {
    TestDatabase target = Numbers.gated(engine, "", 55);
    target.sql(Numbers.insert(-30, -1));
    JobBuilder job = Numbers.job(source, target);
    Numbers.failHalfWay(job, target);
    target.sql("delete from t where id = 3");
    job.run().refused("should have 80 rows or more, but has 79", "--resume", "--fresh");
    target.sql("delete from t");
    job.run().succeeded();
    Numbers.assertEachOnce(target, ROWS);
  }

  @Test
  void anotherDaysRunIsNotThisOne() {
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, "", 55);
    JobBuilder job = Numbers.job(source, target).reading("where", "${day} > 0");
    job.run("-p", "day=1").failed();
    target.sql("delete from gate");
    job.run("-p", "day=2").refused("-p values", "--resume", "--fresh");
    target.sql(
        "update _chunjun_ledger set body = regexp_replace(body, '\"(at|started)\":\"\\d{4}',"
            + " '\"\\1\":\"2001')");
    job.run("-p", "day=1").refused("12 hours");
    job.reading("column", List.of("id", "'other'"))
        .run("-p", "day=1", "--resume")
        .refused("columns were others");
    job.reading("column", List.of("*")).run("-p", "day=2", "--resume").succeeded();
    Numbers.assertEachOnce(target, ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"preSql=truncate table t", "writeMode=upsert"})
  void aChangedJobStartsOverWhereThatIsHarmless(String option) {
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, KEY, 55);
    JobBuilder job = Numbers.job(source, target).writing((Object[]) option.split("="));
    Numbers.failHalfWay(job.reading("column", List.of("id", "'stale' as v")), target);
    assertThat(job.reading("column", List.of("*")).run().succeeded().all())
        .contains("Starting over");
    Numbers.assertEachOnce(target, ROWS);
  }

  @Test
  void freshForgetsTheRunAndResetForgetsTheJob() {
    TestDatabase target = Numbers.gated(Engine.SQLITE, "", 55);
    JobBuilder job = Numbers.job(source, target);
    Numbers.failHalfWay(job, target);
    job.run("--fresh").succeeded();
    assertThat(target.count("t")).isEqualTo(50 + ROWS);

    target.sql("insert into gate values (55)");
    Path file = job.file();
    Cli.run("run", file).failed();
    assertThat(Cli.run("status", file).succeeded().out()).containsPattern("failed +50 ");
    assertThat(Cli.run("reset", file).succeeded().out()).contains("Forgotten");
    assertThat(Cli.run("status", file).succeeded().out()).contains("No run");
    assertThat(target.count(Numbers.ENTRIES_OF_RUNS)).isZero();
  }

  @Test
  void aSourceWithoutAKeyIsCopiedAgainFromZero() {
    TestDatabase keyless =
        Engine.POSTGRESQL.with(
            "create table t as select n id, 'v' || n v from generate_series(1, 2000) n");
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, "", 1500);
    JobBuilder job = Numbers.job(keyless, target).reading("splitSize", 400);
    Numbers.failHalfWay(job, target);
    assertThat(target.count("t")).isPositive();
    keyless.sql("update t set v = v where id < 300");
    job.run().succeeded();
    Numbers.assertEachOnce(target, 2000);

    target.sql("truncate t; insert into t values (-1, 'earlier'); insert into gate values (1500)");
    Numbers.failHalfWay(job, target);
    assertThat(target.count("t")).as("beside other rows it is one transaction").isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", KEY})
  void withoutTheRightToALedgerAKeyIsUpsertedAndNoKeyRefused(String key) {
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, key, 55);
    String role = "limited_" + target.name();
    target.sql(
        "create role "
            + role
            + " login password '"
            + TestDatabase.PASSWORD
            + "'; grant all on t, gate to "
            + role);
    Numbers.job(source, target)
        .writing("username", role, "semantic", "exactly-once")
        .run()
        .refused("exactly-once is not possible");
    JobBuilder job = Numbers.job(source, target).writing("username", role);
    assertThat(job.run().failed().all()).contains("only by upserting");
    // As after a kill between a commit and its record.
    target.sql("delete from gate;" + Numbers.insert(51, 60));
    if (key.isEmpty()) {
      job.run().refused("no key");
      target.sql("delete from t where id > 50");
    }
    job.run().succeeded();
    Numbers.assertEachOnce(target, ROWS);
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aSyncGoesOnAndReplaceKeepsTheOldRowsUntilTheEnd(Engine engine) {
    source.sql("update t set v = 'far too long for the target' where id = 55");
    TestDatabase target =
        engine.with(
            "create table t (id int primary key, v varchar(20) check (length(v) <= 20)); create"
                + " table other (id int)");
    Function<String, Cli.Result> sync =
        policy ->
            Cli.run(
                "sync",
                source.url(),
                target.url(),
                "--source-option",
                "splitSize=10",
                "--parallelism",
                1,
                "--if-exists",
                policy);
    sync.apply("fail").failed();
    source.sql("update t set v = 'v55' where id = 55");
    assertThat(sync.apply("fail").succeeded().all()).contains("Going on");
    Numbers.assertEachOnce(target, ROWS);

    source.sql(
        "update t set v = 'far too long for the target' where id = 95; update t set v = 'new' where"
            + " id = 1");
    sync.apply("replace").failed();
    Numbers.assertEachOnce(target, ROWS);
    source.sql("update t set v = 'new' where id = 95");
    sync.apply("replace").succeeded();
    assertThat(target.sql("select id from t where v = 'new' order by id")).isEqualTo("1\n95");
    assertThat(target.count("t")).isEqualTo(ROWS);
    String tables =
        Map.of(Engine.MARIADB, "show tables", Engine.POSTGRESQL, "\\dt", Engine.SQLITE, ".tables")
            .get(engine);
    assertThat(target.sql(tables)).contains("_chunjun_ledger").doesNotContain("_chunjun_new");
  }
}
