package io.chunjun.examples.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MySql;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.core.flink.CrashPoint;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A repair among other jobs of its target: earlier ones, later ones, and those that run meanwhile.
 */
class RepairBesideJobsTest {
  private static final String TABLE = "create table t (id int primary key, day int, v varchar(9));";
  private static final String IDS = "select id from t order by 1";

  /** After shut, a call of gate() waits for open. A sequence can be seen from any snapshot. */
  private static final String GATE =
      """
      create sequence shut; create sequence open;
      create function gate() returns boolean language plpgsql as $$ begin
        while (select is_called from shut) and not (select is_called from open) loop
          perform pg_advisory_lock_shared(7), pg_sleep(0.05); end loop;
        return true; end $$;
      """;

  @Test
  void theRowsThatARepairAddsAreItsSources() {
    TestDatabase one = shard("(1, 1, 'a')");
    TestDatabase target = Verified.copy(one, Engine.POSTGRESQL);
    Verified.of(shard("(2, 1, 'b')"), target, "--repair");

    Verified.of(one, target, "--repair").isEqual();

    assertThat(target.sql(IDS)).isEqualTo("1\n2");
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL", "SQLITE"})
  void soAreThoseInADatabaseThatHadNoLedger(Engine engine) {
    TestDatabase one = shard("(1, 1, 'a')");
    TestDatabase target = engine.with(TABLE);
    Verified.of(one, target, "--repair").isEqual();
    target.sql("insert into t values (3, 1, 'c')");
    Verified.of(one, target, "--repair").isEqual();

    Verified.of(shard("(1, 1, 'b')"), target, "--repair")
        .leaves("changed t 1: v")
        .says("another source's row");

    assertThat(target.sql("select id, v from t")).isEqualTo("1|a");
  }

  @Test
  void aTransformerDoesNotWidenTheJobsFilter() {
    TestDatabase source = shard("(1, 1, 'ab'), (2, 2, 'cd'), (3, 2, 'ef')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    ofDay(source, 1, 2).to(target, "t").run().succeeded();
    Path job = ofDay(source, 2, 2).to(target, "t").file();
    Cli.run("run", job).succeeded();
    source.sql("delete from t where id <> 2");

    Verified.of(ofDay(source, 2, 1).to(target, "t").file(), "--repair", "--exclusive")
        .says("outside the job's filter");
    assertThat(target.count("t")).isEqualTo(3);
    Verified.of(job, "--repair", "--exclusive").isEqual();

    assertThat(target.sql(IDS)).isEqualTo("1\n2");
  }

  @Test
  void anotherDaysQueryKeepsItsRowsEvenOnTheUsersWord() {
    TestDatabase source = shard("(1, 1, 'a'), (2, 2, 'b')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    List<Path> days =
        Stream.of(1, 2)
            .map(
                day ->
                    Sql.file(
                        Sql.table("s", "id BIGINT, `day` BIGINT", source, "t"),
                        Sql.table("t", "id BIGINT", target, "t"),
                        "INSERT INTO t SELECT id FROM s WHERE `day` = " + day))
            .toList();
    days.forEach(job -> Cli.run("run", job).succeeded());

    Verified.of(days.get(1), "--repair", "--exclusive")
        .leaves("extra t 1")
        .says("other sources too");
  }

  @Test
  void aJobsOtherTableIsNotThisOnesSource() {
    String both = TABLE + TABLE.replace(" t ", " u ");
    TestDatabase source =
        Engine.SQLITE.with(
            both + "insert into t values (1, 1, 'a'); insert into u values (2, 1, 'b')");
    TestDatabase target = Engine.POSTGRESQL.with(both);
    Path job = JobBuilder.from(source, "t", "u").to(target, "t", "u").file();
    Cli.run("run", job).succeeded();
    JobBuilder.from(source, "u").to(target, "t").run().succeeded();

    Verified.of(job, "--repair").isEqual();

    assertThat(target.sql(IDS)).isEqualTo("1\n2");
  }

  @ParameterizedTest
  @CsvSource({"POSTGRESQL,t,part", "POSTGRESQL,part,t", "POSTGRESQL,part,shown", "MARIADB,t,shown"})
  void rowsThatComeThroughAPartitionOrAViewStay(Engine engine, String own, String other) {
    TestDatabase target =
        engine.with(
            (engine == Engine.MARIADB
                    ? TABLE
                    : TABLE.replace(
                        ";", " partition by range (id); create table part partition of t default;"))
                + "create view shown as select * from t");
    Path job = JobBuilder.from(shard("(1, 1, 'a')"), "t").to(target, own).file();
    Cli.run("run", job).succeeded();
    JobBuilder.from(shard("(2, 1, 'b')"), "t").to(target, other).run().succeeded();

    Verified.of(job, "--repair").leaves("extra " + own + " 2").says("writes it through", other);
  }

  @Test
  void aRowThatMustStayIsStillADifference() {
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Path job =
        JobBuilder.from(shard("(1, 1, 'a')"), "t")
            .reading("where", "day = 1")
            .to(target, "t")
            .writing("preSql", List.of("truncate table t"))
            .file();
    Cli.run("run", job).succeeded();
    target.sql(
        "create user app_%s; grant insert on t to app_%1$s; insert into t values (2, 2, 'x')"
            .formatted(target.name()));

    Verified.of(job, "--repair").leaves("extra t 2");
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"query", "replacement", "same tables", "view"})
  void anyUnfinishedRunKeepsARepairOut(String kind) {
    TestDatabase source = shard("(1, 1, 'a')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Supplier<JobBuilder> copy =
        () -> JobBuilder.from(source, "t").to(target, "t").writing("writeMode", "upsert");
    Path job = copy.get().reading("increColumn", "day").file();
    Cli.run("run", job).succeeded();
    String columns = "id BIGINT, v STRING, PRIMARY KEY (id) NOT ENFORCED";
    System.setProperty(CrashPoint.FAIL_AT, CrashPoint.AFTER_COMMIT.name());
    try {
      (switch (kind) {
            case "query" ->
                Sql.run(
                    Sql.table("s", columns, source, "t"),
                    Sql.table(
                        "ahead", columns, Engine.POSTGRESQL.with(TABLE.replace(" t ", " u ")), "u"),
                    Sql.table("two", columns, target, "t"),
                    "INSERT INTO ahead SELECT * FROM s",
                    "INSERT INTO two SELECT * FROM s");
            case "replacement" ->
                Cli.run("sync", source.url(), target.url(), "--if-exists", "replace");
            case "view" -> {
              target.sql("create view shown as select * from t");
              yield JobBuilder.from(shard("(2, 1, 'b')"), "t").to(target, "shown").run();
            }
            default -> copy.get().run();
          })
          .failed();
    } finally {
      System.clearProperty(CrashPoint.FAIL_AT);
    }
    target.sql("update t set v = 'x'");

    Cli.run("verify", job, "--repair").failed("an unfinished run writes");

    assertThat(target.sql("select v from t where id = 1")).isEqualTo("x");
  }

  @Test
  @Tag("slow")
  void aJobsPreSqlWaitsForARepair() {
    String keyless = "create table t (id int, v text);";
    TestDatabase source =
        Engine.POSTGRESQL.with(keyless + "insert into t values (1, 'a'), (2, 'b')");
    TestDatabase target = Engine.POSTGRESQL.with(keyless + GATE);
    Path job =
        JobBuilder.from(source, "t")
            .to(target, "t")
            .writing("preSql", List.of("delete from t"))
            .file();
    Cli.run("run", job).succeeded();
    target.sql("delete from t where id = 2;" + holdingTheFirst("insert"));

    try (Background repair = new Background("verify", source.url(), target.url(), "--repair")) {
      repair.until(() -> isAtGate(target));
      try (Background run = new Background("run", job)) {
        run.until(() -> waitsForALock(target));
        target.sql("select nextval('open')");
        run.result().succeeded();
      }
      repair.result();
    }

    assertThat(target.sql(IDS)).isEqualTo("1\n2");
  }

  @Test
  @Tag("slow")
  void aJobThatBeginsToFollowALogWaitsForARepair() {
    TestDatabase source = Engine.MARIADB.logging(TABLE + "insert into t values (1, 1, 'old')");
    TestDatabase target = Engine.POSTGRESQL.with(GATE);
    Cli.run("sync", source.url(), target.url()).succeeded();
    target.sql("update t set v = 'bad';" + holdingTheFirst("update"));

    try (Background repair = new Background("verify", source.url(), target.url(), "--repair")) {
      repair.until(() -> isAtGate(target));
      source.sql("update t set v = 'new'");
      try (Background follower =
          new Background("sync", source.url(), target.url(), "--follow", "--if-exists", "upsert")) {
        follower.until(() -> waitsForALock(target));
        assertThat(target.sql("select v from t")).isEqualTo("bad");
        target.sql("select nextval('open')");
        repair.result();
        follower.until(() -> target.sql("select v from t").equals("new"));
      }
    }
  }

  @Test
  @Tag("slow")
  void aJobAndItsRepairTakeTurns() {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + "insert into t values (1, 1, 'old')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE + GATE);
    Path job =
        JobBuilder.from(source, "t")
            .reading("increColumn", "day")
            .to(target, "t")
            .writing("writeMode", "upsert")
            .file();
    Cli.run("run", job).succeeded();
    target.sql(
        """
        update t set v = 'bad'; select nextval('shut');
        create function slow() returns trigger language plpgsql as $$ begin perform gate(); return null; end $$;
        create trigger slow before update on t for each statement execute function slow()
        """);

    try (Background repair = new Background("verify", job, "--repair")) {
      repair.until(() -> isAtGate(target));
      source.sql("update t set day = 2, v = 'new'");
      Cli.run("run", job).refused("running");
      Cli.run("verify", job, "--repair").refused("could undo");
      target.sql("select nextval('open')");
      repair.result().succeeded();
    }
    Cli.run("run", job).succeeded();

    assertThat(target.sql("select v from t")).isEqualTo("new");
  }

  @Test
  @Tag("slow")
  void aShardThatStartsDuringTheComparisonKeepsItsRows() {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + GATE + "insert into t values (1, 1, 'a')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Path job = JobBuilder.from(source, "t").reading("where", "gate()").to(target, "t").file();
    Cli.run("run", job).succeeded();
    source.sql("select nextval('shut')");

    try (Background repair = new Background("verify", job, "--repair", "--parallelism", 1)) {
      repair.until(() -> isAtGate(source));
      JobBuilder.from(shard("(2, 1, 'b')"), "t").to(target, "t").run().succeeded();
      source.sql("select nextval('open')");
      repair.result().failed("another run has begun");
    }

    assertThat(target.sql(IDS)).isEqualTo("1\n2");
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"part", "shown", "public.t"})
  void soDoesOneThatTakesAnotherWayIn(String way) {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + GATE + "insert into t values (1, 1, 'a')");
    TestDatabase target =
        Engine.POSTGRESQL.with(
            TABLE.replace(
                    ";", " partition by range (id); create table part partition of t default;")
                + "create view shown as select * from t; create schema other");
    Path job = JobBuilder.from(source, "t").reading("where", "gate()").to(target, "t").file();
    Cli.run("run", job).succeeded();
    JobBuilder other = JobBuilder.from(shard("(2, 1, 'b')"), "t").to(target, way);
    source.sql("select nextval('shut')");

    try (Background repair = new Background("verify", job, "--repair", "--parallelism", 1)) {
      repair.until(() -> isAtGate(source));
      if (way.contains(".")) {
        other.writing("session", List.of("set search_path = other"));
      }
      other.run().succeeded();
      source.sql("select nextval('open')");
      repair.result().failed("extra");
    }

    assertThat(target.sql(IDS)).isEqualTo("1\n2");
    assertThat(target.count("pg_tables where tablename = '_chunjun_ledger'"))
        .isEqualTo(way.contains(".") ? 2 : 1);
  }

  @Test
  @Tag("slow")
  void aQuerysRepairLeavesWhatItsJobHasWrittenMeanwhile() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            TABLE
                + GATE
                + "insert into t values (1, 1, 'old'); create view gated as select * from t where"
                + " v = 'new' or gate()");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    String columns = "id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED";
    Path job =
        Sql.file(
            Sql.table("s", columns, source, "gated"),
            Sql.table("t", columns, target, "t"),
            "INSERT INTO t SELECT id, v FROM s");
    Cli.run("run", job).succeeded();
    source.sql("select nextval('shut')");

