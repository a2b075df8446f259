package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Which tables a job follows: added, reloaded and lost ones, and shards. */
@Tag("slow")
class FollowTablesTest {
  private static final String TWO =
      "create table t (id int primary key, v varchar(20)); create table u (id int primary key, v"
          + " varchar(20));"
          + Numbers.insert(1, 3)
          + "insert into u values (1, 'u1');";
  private static final String SHARDS =
      "create table s_1 (id int primary key, v varchar(9)); create table s_2 (id int primary key, v"
          + " varchar(9));insert into s_1 values (1, 'a'); insert into s_2 values (2, 'b');";

  @ParameterizedTest
  @MethodSource(Routes.ACROSS)
  void aTableIsAddedOrReloadedWithoutTheOthers(Engine from, Engine to) {
    try (Mirror mirror = new Mirror(from, to, TWO)) {
      mirror.start("--tables", "beat,t").live().stop();
      mirror.target.sql("update t set v = 'canary' where id = 1");
      mirror.source.sql("insert into t values (4, 'v4'); insert into u values (2, 'u2')");

      mirror.start("--tables", "beat,t,u").live().agree("select * from u order by id").stop();
      mirror.target.sql("update u set v = 'wrong'; insert into u values (9, 'extra')");
      mirror
          .start("--tables", "beat,t,u", "--reload", "u")
          .agree("select * from u order by id")
          .live()
          .stop();
      assertThat(mirror.target.sql("select v from t order by id")).isEqualTo("canary\nv2\nv3\nv4");

      mirror.start("--tables", "beat,u").result().refused("follows t", "--resume");
      mirror
          .start("--tables", "beat,u", "--resume")
          .change("delete from t; delete from u")
          .shows("select count(*) from u", "0");
      assertThat(mirror.target.count("t")).isEqualTo(4);
    }
  }

  @ParameterizedTest
  @MethodSource(Routes.ACROSS)
  void aTargetThatWasDroppedOrEmptiedIsCopiedAgain(Engine from, Engine to) {
    try (Mirror mirror = new Mirror(from, to, TWO)) {
      mirror.start().live().stop();
      mirror.target.sql("drop table t; truncate u");

      mirror
          .start()
          .agree("select * from t order by id")
          .agree("select * from u")
          .says("has been emptied");
    }
  }

  @ParameterizedTest
  @CsvSource({"upsert, 1|v1;2|v2;3|v3;9|theirs", "replace, 1|v1;2|v2;3|v3"})
  void oldRowsNeedAPolicy(String policy, String expected) {
    TestDatabase target =
        Engine.POSTGRESQL.with(
            "create table t (id int primary key, v varchar(20)); insert into t values (1, 'old'),"
                + " (9, 'theirs')");
    try (Mirror mirror = new Mirror(Engine.MARIADB.logging(TWO), target)) {
      mirror.start().result().refused("has rows in t", "--if-exists");

      mirror.start("--if-exists", policy).live();
      assertThat(target.sql("select * from t order by id")).isEqualTo(expected.replace(';', '\n'));
      assertThat(
              target.sql(
                  "select count(*) from pg_tables where tablename like '\\_chunjun\\_copy%'"))
          .isEqualTo("0");
    }
  }

  @ParameterizedTest
  @MethodSource(Routes.ACROSS)
  void d4ShardsMergeAndSurviveEachOther(Engine from, Engine to) {
    try (Mirror mirror = new Mirror(from, to, SHARDS)) {
      String rows = "select * from s order by id";
      mirror
          .start("--map-table", "s_*=s")
          .live()
          .change("delete from s_1; insert into s_2 values (1, 'moved')")
          .shows(rows, "1|moved\n2|b");
      mirror.change(
          "alter table s_1 add n int default 7; insert into s_1 values (3, 'c', 1); insert into s_2"
              + " values (4, 'd')");
      mirror.change(
          "alter table s_2 add n int default 7; alter table s_2 rename column v to w; insert into"
              + " s_1 values (5, 'e', 2)");
      mirror.change(
          "alter table s_1 rename column v to w; create table s_3 (id int primary key, w"
              + " varchar(9), n int); insert into s_3 values (6, 'f', 3)");
      mirror.shows(rows, "1|moved|7\n2|b|7\n3|c|1\n4|d|7\n5|e|2\n6|f|3");

      mirror
          .change("truncate s_2; insert into s_2 values (7, 'g', 4)")
          .shows(rows, "3|c|1\n5|e|2\n6|f|3\n7|g|4")
          .live();

      mirror.source.sql("insert into s_2 values (3, 'clash', 0)");

      assertThat(mirror.result().exit()).isEqualTo(1);
      assertThat(mirror.said()).contains("Table s cannot take a row", "clash");
    }
  }

