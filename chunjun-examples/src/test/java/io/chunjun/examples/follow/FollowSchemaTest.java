package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Schema changes through the log: pitfalls D1 to D5, and each kind's policy. */
@Tag("slow")
class FollowSchemaTest {
  private static final String TABLE =
      "create table t (id int primary key, a varchar(9), b int); insert into t values (1, 'one',"
          + " 10);";

  @ParameterizedTest
  @MethodSource(Routes.ALL)
  void d1TheTargetChangesInStepWithItsRows(Engine from, Engine to) {
    try (Mirror mirror = new Mirror(from, to, TABLE)) {
      mirror.start().live();
      mirror.change(
          "insert into t values (2, 'two', 20); alter table t add c int default 7; insert into t"
              + " values (3, 'three', 30, 9)");
      mirror.change(
          "alter table t rename column a to name; update t set name = 'uno' where id = 1");
      mirror.change(
          Routes.retype(from, "t", "name", "varchar(30)")
              + "insert into t values (4, 'longer than it was', 40, null)");
      assertThat(mirror.said()).doesNotContain("again, because");
      mirror.change(
          Routes.retype(from, "t", "b", "bigint")
              + "insert into t values (5, 'five', 5000000000, 1)");
      mirror.change(
          "alter table t rename to u; alter table u alter c set default 8; insert into u (id)"
              + " values (6)");

      mirror.agree("select id, name, b, c from u order by id");
      mirror.target.sql("insert into u (id) values (7)");
      assertThat(mirror.target.sql("select c from u where id = 7")).isEqualTo("8");
    }
  }

  /**
   * The target refuses some of the ledger's entries, each after a step that has committed by
   * itself.
   */
  @Test
  void d1AStepThatIsRepeatedDoesNoHarm() {
    try (Mirror mirror =
        new Mirror(
            Engine.MARIADB,
            Engine.POSTGRESQL,
            TABLE + "create table other (id int primary key);")) {
      mirror.start().live().stop();
      mirror.target.sql(
          """
          create sequence writes;
          create function crash() returns trigger language plpgsql as $$ begin
            if hashint8(nextval('writes')) % 2 = 0 then raise 'crash'; end if; return new; end $$;
          create trigger crash before insert or update on _chunjun_ledger for each row
            when (new.entry like '%/table/%') execute function crash()
          """);
      mirror.source.sql(
          """
          alter table t add c int default 7, add d int not null; insert into t values (2, 'two', 20, 9, 1);
          alter table t change a b varchar(9), change b a bigint; insert into t values (3, 'three', 5000000000, 1, 1);
          alter table t drop c, add c varchar(9) default 'new'; rename table t to tmp, other to t, tmp to other;
          alter table other modify a varchar(12); update beat set n = -1
          """);

      int crashes = 0;
      while (!hasCaughtUpOrCrashed(mirror.start())) {
        mirror.result().failed("crash");
        crashes++;
      }

      assertThat(crashes).isGreaterThan(5);
      String rows = "select id, a, b, c, d from other order by id; select * from t";
      assertThat(mirror.target.sql(rows)).isEqualTo(mirror.source.sql(rows));
      assertThat(mirror.target.sql("select c_dropped from other order by id")).isEqualTo("7\n9\n1");
      assertThat(
              mirror.target.sql(
                  "select count(*) from information_schema.columns where table_name = 'other'"))
          .isEqualTo("6");
    }
  }

  @Test
  void d2OldRowsAreReadWithTheirOwnColumns() {
    try (Mirror mirror =
        new Mirror(
            Engine.MARIADB,
            Engine.POSTGRESQL,
            "create table t (id int primary key, a text, b text)")) {
      mirror.start().live().stop();
      mirror.source.sql(
          "insert into t values (1, 'A', 'B'); alter table t modify b text after id; insert into t"
              + " (id, a, b) values (2, 'A', 'B')");

      mirror.start().shows("select id, a, b from t order by id", "1|A|B\n2|A|B");
    }
  }

  @ParameterizedTest
  @CsvSource({"MARIADB, *", "MARIADB, t", "POSTGRESQL, *", "POSTGRESQL, t"})
  void d3ATableThatIsSwappedGoesOn(Engine from, String tables) {
    Object[] flags = {"--tables", "beat," + tables, "--on-schema-change", "drop-table=apply"};
    try (Mirror mirror =
        new Mirror(from, from == Engine.MARIADB ? Engine.POSTGRESQL : Engine.MARIADB, TABLE)) {
      mirror.start(flags).live().stop();
      mirror.source.sql(
          (from == Engine.MARIADB
                  ? "create table t_new like t;"
                  : "create table t_new (like t including all);")
              + "alter table t_new add c int default 7; insert into t_new (id, a, b) select * from"
              + " t;"
              + (from == Engine.MARIADB
                  ? "rename table t to t_old, t_new to t;"
                  : "begin; alter table t rename to t_old; alter table t_new rename to t; commit;")
              + "drop table t_old; insert into t values (2, 'two', 20, 9)");

      mirror.start(flags).agree("select id, a, b, c from t order by id");
      mirror.change("update t set c = 1").agree("select id, a, b, c from t order by id");
    }
  }

