package io.chunjun.examples.pitfalls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * S6, R6 and W3: what happens to the databases while the job is held up by a lock on its target.
 */
class MidReadTest {
  private final TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");

  @ParameterizedTest
  @EnumSource(Engine.class)
  void s6ARowThatMovesBetweenRangesArrivesOnce(Engine engine) throws SQLException {
    TestDatabase source =
        engine.with(
            "create table t (id int primary key, v int); insert into t values (1, 10), (2, 20), (3,"
                + " 50), (4, 60), (5, 80), (6, 90)");
    JobBuilder job =
        JobBuilder.from(source, "t").reading("splitPk", "v", "splitSize", 2).to(target, "t");

    whileHeldUp(
            job,
            () -> source.sql("update t set v = 5 where id = 6; update t set v = 95 where id = 1"))
        .succeeded();

    assertThat(target.sql("select string_agg(id::text, '' order by id) from t"))
        .isEqualTo("123456");
  }

  @Test
  void aTableCannotBeEmptiedUnderTheSharedSnapshot() throws SQLException {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table a as select 1 id, 'a' v; create table b as select 2 id, 'b' v");
    whileHeldUp(
            JobBuilder.from(source, "a", "b").to(target, "t"),
            () ->
                assertThat(source.attempt("set lock_timeout = 100; truncate b").output())
                    .contains("lock timeout"))
        .succeeded();
    assertThat(target.count("t")).isEqualTo(2);
  }

  static Stream<Arguments> serversAndPaths() {
    return Stream.of(Engine.MARIADB, Engine.POSTGRESQL)
        .flatMap(
            engine ->
                Stream.of(ReadPath.TABLE, ReadPath.QUERY_SQL, ReadPath.CUSTOM_SQL)
                    .map(path -> Arguments.of(engine, path)));
  }

  @ParameterizedTest
  @MethodSource("serversAndPaths")
  void r6ABrokenReadIsNotTheEndOfTheData(Engine engine, ReadPath path) throws SQLException {
    TestDatabase source = tooLargeForBuffers(engine);
    Runnable cut =
        engine == Engine.POSTGRESQL
            ? () ->
                source.sql(
                    "select pg_terminate_backend(pid) from pg_stat_activity where datname ="
                        + " current_database() and query like 'COPY%'")
            : () -> source.sql("kill " + source.sql("select id " + reading(source)));

    assertThat(whileHeldUp(path.of(source, "t").to(target, "t"), cut).succeeded().all())
        .contains("Reading", "Trying again");

    assertThat(target.sql("select count(*), count(distinct id) from t")).isEqualTo("1000|1000");
  }

  @Test
  void r6AStalledSinkOutlastsTheServersWriteTimeout() throws SQLException {
    TestDatabase source = tooLargeForBuffers(Engine.MARIADB);
    source.sql("set global net_write_timeout = 1, global max_statement_time = 1");
    try {
      whileHeldUp(
              JobBuilder.from(source, "t").to(target, "t"),
              () ->
                  await()
                      .until(
                          () ->
                              !source
                                  .sql("select id " + reading(source) + " and time >= 3")
                                  .isEmpty()))
          .succeeded();
    } finally {
      source.sql("set global net_write_timeout = default, global max_statement_time = default");
    }
    assertThat(target.sql("select count(distinct id), sum(length(v)) from t"))
        .isEqualTo("1000|40000000");
  }

  @Test
  void w3ALostTargetConnectionIsRetriedAndIsNoBadRow() throws SQLException {
    TestDatabase source =
        Engine.SQLITE.with("create table t (id int, v text); insert into t values (1, 'a')");
    Cli.Result result =
        whileHeldUp(
            JobBuilder.from(source, "t")
                .to(target, "t")
                .setting("errorLimit", JobBuilder.object("record", 1000)),
            () ->
                target.sql(
                    "select pg_terminate_backend(pid, 5000) from pg_locks where not granted"));
    assertThat(result.succeeded().all())
        .contains("Writing t failed", "1 written, 0 filtered, 0 dirty");
    assertThat(target.count("t")).isOne();
  }

  @Test
  void w3ARevokedRightFailsTheJobAndIsNoBadRow() throws SQLException {
    String role = "writer_" + target.name();
    target.sql(
        "create role "
            + role
            + " login password '"
            + TestDatabase.PASSWORD
            + "'; grant all on t to "
            + role
            + "; grant create on schema public to "
            + role);
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (id int primary key, v text); insert into t values (1, 'a'), (2, 'b')");
    JobBuilder job =
        JobBuilder.from(source, "t")
            .reading("splitSize", 1)
            .to(target, "t")
            .writing("username", role)
            .setting("errorLimit", JobBuilder.object("record", 1000));

    whileHeldUp(job, () -> target.sql("revoke insert on t from " + role))
        .failed("permission denied");

    assertThat(Cli.run("dirty", "list", job.file()).succeeded().all()).contains("0 dirty rows");
  }

  @Test
  void w3ADeadlockIsRetriedAndIsNoBadRow() throws SQLException {
    target.sql("alter table t add primary key (id)");
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (id int, v text); insert into t values (1, 'a'), (2, 'b')");
    JobBuilder job =
        JobBuilder.from(source, "t")
            .to(target, "t")
            .writing("session", "set deadlock_timeout = '3s'")
            .setting("errorLimit", JobBuilder.object("record", 1000));
    CompletableFuture<Cli.Result> running;
    try (Connection other =
            DriverManager.getConnection(
                target.jdbcUrl(), TestDatabase.USER, TestDatabase.PASSWORD);
        Statement statement = other.createStatement()) {
      statement.execute("set deadlock_timeout = '1min'; begin; insert into t values (2)");
      running = CompletableFuture.supplyAsync(job::run);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> target.count("pg_locks where not granted") > 0);
      statement.execute("insert into t values (1); rollback");
    }
    assertThat(running.join().succeeded().all())
        .contains("deadlock", "2 written, 0 filtered, 0 dirty");
  }

  private static TestDatabase tooLargeForBuffers(Engine engine) {
    String numbers = engine == Engine.MARIADB ? "seq_1_to_1000" : "generate_series(1, 1000) seq";
    return engine.with(
        "create table t (id int, v text); insert into t select seq, repeat('x', 40000) from "
            + numbers);
  }

  private static String reading(TestDatabase source) {
    return "from information_schema.processlist where user = '"
        + TestDatabase.USER
        + "' and db = '"
        + source.name()
        + "' and command <> 'Sleep'";
  }

  private Cli.Result whileHeldUp(JobBuilder job, Runnable meanwhile) throws SQLException {
    CompletableFuture<Cli.Result> running;
    try (Connection locker =
            DriverManager.getConnection(
                target.jdbcUrl(), TestDatabase.USER, TestDatabase.PASSWORD);
        Statement lock = locker.createStatement()) {
      lock.execute("begin; lock table t in exclusive mode");
      running = CompletableFuture.supplyAsync(job::run);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> running.isDone() || target.count("pg_locks where not granted") > 0);
      assertThat(running).isNotDone();
      meanwhile.run();
    }
    return running.join();
  }
}
