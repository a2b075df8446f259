package io.chunjun.examples.verify;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A repair leaves the rows of other sources, other days and other jobs alone. */
class WhoseRowsTest {
  private static final String TABLE = "create table t (id int primary key, day int, v varchar(9));";
  private static final String BY_DAY = "create table t (id int, day date, primary key (id, day))";

  @Test
  void anotherShardsRowsAreNeitherDifferencesNorDeleted() {
    TestDatabase one = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase other = Engine.SQLITE.with(TABLE + "insert into t values (2, 1, 'b')");
    TestDatabase target = Verified.copy(one, Engine.POSTGRESQL);
    Cli.run("sync", other.url(), target.url(), "--if-exists", "append", "--verify").succeeded();
    target.sql("update t set v = 'x'");

    Verified.of(one, target, "--repair")
        .leaves("changed t 1: v")
        .says("only the target has 1 row", "another source's row");
    Stream.of(one, other)
        .forEach(
            shard ->
                Verified.of(
                        JobBuilder.from(shard, "t")
                            .to(target, "t")
                            .writing("writeMode", "upsert")
                            .file(),
                        "--repair")
                    .isEqual());
    assertThat(target.sql("select id, v from t order by id")).isEqualTo("1|a\n2|b");

    Cli.run("sync", one.url(), target.url(), "--if-exists", "replace").succeeded();
    target.sql("insert into t values (3, 1, 'c')");
    Verified.of(one, target).finds("extra t 3");
  }

  @Test
  void aConstantTellsOneShardsRowsFromAnothers() {
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    List<TestDatabase> shards =
        Stream.of(1, 2)
            .map(id -> Engine.SQLITE.with(TABLE + "insert into t (id) values (" + id + ")"))
            .toList();
    List<Path> jobs =
        Stream.of(0, 1)
            .map(
                i ->
                    JobBuilder.from(shards.get(i), "t")
                        .reading("column", List.of("id", "day", "'shard" + i + "'"))
                        .to(target, "t")
                        .file())
            .toList();
    jobs.forEach(job -> Cli.run("run", job).succeeded());
    shards.forEach(shard -> shard.sql("delete from t"));

    Verified.of(jobs.get(0), "--repair").isEqual();

    assertThat(target.sql("select v from t")).isEqualTo("shard1");
  }

  @Test
  void rowsOfUnknownOriginGoOnlyOnTheUsersWord() {
    TestDatabase source = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase target = Engine.SQLITE.with(TABLE + "insert into t values (2, 1, 'earlier')");
    Path job = JobBuilder.from(source, "t").to(target, "t").file();

    Verified.of(job).finds("missing t 1", "extra t 2");
    Cli.run("run", job, "--verify").succeeded();
    Verified.of(job, "--repair").leaves("extra t 2").says("pass --exclusive");
    Verified.of(source, target, "--repair").leaves("extra t 2");
    Verified.of(job, "--repair", "--exclusive").isEqual();

    assertThat(target.sql("select id from t")).isEqualTo("1");
  }

  @Test
  void yesterdaysFileAtTheSamePathKeepsItsRows() throws IOException {
    Path file = Cli.file(".csv", "1\n2\n");
    TestDatabase target = Engine.POSTGRESQL.with(BY_DAY);
    List<Path> days =
        Stream.of("2024-01-01", "2024-01-02")
            .map(
                day ->
                    JobBuilder.fromStream(
                            "path",
                            file.toString(),
                            "skipHeader",
                            false,
                            "column",
                            List.of(
                                object("index", 0, "type", "long"),
                                object("type", "string", "value", day)))
                        .readerNamed("txtfile")
                        .to(target, "t")
                        .file())
            .toList();
    days.forEach(job -> Cli.run("run", job).succeeded());

    Verified.of(days.get(1), "--repair").isEqual();
    Files.writeString(file, "1\n");
    Verified.of(days.get(1), "--repair").leaves("extra t 2/2024-01-02");

    assertThat(target.count("t")).isEqualTo(4);
  }

  @Test
  void soDoTheRowsOfAnotherDaysExpression() {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + "insert into t values (1)");
    TestDatabase target = Engine.POSTGRESQL.with(BY_DAY);
    List<Path> days =
        Stream.of("2024-01-01", "2024-01-02")
            .map(day -> reading(source, "id", "cast('" + day + "' as date)").to(target, "t").file())
            .toList();
    days.forEach(job -> Cli.run("run", job).succeeded());

