package io.chunjun.examples.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What counts as a difference, and how it is reported. */
class ComparingTest {
  @ParameterizedTest
  @EnumSource
  void neitherNullsNorSwapsNorMovedBoundariesHide(Engine to) {
    TestDatabase source =
        Engine.MARIADB.with(
            """
            create table t (id int primary key, a varchar(9), b varchar(9), m int, n int);
            insert into t values (1, null, 'x', 1, 2), (2, 'ab', 'c', 1, 2), (3, 'x', 'y', 1, 2), (4, 'p', '', 1, 23),
              (5, 'q', '', 1, 2), (6, 'r', '', 1, 2), (7, 'a', '1:b', null, 2), (8, 'same', 'same', 0, 0);
            create table bag (v varchar(9)); insert into bag values ('a'), ('a'), ('b'), ('c'), (null)
            """);
    TestDatabase target = Verified.copy(source, to);
    target.sql(
        """
        update t set a = '' where id = 1; update t set a = 'a', b = 'bc' where id = 2;
        update t set a = 'y', b = 'x' where id = 3; update t set m = 12, n = 3 where id = 4;
        update t set a = 'r' where id = 5; update t set a = 'q' where id = 6; update t set m = 2, n = null where id = 7;
        delete from bag where v = 'a'; insert into bag values ('b'), ('b')
        """);

    Verified.of(source, target)
        .finds(
            "changed t 1: a",
            "changed t 2: a, b",
            "changed t 3: a, b",
            "changed t 4: m, n",
            "changed t 5: a",
            "changed t 6: a",
            "changed t 7: m, n",
            "missing bag a (2)",
            "extra bag b (2)")
        .says(
            "t: 0 missing, 0 extra, 7 changed, among 8 rows",
            "changed id=1: a is '', not NULL",
            "missing 2 times v='a'",
            "11 differences; 2 tables unequal");
  }

  @ParameterizedTest
  @CsvSource({"MARIADB,POSTGRESQL", "POSTGRESQL,MARIADB"})
  void equalRowsStayInTheirDatabasesAndOnlyUnequalRangesAreRead(Engine from, Engine to) {
    TestDatabase source =
        from.with(
            "create table t (id bigint primary key, price decimal(9,2), ratio float8, day date, at"
                + " timestamp(3) null, clock time(2), code char(5), note text, flag boolean);insert"
                + " into t select i * i, i / 8.0, i / 4.0, '2020-01-10', '2020-01-10 10:00:00.5',"
                + " '10:00:10', 'ä', md5(concat(i)), i % 2 = 0 from "
                + numbers(from, 40_000)
                + "; create table named (id varchar(9) primary key, n int); insert into named"
                + " select concat(substr('aBä', 1 + i % 3, 1), i), i from "
                + numbers(from, 20_000));
    TestDatabase target = Verified.copy(source, to);
    Verified equal = Verified.of(source, target).isEqual();
    target.sql("update t set note = 'x' where id in (1, 400000000); delete from named where n = 7");

    Verified unequal =
        Verified.of(source, target, "--parallelism", 6)
            .finds("changed t 1: note", "changed t 400000000: note", "missing named B7");

    assertThat(
            Stream.of("t", "named")
                .map(
                    name ->
                        equal.table(name).get("method").asText()
                            + " "
                            + equal.table(name).get("matched")))
        .containsExactly("ranges 0", "buckets 0");
    assertThat(unequal.table("t").get("matched").asInt()).isBetween(4, 4_000);
    assertThat(unequal.table("named").get("matched").asInt()).isBetween(1, 200);
  }

  @Test
  void whatATargetSpellsInItsOwnWayIsNoDifference() {
    TestDatabase source =
        Engine.SQLITE.with(
            """
            create table t (id integer primary key, doc text, address text, span text, code text, amount text, uid text);
            insert into t values (1, '{"b":1.0,"a":"\\u00e4"}', '192.0.2.1/32', '1 day 60 minutes', 'ab', '1.5', 'F0000000000010008000000000000001')
            """);
    TestDatabase target =
        Engine.POSTGRESQL.with(
            "create table t (id int primary key, doc jsonb, address inet, span interval, code"
                + " char(4), amount numeric(9,3), uid uuid)");
    Cli.run("sync", source.url(), target.url()).succeeded();

    Verified.of(source, target).isEqual();
    target.sql("update t set doc = doc || '{\"b\": 2}', address = '192.0.2.1/31'");
    Verified.of(source, target).finds("changed t 1: doc, address");
  }