  @ParameterizedTest
  @MethodSource(Routes.ACROSS)
  void d4TruncateAppliesAndDropsKeepTheirData(Engine from, Engine to) {
    try (Mirror mirror =
        new Mirror(
            from,
            to,
            TABLE + "create table gone (id int primary key); insert into gone values (1)")) {
      mirror
          .start()
          .live()
          .change(
              "insert into t values (2, 'two', 20); truncate t; insert into t values (3, 'three',"
                  + " 30)");
      assertThat(mirror.target.sql("select id from t")).isEqualTo("3");

      mirror
          .change("alter table t drop a; drop table gone; insert into t values (4, 40)")
          .says("Table gone is gone");
      assertThat(mirror.target.sql("select id, a_dropped from t order by id"))
          .isEqualTo("3|three\n4|NULL");
      assertThat(mirror.target.count("gone")).isEqualTo(1);

      mirror.change(
          "create table gone (code varchar(3) primary key); insert into gone values ('new'); update"
              + " t set id = 30 where id = 3");
      mirror.shows("select * from gone", "new").shows("select * from gone_dropped", "1").stop();

      mirror.target.sql("update t set b = 0");
      mirror
          .start("--reload", "t")
          .shows("select id, a_dropped, b from t order by id", "4|NULL|40\n30|three|30");
    }
  }