    try (Background repair = new Background("verify", job, "--repair", "--parallelism", 1)) {
      repair.until(() -> isAtGate(source));
      source.sql("update t set v = 'new'");
      Cli.run("run", job).succeeded();
      source.sql("select nextval('open')");
      repair.result().failed("another run has begun");
    }

    assertThat(target.sql("select v from t")).isEqualTo("new");
  }

  @Test
  @Tag("slow")
  void aSyncWaitsForTheRowsThatARepairIsWriting() {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + "insert into t values (1, 1, 'old')");
    TestDatabase target = Engine.POSTGRESQL.with(GATE);
    Cli.run("sync", source.url(), target.url()).succeeded();
    target.sql(
        "update t set v = 'bad';"
            + holdingTheFirst("update")
            + """
            create table seen (n serial, v text);
            create function note() returns trigger language plpgsql as $$ begin
              insert into seen (v) values (new.v); return null; end $$;
            create trigger note after update on t for each row execute function note()
            """);

    try (Background repair = new Background("verify", source.url(), target.url(), "--repair")) {
      repair.until(() -> isAtGate(target));
      source.sql("update t set v = 'new'");
      try (Background sync =
          new Background("sync", source.url(), target.url(), "--if-exists", "upsert")) {
        sync.until(() -> waitsForALock(target));
        target.sql("select nextval('open')");
        sync.result().succeeded();
      }
      repair.result();
    }

    assertThat(target.sql("select v from seen order by n")).isEqualTo("old\nnew");
  }

  @Test
  @Tag("slow")
  void theRealMySqlTellsOfOtherUsersAndViewsToo() {
    TestDatabase source = shard("(1, 1, 'a')");
    TestDatabase target = MySql.shared().newDatabase();
    Cli.run("sync", source.url(), target.url()).succeeded();
    String user = "app_" + target.name();
    target.sql(
        "create view shown as select * from t; insert into t values (2, 1, 'b'); create user %s; grant insert on t to %1$s"
            .formatted(user));

    Verified.of(source, target, "--repair").leaves("extra t 2").says(user);
    target.sql("drop user " + user);
    Verified.of(source, target, "--repair").isEqual();
    JobBuilder.from(shard("(3, 1, 'c')"), "t").to(target, "shown").run().succeeded();

    Verified.of(source, target, "--repair").leaves("extra t 3").says("writes it through");
  }

  /** Shuts the gate, at which the next such statement on t then waits. */
  private static String holdingTheFirst(String statement) {
    return """
    select nextval('shut'); create sequence turn;
    create function slow() returns trigger language plpgsql as $$ begin
      if nextval('turn') = 1 then perform gate(); end if; return null; end $$;
    create trigger slow before %s on t for each statement execute function slow();
    """
        .formatted(statement);
  }

  private static boolean waitsForALock(TestDatabase database) {
    return database.count(
            "pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()")
        > 0;
  }

  private static boolean isAtGate(TestDatabase database) {
    return database.count(
            "pg_locks join pg_database d on d.oid = database where objid = 7 and datname ="
                + " current_database()")
        > 0;
  }

  /** The transformer pads one column to the width that it has. */
  private static JobBuilder ofDay(TestDatabase source, int day, int transformed) {
    return JobBuilder.from(source, "t")
        .reading("where", "day = " + day)
        .through(
            "dx_pad", "columnIndex", transformed, "paras", List.of("l", "" + transformed, "0"));
  }

  private static TestDatabase shard(String rows) {
    return Engine.SQLITE.with(TABLE + "insert into t values " + rows);
  }
}
