package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Rows through the log: pitfalls M1, M2, M8, G1, G5, W5 and W6, and the write policies. */
class FollowRowsTest {
  private static final String TABLE = "create table t (id int primary key, v varchar(20));";
  private static final String ROWS = "select id, v from t order by id";

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void m1ChangesDuringAnInterruptedCopyConverge(Engine from) {
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, "primary key", 150);
    try (Mirror mirror = new Mirror(from.logging(TABLE + Numbers.insert(1, 300)), target)) {
      Object[] flags = {"--source-option", "splitSize=20", "--parallelism", 1};
      mirror.start(flags).result().failed("Table t", "Run the same command again");
      assertThat(target.count("t")).isBetween(1L, 149L);
      String firstCopy = target.sql("select xmin from t where id = 2");

      mirror.source.sql(
          "update t set v = 'read already' where id = 1; delete from t where id in (3, 290);update"
              + " t set v = 'old' where id = 280; update t set v = 'new' where id = 280;update t"
              + " set id = 5000 where id = 4; update t set id = 4 where id = 270;insert into t"
              + " values (-1, 'below'), (999, 'above'), (998, 'brief'); delete from t where id ="
              + " 998");
      target.sql("delete from gate");
      mirror.start(flags).live();

      assertThat(target.sql(ROWS)).isEqualTo(mirror.source.sql(ROWS));
      assertThat(target.sql("select xmin from t where id = 2")).isEqualTo(firstCopy);
    }
  }

  @Test
  void m2LabelsAndNullsArriveAsInTheCopy() {
    String row = ", 'paid', 'a,c', null)";
    try (Mirror mirror =
        new Mirror(
            Engine.MARIADB,
            Engine.POSTGRESQL,
            "create table t (id int primary key, e enum('new','paid'), s set('a','b','c'), n int"
                + " null default 7); insert into t values (1"
                + row)) {
      mirror.start().live().change("insert into t values (2" + row);
      mirror.change(
          "alter table t modify e enum('new','paid','lost'); insert into t (id, e) values (3,"
              + " 'lost')");

      assertThat(mirror.target.sql("select * from t order by id"))
          .isEqualTo("1|paid|a,c|NULL\n2|paid|a,c|NULL\n3|lost|NULL|7");
    }
  }

  @ParameterizedTest
  @MethodSource(Routes.ALL)
  void m8AndW5AndW6ChangesKeepTheirOrder(Engine from, Engine to) {
    String pairs = "create table p (a int, b varchar(9), v int, primary key (a, b));";
    try (Mirror mirror =
        new Mirror(
            from,
            to,
            "create table t (id int primary key, v varchar(20) unique);"
                + pairs
                + Numbers.insert(1, 300))) {
      mirror.start("--parallelism", 4).live();
      mirror.change(
          """
          begin;
          update t set v = 'changed' where id = 1; update t set id = 1000 where id = 1; insert into t values (1, 'again');
          delete from t where id = 2; insert into t values (2, 'back');
          insert into t values (2000, 'brief'); delete from t where id = 2000;
          update t set v = 'third' where id = 10; update t set v = 'v10' where id = 11; update t set v = 'v11' where id = 10;
          update t set v = concat(v, '!') where id between 100 and 250; delete from t where id between 240 and 290;
          insert into p values (1, 'o''k', 1), (1, 'b', 2), (2, 'b', 3); commit;
          """);
      mirror.change("update p set b = 'c' where v = 2; delete from p where v = 1");

      mirror.agree(ROWS).agree("select * from p order by v");
      assertThat(mirror.target.attempt("insert into t values (-1, 'again')").exit()).isNotZero();
      assertThat(mirror.stop().all()).doesNotContain("again, because");
    }
  }

  @Test
  void g1AnUnchangedLargeValueSurvives() {
    String large = "repeat(md5('x'), 400)";
    try (Mirror mirror =
        new Mirror(
            Engine.POSTGRESQL,
            Engine.MARIADB,
            "create table t (id int primary key, n int, body text); alter table t alter body set"
                + " storage external;insert into t values (1, 0, "
                + large
                + "), (2, 0, "
                + large
                + ")")) {
      String digest = "select id, n, md5(body) from t order by id";
      mirror.start().live().change("update t set n = 1").agree(digest);
      mirror.change("update t set id = 3 where id = 1").agree(digest);
      mirror
          .change(
              "insert into t values (4, 0, "
                  + large
                  + "); update t set n = 5; update t set id = id + 10")
          .agree(digest);
      assertThat(mirror.said()).doesNotContain("again, because");

      mirror.target.sql("delete from t where id = 12");
      mirror
          .change("update t set n = 6")
          .agree(digest)
          .says("Copying t again, because the log leaves a large value out");
    }
  }

  @ParameterizedTest
  @MethodSource(Routes.ALL)
  void g5OneOfTwoEqualRowsGoes(Engine from, Engine to) {
    String one =
        from == Engine.MARIADB
            ? "where a = %d limit 1"
            : "where ctid = (select min(ctid) from t where a = %d)";
    try (Mirror mirror =
        new Mirror(
            from,
            to,
            Routes.keyless(from, "t", "a int, b varchar(9)")
                + "insert into t values (1, null), (1, null), (2, 'x'), (2, 'x'), (3, 'a'), (3,"
                + " 'A')")) {
      mirror.start().live();
      mirror.change(
          "delete from t "
              + one.formatted(1)
              + "; update t set b = 'y' "
              + one.formatted(2)
              + "; delete from t where a = 3 and ascii(b) = 65; insert into t values (4, 'z'), (4,"
              + " 'z'); delete from t "
              + one.formatted(4));

      assertThat(mirror.target.sql("select * from t order by a, b"))
          .isEqualTo("1|NULL\n2|x\n2|y\n3|a\n4|z");
    }
  }

  @Test
  void g5ATableWithoutAnIdentityIsRefusedAndStaysWritable() {
    try (Mirror mirror =
        new Mirror(
            Engine.POSTGRESQL,
            Engine.MARIADB,
            "create table t (a int); insert into t values (1)")) {
      mirror.start().result().refused("REPLICA IDENTITY FULL");
      assertThat(mirror.source.sql("select count(*) from pg_publication")).isEqualTo("0");

      mirror.source.sql("drop table t");
      mirror
          .start()
          .live()
          .change("create table late (a int); insert into late values (1)")
          .says("late is not followed yet");
      mirror.source.sql("update late set a = 2; alter table late add primary key (a)");
      mirror.shows("select a from late", "2");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "update, insert, 1|new;2|changed;4|moved",
    "update, ignore, 1|new",
    "ignore, insert, 1|theirs;2|changed;4|moved",
    "ignore, ignore, 1|theirs"
  })
  void theWritePoliciesDecideOnConflictsAndMissingRows(
      String onConflict, String onMissing, String expected) {
    try (Mirror mirror =
        new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE + Numbers.insert(2, 3))) {
      mirror.start("--on-conflict", onConflict, "--on-missing", onMissing).live();
      mirror.target.sql("delete from t; insert into t values (1, 'theirs')");
      mirror.change(
          "insert into t values (1, 'new'); update t set v = 'changed' where id = 2; update t set"
              + " id = 4, v = 'moved' where id = 3");

      assertThat(mirror.target.sql(ROWS)).isEqualTo(expected.replace(';', '\n'));
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneOldRowAmongManyInsertsIsUpdated(Engine to) {
    try (Mirror mirror = new Mirror(Engine.MARIADB, to, TABLE)) {
      mirror.start().live().change(Numbers.insert(1, 300));
      mirror.target.sql("insert into t values (450, 'theirs')");

      Numbers.assertEachOnce(mirror.change(Numbers.insert(301, 600)).target, 600);
    }
  }

  @Test
  void aRowThatDoesNotFitStopsTheJobBeforeItsTransaction() {
    try (Mirror mirror =
        new Mirror(
            Engine.MARIADB, Engine.POSTGRESQL, "create table t (id int primary key, d date)")) {
      mirror.start().live();
      mirror.source.sql(
          "begin; insert into t values (1, '2024-01-01'); insert into t values (2, '0000-00-00');"
              + " commit");
      mirror.result().failed("Table t", "column: d", "0000-00-00", "zeroDateAsNull");
      assertThat(mirror.target.count("t")).isZero();

      mirror
          .start("--target-option", "zeroDateAsNull=true")
          .shows("select * from t order by id", "1|2024-01-01\n2|NULL");
    }
  }

  @Test
  void aBadRowInACopyThatCannotBeResumedEndsTheJob() {
    TestDatabase source =
        Engine.POSTGRESQL.logging(
            Routes.keyless(Engine.POSTGRESQL, "t", "id int, v varchar(20)")
                + Numbers.insert(1, 3_000)
                + "insert into t values (0, 'last'); analyze");
    try (Mirror mirror = new Mirror(source, Numbers.gated(Engine.POSTGRESQL, "", 0))) {
      Object[] flags = {"--source-option", "splitSize=500", "--parallelism", 1};
      mirror.start(flags).result().failed("Table t");
      assertThat(mirror.target.count("t")).isPositive();

      mirror.target.sql("delete from gate");
      mirror.source.sql("update t set v = 'moved' where id < 100");
      mirror.start(flags).live().agree(ROWS).says("all its rows must be read at one position");
    }
  }

  @Test
  void theTargetsOwnForeignKeysAreOffForTheJob() {
    String tables =
        "create table parent (id int primary key); create table child (id int primary key, parent"
            + " int, foreign key (parent) references parent (id));";
    try (Mirror mirror =
        new Mirror(Engine.MARIADB.logging(tables), Engine.POSTGRESQL.with(tables))) {
      mirror.source.sql("insert into parent values (1); insert into child values (1, 1)");
      mirror.start().live();
      mirror.change(
          "begin; update child set parent = null; insert into parent values (2); update child set"
              + " parent = 2; delete from parent where id = 1; commit");

      mirror.agree("select * from child").agree("select * from parent");
      assertThat(mirror.target.attempt("insert into child values (9, 9)").exit()).isNotZero();
    }
  }
}
