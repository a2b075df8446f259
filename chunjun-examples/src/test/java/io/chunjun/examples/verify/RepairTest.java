package io.chunjun.examples.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a repair writes, and what it leaves alone. */
class RepairTest {
  private static final String TABLE = "create table t (id int primary key, day int, v varchar(9));";

  @ParameterizedTest
  @EnumSource
  void parentsComeBeforeChildrenAndUniqueValuesMakeWay(Engine to) {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            """
            create table z_parent (id int primary key); create table a_child (id int primary key, parent int references z_parent);
            create table mail (id varchar(9) primary key, address varchar(9) unique);
            insert into z_parent values (1), (2); insert into a_child values (1, 1), (2, 2);
            insert into mail values ('a', 'x'), ('b', 'y'), ('c', 'z')
            """);
    TestDatabase target = Verified.copy(source, to);
    source.sql(
        """
        insert into z_parent values (3); insert into a_child values (3, 3); delete from a_child where id = 2; delete from z_parent where id = 2;
        update mail set address = null where id = 'a'; update mail set address = 'x' where id = 'b'; update mail set address = 'y' where id = 'a';
        update mail set id = 'C' where id = 'c'
        """);

    Verified.of(source, target, "--repair").isEqual().says("8 repaired, no difference left");

    String all =
        "select * from z_parent order by 1; select * from a_child order by 1; select * from mail"
            + " order by 2";
    assertThat(target.sql(all)).isEqualTo(source.sql(all));
  }

  @Test
  void equalRowsAreNotWrittenAndTheNumberingMovesOn() {
    TestDatabase source =
        Engine.MARIADB.with(
            "create table t (id int primary key auto_increment, v int); insert into t (v) values"
                + " (1), (2), (3)");
    TestDatabase target = Verified.copy(source, Engine.POSTGRESQL);
    String versions = "select xmin from t where id in (1, 3)";
    String before = target.sql(versions);
    source.sql("update t set v = 9 where id = 2; insert into t (v) values (4)");

    Verified.of(source, target, "--repair").isEqual();

    assertThat(target.sql(versions)).isEqualTo(before);
    assertThat(target.sql("insert into t (v) values (5); select id from t where v = 5"))
        .isEqualTo("5");
  }

  @Test
  void noDeleteCascadesIntoRowsThatAreNotExtra() {
    TestDatabase source = Engine.SQLITE.with(TABLE);
    TestDatabase target =
        Engine.POSTGRESQL.with(
            TABLE
                + "create table theirs (t int references t on delete cascade); insert into t (id)"
                + " values (1), (2); insert into theirs values (1)");

    Verified.of(source, target, "--repair").leaves("extra t 1").says("could change rows of theirs");

    assertThat(target.sql("select id from t union all select t from theirs")).isEqualTo("1\n1");
  }

  @Test
  void aTriggerThatUndoesTheRepairIsNamed() {
    TestDatabase source = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase target =
        Engine.SQLITE.with(
            TABLE
                + "insert into t values (1, 1, 'b'); create trigger back after update on t begin"
                + " update t set v = 'b'; end");

    Verified.of(source, target, "--repair").leaves("changed t 1: v").says("Look for a trigger");
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB,POSTGRESQL,day = 1",
    "POSTGRESQL,SQLITE,day::text ~ '1'",
    "SQLITE,MARIADB,t.day in (select 1)"
  })
  void onlyExtraRowsThatMeetTheJobsFilterGo(Engine from, Engine to, String filter) {
    TestDatabase source =
        from.with(
            TABLE
                + "insert into t values (1, 1, 'a'), (2, 1, 'deleted'), (3, 1, 'moved'), (4, 2,"
                + " 'other')");
    TestDatabase target = to.with(TABLE);
    Path job = JobBuilder.from(source, "t").reading("where", filter).to(target, "t").file();
    Cli.run("run", job, "--verify").succeeded();
    source.sql("delete from t where id = 2; update t set day = 2 where id = 3");
    target.sql("insert into t values (9, 2, 'by hand'); update t set day = 3 where id = 1");

    Verified.of(job).finds("extra t 2", "changed t 1: day");
    Verified.of(job, "--repair").isEqual();

    assertThat(target.sql("select id, day from t order by id")).isEqualTo("1|1\n3|1\n9|2");
  }

  @Test
  void theSourcesCollationSaysWhatItsFilterCovers() {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + "insert into t values (1, 1, 'eu')");
    TestDatabase target = Engine.MARIADB.with(TABLE);
    Path job = JobBuilder.from(source, "t").reading("where", "v = 'eu'").to(target, "t").file();
    Cli.run("run", job).succeeded();
    target.sql("insert into t values (2, 1, 'EU'), (3, 1, 'eu')");

    Verified.of(job, "--repair").isEqual();

    assertThat(target.sql("select id from t order by id")).isEqualTo("1\n2");
  }

  @Test
  void theLoadsTimeIsNotComparedAndCostsNoRow() {
    TestDatabase source =
        Engine.POSTGRESQL.with("create table t (id int); insert into t values (1), (2), (2), (3)");
    TestDatabase target =
        Engine.POSTGRESQL.with("create table t (id int, loaded timestamptz not null)");
    Path job =
        JobBuilder.from(source, "t")
            .reading("column", List.of("id", "now()"))
            .to(target, "t")
            .writing("preSql", List.of("truncate t"))
            .file();
    Cli.run("run", job, "--verify").succeeded();
    source.sql("update t set id = 4 where id = 2");

    Verified.of(job, "--repair").isEqual().says("each read gives new values: loaded");

    assertThat(target.sql("select id from t order by 1")).isEqualTo("1\n3\n4\n4");
    target.sql("truncate t; alter table t add primary key (loaded)");
    Cli.run("verify", job).refused("cannot be paired");
  }

  @Test
  void norDoesAQueryThatNeverGivesTheSameRowsTwice() {
    TestDatabase source =
        Engine.POSTGRESQL.with("create table t (id int); insert into t values (1), (2), (3)");
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, luck float8)");
    Path job =
        JobBuilder.from(source, "t")
            .reading("customSql", "select id, random() from t")
            .to(target, "t")
            .writing("preSql", List.of("truncate t"))
            .file();
    Cli.run("run", job).succeeded();

    assertThat(Verified.of(job, "--repair").result().exit()).isOne();

    assertThat(target.sql("select id from t order by 1")).isEqualTo("1\n2\n3");
    source.sql("create view v as select id, random() from t");
    target.sql("truncate t");
    assertThat(
            Verified.of(JobBuilder.from(source, "v").to(target, "t").file())
                .report()
                .get("missing")
                .asInt())
        .isEqualTo(3);
  }

  @Test
  void withoutAKeyNoRowIsAddedBesideOneThatMustStay() {
    TestDatabase source =
        Engine.SQLITE.with("create table t (a text); insert into t values ('{1, 2}')");
    TestDatabase target =
        Engine.POSTGRESQL.with("create table t (a int[]); insert into t values ('{9}')");
    Path job = JobBuilder.from(source, "t").to(target, "t").file();
    Cli.run("run", job).succeeded();

    Verified.of(job, "--repair").says("there is no key");
    assertThat(target.count("t")).isEqualTo(2);

    target.sql("truncate t");
    Verified.of(job, "--repair");
    assertThat(target.count("t")).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "date | d < '20240201' | 2024-01-05 | 2024-07-07",
        "date | d = '20240105' | 2024-01-05 | 2024-07-07",
        "datetime | d <= '2024-1-5' | 2024-01-05 00:00:00 | 2024-07-07 00:00:00",
        "time | d < '9:00' | 08:00:00 | 10:00:00"
      },
      quoteCharacter = '"')
  void aFilterComparesTimesAsTimes(String type, String filter, String inside, String outside) {
    String table = "create table t (id int primary key, %s " + type + ");";
    TestDatabase source =
        Engine.MARIADB.with(table.formatted("d") + "insert into t values (1, '" + inside + "')");
    TestDatabase target = Engine.MARIADB.with(table.formatted("renamed"));
    Path job = JobBuilder.from(source, "t").reading("where", filter).to(target, "t").file();
    Cli.run("run", job).succeeded();
    source.sql("delete from t");
    target.sql("insert into t values (9, '" + outside + "')");

    Verified.of(job, "--repair").isEqual();

    assertThat(target.sql("select id from t")).isEqualTo("9");
  }

  @Test
  void aFilterOnLabelsDeletesNothing() {
    String table = "create table t (id int primary key, e enum('z', 'a'));";
    TestDatabase source = Engine.MARIADB.with(table);
    TestDatabase target = Engine.MARIADB.with(table);
    Path job = JobBuilder.from(source, "t").reading("where", "e < 2").to(target, "t").file();
    Cli.run("run", job).succeeded();
    target.sql("insert into t values (9, 'a')");

    Verified.of(job, "--repair").leaves("extra t 9");
  }

  @Test
  void aLooseCollationInTheSourceHidesNoExtraRow() {
    String table = "create table t (id varchar(5) primary key, r varchar(5));";
    TestDatabase source =
        Engine.MARIADB.with(table + "insert into t values ('abc', 'eu'), ('x', 'EU')");
    TestDatabase target = Engine.POSTGRESQL.with(table);
    Path job = JobBuilder.from(source, "t").reading("where", "r = 'eu'").to(target, "t").file();
    Cli.run("run", job).succeeded();
    source.sql("delete from t where id = 'x'; update t set id = 'ABC'");

    Verified.of(job).finds("extra t x", "extra t abc", "missing t ABC");
    Verified.of(job, "--repair").isEqual();

    assertThat(target.sql("select id from t")).isEqualTo("ABC");
  }

  @Test
  void aDoubledRowWithinAFilterIsExtra() {
    TestDatabase source = Engine.SQLITE.with(TABLE + "insert into t values (1, 1, 'a')");
    TestDatabase target = Engine.SQLITE.with("create table t (id int, day int, v text)");
    Path job =
        JobBuilder.from(source, "t")
            .reading("where", "day = 1")
            .to(target, "t")
            .writing("uniqueKey", List.of("id"))
            .file();
    Cli.run("run", job).succeeded();
    target.sql("insert into t select * from t");

    Verified.of(job).finds("extra t 1");
    Verified.of(job, "--repair").isEqual();

    assertThat(target.count("t")).isOne();
  }
}