  @Test
  void d5OnlyMatchingTablesAreFollowed() {
    TestDatabase other = Engine.MARIADB.logging("create table orders (id int primary key)");
    try (Mirror mirror =
        new Mirror(Engine.MARIADB, Engine.POSTGRESQL, "create table orders (id int primary key)")) {
      mirror.start().live();
      other.sql(
          "insert into orders values (9); create table odd (id int, s date, e date, period for p(s,"
              + " e)) with system versioning;create sequence numbers; alter table orders nowait add"
              + " u inet6 invisible; create view v as select 1");
      mirror.change(
          "create table fresh (id int primary key, v varchar(9) unique); insert into fresh values"
              + " (1, 'first')");

      assertThat(mirror.target.sql("select * from fresh")).isEqualTo("1|first");
      assertThat(
              mirror.target.sql(
                  "select string_agg(tablename, ' ' order by tablename) from pg_tables where"
                      + " schemaname = 'public'"))
          .isEqualTo("_chunjun_ledger beat fresh orders");
      assertThat(mirror.target.count("orders")).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource(Routes.ALL)
  void changesThatRewriteRowsAreFollowedByACopy(Engine from, Engine to) {
    String rekey =
        from == Engine.MARIADB
            ? "alter table t drop primary key, add primary key (a, id);"
            : "alter table t drop constraint t_pkey, add primary key (a, id);";
    String rewrite =
        from == Engine.MARIADB
            ? "alter table t modify b varchar(1);"
            : "alter table t alter b type varchar(1) using (b / 10)::text;";
    try (Mirror mirror = new Mirror(from, to, TABLE + "insert into t values (2, 'two', 20)")) {
      mirror.start().live();

      mirror
          .change(rewrite + "insert into t values (3, 'three', 'x')")
          .agree("select id, a, b from t order by id");
      mirror
          .change(rekey + "insert into t values (3, 'drei', 'y')")
          .agree("select id, a, b from t order by id, a");
      mirror
          .change("delete from t where a = 'three'")
          .agree("select id, a, b from t order by id, a");
    }
  }

  @ParameterizedTest
  @MethodSource(Routes.ACROSS)
  void indexesComeAndGo(Engine from, Engine to) {
    try (Mirror mirror = new Mirror(from, to, TABLE)) {
      mirror
          .start()
          .live()
          .change("create unique index by_b on t (b)")
          .says("new index by_b")
          .catchUp();
      assertThat(mirror.target.attempt("insert into t values (9, 'nine', 10)").exit()).isNotZero();

      mirror.change(
          "drop index by_b"
              + (from == Engine.MARIADB ? " on t" : "")
              + "; insert into t values (2, 'two', 10)");
      mirror.agree("select * from t order by id");
    }
  }

  @Test
  void oldRowsGetWhatTheSourceGaveThem() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE)) {
      mirror.start().live();
      mirror.change(
          "set timestamp = 1700000000; alter table t add n int not null, add s varchar(3) not null,"
              + " add at datetime default current_timestamp");

      assertThat(mirror.target.sql("select n, s, at from t")).isEqualTo("0||2023-11-14 22:13:20");
      assertThat(mirror.target.attempt("insert into t (id) values (9)").exit()).isNotZero();
      assertThat(mirror.said()).doesNotContain("again, because");
    }
  }

  @Test
  void nullsThatALenientSourceReplacesAreReplaced() {
    try (Mirror mirror =
        new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE + "insert into t (id) values (2)")) {
      mirror.start().live().change("alter table t modify b int not null");

      mirror.shows("select b from t order by id", "10\n0");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB, MARIADB",
    "MARIADB, POSTGRESQL",
    "POSTGRESQL, POSTGRESQL",
    "POSTGRESQL, MARIADB"
  })
  void aComputedColumnFollowsItsFormula(Engine from, Engine to) {
    try (Mirror mirror =
        new Mirror(
            from, to, TABLE + "alter table t add twice int generated always as (2 * b) stored")) {
      String rows = "select id, twice from t order by id";
      mirror.start().live().change("insert into t (id, b) values (2, 20)");
      if (from == Engine.POSTGRESQL && to != from) {
        mirror.says("the computed column twice, which the log leaves out");
      } else {
        mirror.agree(rows);
      }

      mirror.change(
          from == Engine.MARIADB
              ? "alter table t modify twice int generated always as (3 * b) stored"
              : "alter table t alter twice drop expression; update t set twice = 0 where id = 1");
      mirror.agree(rows).change("insert into t (id, b) values (3, 30)").agree(rows);
    }
  }

  @Test
  void newLabelsReachATargetOfTheSameEngine() {
    try (Mirror mirror =
        new Mirror(
            Engine.POSTGRESQL,
            Engine.POSTGRESQL,
            "create type mood as enum ('ok'); create table t (id int primary key, one mood); create"
                + " table u (id int primary key, many mood[])")) {
      mirror
          .start("--tables", "beat,t")
          .live()
          .change("alter type mood add value 'good'; insert into t values (1, 'good')")
          .agree("select * from t")
          .stop();
      mirror.start("--tables", "beat,u", "--resume").live().stop();
      mirror.source.sql("alter type mood add value 'bad'; insert into u values (1, '{bad,ok}')");

      mirror.start("--tables", "beat,u").agree("select * from u");
    }
  }

  @Test
  void eachKindCanFailAndThenBeKept() {
    Map<String, String> changes = new LinkedHashMap<>();
    changes.put("add-column", "alter table t add c int");
    changes.put("rename-column", "alter table t rename column a to name");
    changes.put("retype-column", "alter table t modify b bigint");
    changes.put("index", "create index by_b on t (b)");
    changes.put("drop-column", "alter table t drop b");
    changes.put("truncate-table", "truncate t");
    changes.put("rename-table", "rename table t to u; insert into u values (2, 'two', 0)");
    changes.put("create-table", "create table fresh (id int primary key)");
    changes.put("drop-table", "drop table u");
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE)) {
      String policy = "all=fail";
      mirror.start("--on-schema-change", policy).live();
      for (Map.Entry<String, String> change : changes.entrySet()) {
        mirror.source.sql(change.getValue());
        mirror.result().failed("--on-schema-change " + change.getKey() + "=apply");
        policy += "," + change.getKey() + "=keep";
        mirror.start("--on-schema-change", policy).catchUp();
      }

      assertThat(
              mirror.target.sql("select id, a, b_dropped, pg_typeof(b_dropped) from t order by id"))
          .isEqualTo("1|one|10|integer\n2|two|NULL|integer");
      assertThat(
              mirror.target.sql(
                  "select string_agg(indexname, ' ' order by 1) from pg_indexes where tablename in"
                      + " ('t', 'u', 'fresh')"))
          .isEqualTo("t_pkey");
    }
  }

  @ParameterizedTest
  @MethodSource(Routes.ACROSS)
  void dropsApplyWhenAskedTo(Engine from, Engine to) {
    try (Mirror mirror = new Mirror(from, to, TABLE + "create table gone (id int primary key)")) {
      mirror
          .start("--on-schema-change", "all=apply")
          .live()
          .change("alter table t drop a; drop table gone");

      mirror
          .agree("select * from t")
          .until(() -> mirror.target.attempt("select * from gone").exit() != 0);
    }
  }

  private static boolean hasCaughtUpOrCrashed(Mirror mirror) {
    BooleanSupplier caughtUp = () -> mirror.target.sql("select n from beat").equals("-1");
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(40))
        .until(() -> !mirror.isRunning() || caughtUp.getAsBoolean());
    return caughtUp.getAsBoolean();
  }
}