    Verified.of(days.get(1), "--repair").isEqual();

    assertThat(target.count("t")).isEqualTo(2);
  }

  @Test
  void otherColumnsOfOneTableAreAnotherSource() {
    TestDatabase source = Engine.SQLITE.with(TABLE + "insert into t values (1, 2, 'a')");
    TestDatabase target = Engine.SQLITE.with("create table t (n int not null primary key)");
    reading(source, "id").to(target, "t").run().succeeded();
    Path job = reading(source, "day").to(target, "t").file();
    Cli.run("run", job).succeeded();

    Verified.of(job, "--repair").isEqual();

    assertThat(target.count("t")).isEqualTo(2);
  }

  @Test
  void constantsTellRowsApartOnlyInAColumnThatBothSet() {
    TestDatabase one = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase other = Engine.SQLITE.with(TABLE + "insert into t values (2, 2, 'b')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    reading(one, "id", "'07'", "'new'").to(target, "t").run().succeeded();
    Path job = reading(other, "id", "7", "v").to(target, "t").file();
    Cli.run("run", job).succeeded();

    Verified.of(job, "--repair").isEqual();

    assertThat(target.count("t")).isEqualTo(2);
  }

  @Test
  void anotherShardsRowWithTheSameKeyIsNotOverwritten() {
    TestDatabase one = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase other = Engine.SQLITE.with(TABLE);
    TestDatabase target = Engine.SQLITE.with(TABLE);
    reading(one, "id", "day", "'A'").to(target, "t").run().succeeded();
    Path job = reading(other, "id", "day", "'B'").to(target, "t").file();
    Cli.run("run", job).succeeded();
    other.sql("insert into t values (1, 1, 'b')");

    Verified.of(job, "--repair").leaves("changed t 1: v").says("another source's row");

    assertThat(target.sql("select v from t")).isEqualTo("A");
  }

  @Test
  void aTableOfTheSameNameInAnotherSchemaHasItsOwnRecord() {
    TestDatabase source = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase target =
        Engine.POSTGRESQL.with(
            TABLE
                + "create schema stage; create table stage.t (like t including all); insert into t"
                + " values (99)");
    JobBuilder.from(source, "t").to(target, "stage.t").run().succeeded();
    Path job = JobBuilder.from(source, "t").to(target, "t").file();
    Cli.run("run", job).succeeded();

    Verified.of(job, "--repair").leaves("extra t 99");
  }

  @Test
  void aTableIsTheSameWithAndWithoutItsSchema() {
    TestDatabase one = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase other = Engine.SQLITE.with(TABLE + "insert into t values (2, 1, 'b')");
    TestDatabase target = Verified.copy(one, Engine.POSTGRESQL);
    JobBuilder.from(other, "t").to(target, "public.t").run().succeeded();

    Verified.of(one, target, "--repair").isEqual();

    assertThat(target.count("t")).isEqualTo(2);
  }

  @Test
  void aJobThatOnlyUpdatesOwnsNoRow() {
    TestDatabase source =
        Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a'), (2, 1, 'b')");
    TestDatabase patches = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase target = Verified.copy(source, Engine.POSTGRESQL);
    Path job =
        JobBuilder.from(patches, "t").to(target, "t").writing("writeMode", "update-only").file();
    Cli.run("run", job).succeeded();

    Verified.of(job, "--repair", "--exclusive").isEqual();
    source.sql("delete from t where id = 2");

    Verified.of(source, target).finds("extra t 2");
  }

  @Test
  void aTableThatAnUnfinishedRunWritesIsNotRepaired() {
    TestDatabase source = Engine.SQLITE.with("create table t (n int); insert into t values (1)");
    TestDatabase target =
        Engine.POSTGRESQL.with("create table t (n int constraint negative check (n < 0))");
    Path job = JobBuilder.from(source, "t").to(target, "t").file();
    Cli.run("run", job).failed("negative");
    target.sql("alter table t drop constraint negative");

    Verified.of(job, "--repair").leaves("missing t 1").says("an unfinished run writes the table");
    Cli.run("run", job, "--verify").succeeded();

    assertThat(target.count("t")).isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void rowsOfAJobWithoutTheRightToTheLedgerStay(Engine engine) {
    TestDatabase one = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase other = Engine.SQLITE.with(TABLE + "insert into t values (2, 1, 'b')");
    TestDatabase target = engine.with(TABLE);
    String user = addUser(engine, target, "select, insert on t");
    JobBuilder.from(other, "t").to(target, "t").writing("username", user).run().succeeded();

    Verified.of(one, target, "--repair").leaves("extra t 2").says(user, "but not the ledger");

    Cli.run("sync", one.url(), target.url(), "--if-exists", "replace").succeeded();
    JobBuilder.from(other, "t").to(target, "t").writing("username", user).run().succeeded();

    Verified.of(one, target, "--repair").leaves("extra t 2").says(user, "--exclusive");

    target.sql("grant all on _chunjun_ledger to " + user);
    Verified.of(one, target, "--repair").isEqual();
    assertThat(target.count("t")).isOne();
  }

  @Test
  void aUserWhoCannotSeeOthersRightsDeletesOnlyOnItsWord() {
    TestDatabase source = Engine.SQLITE.with(TABLE);
    TestDatabase target = Engine.MARIADB.with(TABLE + "insert into t values (2, 1, 'b')");
    String user = addUser(Engine.MARIADB, target, "all on " + target.name() + ".*");
    String url = target.url().replace(TestDatabase.USER + ":", user + ":");

    Verified.of(source.url(), url, "--repair").leaves("extra t 2").says("SELECT on mysql.*");
    Verified.of(source.url(), url, "--repair", "--exclusive").isEqual();
  }

  @Test
  void rowsOfAJobThatConnectsToAnotherDatabaseStay() {
    TestDatabase one = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase other = Engine.SQLITE.with(TABLE + "insert into t values (2, 1, 'b')");
    TestDatabase target = Verified.copy(one, Engine.MARIADB);
    TestDatabase elsewhere = Verified.copy(one, Engine.MARIADB);
    JobBuilder.from(other, "t").to(elsewhere, target.name() + ".t").run().succeeded();

    Verified.of(one, target, "--repair").leaves("extra t 2").says("ledger in " + elsewhere.name());
  }

  @Test
  void rowsOfAJobWithItsLedgerInAnotherSchemaStay() {
    TestDatabase one = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase other = Engine.SQLITE.with(TABLE + "insert into t values (2, 1, 'b')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE + "create schema own");
    String url = target.jdbcUrl() + "?currentSchema=own";
    JobBuilder.from(other, "t")
        .to(target, "t")
        .writing("connection", List.of(object("jdbcUrl", url, "table", List.of("public.t"))))
        .run()
        .succeeded();

    Verified.of(one, target, "--repair").leaves("extra t 2").says("ledger in own");
  }

  @Test
  void eachOfAJobsTargetDatabasesHasTheRecord() {
    TestDatabase source =
        Engine.SQLITE.with(
            TABLE
                + TABLE.replace(" t ", " u ")
                + "insert into t values (1, 1, 'a'); insert into u values (2, 1, 'b')");
    List<TestDatabase> targets =
        List.of(Engine.POSTGRESQL.with(TABLE), Engine.POSTGRESQL.with(TABLE));
    JobBuilder.from(source, "t", "u")
        .to(targets.get(0), "t")
        .writing(
            "connection",
            targets.stream()
                .map(each -> object("jdbcUrl", each.jdbcUrl(), "table", List.of("t")))
                .toList())
        .run()
        .succeeded();

    Verified.of(Engine.SQLITE.with(TABLE), targets.get(1), "--repair").leaves("extra t 2");
  }

  private static JobBuilder reading(TestDatabase source, String... columns) {
    return JobBuilder.from(source, "t").reading("column", List.of(columns));
  }

  private static String addUser(Engine engine, TestDatabase target, String rights) {
    String user = "user_" + target.name();
    target.sql(
        "create user %1$s %2$s '%3$s'; grant %4$s to %1$s"
            .formatted(
                user,
                engine == Engine.MARIADB ? "identified by" : "password",
                TestDatabase.PASSWORD,
                rights));
    return user;
  }
}