  @Test
  void d4AnotherJobsRowsSurviveATruncate() {
    TestDatabase target = Engine.POSTGRESQL.empty();
    try (Mirror first = new Mirror(Engine.MARIADB.logging(TWO), target);
        Mirror second =
            new Mirror(
                Engine.MARIADB.logging(
                    "create table t (id int primary key, v varchar(20)); insert into t values (9,"
                        + " 'v9')"),
                target)) {
      first.start("--tables", "beat,t").live();
      second
          .start("--tables", "t", "--if-exists", "append")
          .result()
          .refused("--fresh if this source is another shard");
      second
          .start("--tables", "t", "--if-exists", "append", "--fresh")
          .shows("select count(*) from t", "4");

      first.source.sql("truncate t");

      first.result().failed("may have rows from elsewhere");
      assertThat(target.count("t")).isEqualTo(4);
    }
  }

  @Test
  void aJobCanStartWithoutACopy() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TWO)) {
      String[] status = mirror.source.sql("show master status").split("\\|");
      mirror.source.sql("update t set v = 'changed' where id = 2");

      mirror.start("--start", status[0] + ":" + status[1]).catchUp();

      assertThat(mirror.target.sql("select * from t")).isEqualTo("2|changed");
    }
  }

  @Test
  void aSecondRunIsRefusedAndTheFirstShowsItsLag() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TWO)) {
      mirror.start().live();

      Cli.run("sync", mirror.source.url(), mirror.target.url(), "--follow")
          .refused("running already");
      mirror.reset().refused("Stop it first");
      assertThat(
              Cli.runWith(Map.of("CHUNJUN_STATE_DIR", mirror.state().toString()), "status").out())
          .contains("running", " at binlog.");
      mirror.until(() -> mirror.said().matches("(?s).*rows/s, lag \\d+\\.\\d s.*"));
    }
  }

  @Test
  void aJobGoesOnUnderItsSourcesNewAddress() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TWO)) {
      mirror.start().live().stop();
      mirror.target.sql("update t set v = 'canary' where id = 1");
      mirror.source.sql("delete from t where id = 2");
      String moved = mirror.source.url().replace("127.0.0.1", "localhost");
      Cli.run("sync", moved, mirror.target.url(), "--follow").refused("--resume");

      try (Background job =
          new Background("sync", moved, mirror.target.url(), "--follow", "--resume")) {
        job.until(() -> mirror.target.sql("select v from t order by id").equals("canary\nv3"));
      }
    }
  }

  @Test
  void mistakesAreRefused() {
    TestDatabase source = Engine.MARIADB.logging(TWO);
    TestDatabase target = Engine.POSTGRESQL.empty();
    Function<String, Cli.Result> sync =
        flags ->
            Cli.run(
                Stream.concat(
                        Stream.of("sync", source.url(), target.url()), Stream.of(flags.split(" ")))
                    .toArray());

    sync.apply("--reload t").refused("need --follow");
    sync.apply("--follow --on-schema-change drop-colum=apply").refused("drop-column");
    sync.apply("--follow --on-missing skip").refused("--on-missing", "ignore");
    sync.apply("--follow --start 2026-01-01").refused("offset");
    sync.apply("--follow --tables tt").refused("no table \"tt\"");
    Cli.run("sync", Engine.SQLITE.with(TWO).url(), target.url(), "--follow").refused("no log");
    Cli.run("sync", Engine.MARIADB.with(TWO).url(), target.url(), "--follow").refused("log_bin");
  }
}