  @Test
  void aValueThatTheTargetHasCutIsADifferenceThatNoRepairHides() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (id int primary key, v text); insert into t values (1, 'too long')");
    TestDatabase target =
        Engine.MARIADB.with(
            "create table t (id int primary key, v varchar(3)); insert into t values (1, 'too')");

    Verified.of(source, target, "--repair")
        .leaves("changed t 1: v")
        .says("v is 'too', not 'too long'", "does not fit varchar(3)");
  }

  @Test
  void aMissingTableOrColumnIsNamedAndTheOthersAreCompared() {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table a (id int); create table b (id int, v int); create table c (id int);"
                + " insert into c values (1)");
    TestDatabase target = Engine.SQLITE.with("create table b (id int); create table c (id int)");

    Verified.of(source, target)
        .finds("missing c 1")
        .says(
            "a: not compared, as the target has no such table",
            "b: not compared, as the target has no column v");
    Verified.of(source, target, "--tables", "c", "--repair").isEqual();
  }

  @Test
  void filesCanBeEitherSide() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (id int primary key, v text, at timestamptz); insert into t values (1,"
                + " '', now()), (2, null, null)");
    String folder = "file:" + Cli.newPath("");
    Cli.run("sync", source.url(), folder, "--verify").succeeded();
    source.sql("update t set v = '' where id = 2");

    Verified.of(source.url(), folder).finds("changed t 2: v");
    Verified.of(source.url(), folder, "--repair").result().refused("cannot be changed one by one");
    Verified.of(folder, source.url(), "--repair", "--exclusive").isEqual();
    assertThat(source.sql("select id from t where v is null")).isEqualTo("2");
  }

  @Test
  void mistakesAreRefusedAndNothingIsCreated() {
    TestDatabase source = Engine.SQLITE.with("create table t (id int)");
    Path nothing = Cli.newPath(".db");

    assertThat(Verified.of(source.url(), "sqlite:" + nothing).report().get("status").asText())
        .isEqualTo("refused");
    Verified.of(source, source).result().refused("the same database");
    Verified.of(JobBuilder.from(source, "t").file())
        .result()
        .refused("no table that can be read back");
    Verified.of(JobBuilder.from(source, "t").file(), "--tables", "t")
        .result()
        .refused("need SOURCE and TARGET");
    Cli.run("sync", source.url(), Engine.SQLITE.empty().url(), "--follow", "--verify")
        .refused("has no end");

    assertThat(nothing).doesNotExist();
  }

  @Test
  @Tag("slow")
  void moreDifferencesThanTheHeapHoldsAreAllRepaired() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t as select md5(i::text) id, repeat('x', 300) v from generate_series(1,"
                + " 600000) i; alter table t add primary key (id)");
    TestDatabase target = Verified.copy(source, Engine.POSTGRESQL);
    target.sql("delete from t where id < 'c'; update t set v = 'y' where id > 'ff'");

    Cli.launch(
            Map.of("CHUNJUN_JAVA_OPTS", "-Xmx256m"),
            "verify",
            source.url(),
            target.url(),
            "--repair")
        .succeeded();

    String sum = "select count(*), sum(hashtext(id || v)) from t";
    assertThat(target.sql(sum)).isEqualTo(source.sql(sum));
  }

  @Test
  void columnsWithoutATypeHoldEachValueAsTheyCan() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (a numeric(5,2), b timestamp, c real, d boolean, e text); insert into t"
                + " values (1.50, '2020-01-02 03:04:05.6', 0.1, true, '7')");
    TestDatabase target = Engine.SQLITE.with("create table t (a, b, c, d, e)");
    Cli.run("sync", source.url(), target.url(), "--verify").succeeded();

    target.sql("update t set e = 7");

    assertThat(Verified.of(source, target).report().get("left").asInt()).isEqualTo(2);
  }

  private static String numbers(Engine engine, int last) {
    return engine == Engine.MARIADB
        ? "(select seq i from seq_1_to_" + last + ") s"
        : "generate_series(1, " + last + ") i";
  }
}
