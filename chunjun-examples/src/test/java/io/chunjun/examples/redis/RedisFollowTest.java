package io.chunjun.examples.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.brokers.Jobs;
import io.chunjun.examples.log.Log;
import io.chunjun.examples.log.Running;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A database's log into hashes. */
@Tag("slow")
class RedisFollowTest {
  private final Redis redis = Redis.shared();
  private final String prefix = Jobs.newName();

  @Test
  void theHashesStayEqualThroughKills() {
    TestDatabase source =
        Engine.MARIADB.logging(
            "create table t (id int primary key, v varchar(40), n decimal(9,2)); insert into t"
                + " select seq, md5(seq), seq / 4 from seq_1_to_3000");
    Random random = new Random(1);
    for (int round = 0; round < 4; round++) {
      try (Background job = follow(source)) {
        String before =
            redis.ask("info", "commandstats").replaceAll("(?s).*cmdstat_hset:calls=(\\d+).*", "$1");
        job.until(
            () -> {
              change(source, random);
              return !redis.keys(prefix + ":t:1*").isEmpty()
                  && !redis
                      .ask("info", "commandstats")
                      .contains("cmdstat_hset:calls=" + before + ",");
            });
        change(source, random);
      }
      change(source, random);
    }

    try (Background job = follow(source)) {
      job.until(
          () ->
              stored("t", "id", "v", "n")
                  .equals(rows(source, "select id, coalesce(v, ''), n from t")));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  void schemaChangesReachTheRowsThatAreThere(Engine engine) {
    TestDatabase source =
        engine.logging(
            "create table t (id int primary key, v varchar(9)); insert into t values (1, 'a'), (2,"
                + " 'b'); create table t2 (id int primary key); insert into t2 values (5)");
    try (Background job = follow(source)) {
      job.until(() -> stored("t", "id", "v").equals(List.of("1|a", "2|b")));

      source.sql("alter table t add column n int default 7; insert into t values (3, 'c', 8)");
      job.until(() -> stored("t", "id", "v", "n").equals(List.of("1|a|7", "2|b|7", "3|c|8")));

      source.sql("alter table t rename column v to w; delete from t where id = 2");
      job.until(() -> stored("t", "id", "v", "w").equals(List.of("1||a", "3||c")));

      source.sql("alter table t rename to u; update u set id = 4 where id = 3");
      job.until(
          () ->
              stored("u", "id", "w").equals(List.of("1|a", "4|c")) && stored("t", "id").isEmpty());

      source.sql("truncate table u; insert into u values (9, 'z', 1)");
      job.until(() -> stored("u", "id").equals(List.of("9")));

      source.sql("alter table u drop column w; insert into u values (10, 1)");
      job.result().failed("column w is dropped", "drop-column");
    }
    assertThat(stored("u", "id", "w")).containsExactly("9|z");
    try (Background job = follow(source, "--source-option", "passOver=drop-column")) {
      job.until(() -> stored("u", "id", "w").equals(List.of("10|", "9|")));
    }
    assertThat(stored("t2", "id")).containsExactly("5");
    await()
        .untilAsserted(() -> Cli.run("reset", source.url(), redis.url("0/" + prefix)).succeeded());
  }

  @Test
  void everyKeyHasItsOwnHashAndBytesStayBytes() {
    TestDatabase source =
        Engine.MARIADB.logging(
            "create table `a:b` (x varchar(9), y varchar(9), b blob, primary key (x, y));"
                + " insert into `a:b` values ('1:2', '3', x'00ff'), ('1', '2:3', null)");

    try (Background job = follow(source)) {
      job.until(() -> redis.keys(prefix + "*").size() == 2);
    }

    assertThat(redis.keys(prefix + "*"))
        .containsExactly(prefix + ":a%3Ab:1%3A2:3", prefix + ":a%3Ab:1:2%3A3");
    assertThat(redis.ask("--no-raw", "hget", prefix + ":a%3Ab:1%3A2:3", "b"))
        .isEqualTo("\"\\x00\\xff\"");
  }

  @Test
  void whatCouldNotStayEqualIsRefused() {
    TestDatabase source =
        Engine.MARIADB.logging("create table t (id int); insert into t values (1)");

    Cli.run("sync", source.url(), redis.url("0"), "--follow").refused("needs a prefix");
    Cli.run("sync", source.url(), redis.url(prefix), "--follow").refused("no primary key");
    source.sql("alter table t add primary key (id)");
    redis.ask(
        "acl", "setuser", prefix, "on", ">" + TestDatabase.PASSWORD, "~" + prefix + ":*", "+@all");
    Cli.run("sync", source.url(), redis.url(prefix).replace("//:", "//" + prefix + ":"), "--follow")
        .refused("The ledger cannot be kept");
    redis.ask("hset", prefix + ":t:1", "id", 1);
    Cli.run("sync", source.url(), redis.url(prefix), "--follow", "--fresh")
        .failed("could outlast their rows");
  }

  @Test
  void twoTablesOfOneNameNeverShareKeys() {
    TestDatabase source =
        Engine.POSTGRESQL.logging(
            "create schema a; create schema b; create table a.t (id int primary key)");
    JobBuilder job =
        redis.writer(Log.PGWAL.job(source, "a..*", "b..*"), "keyPrefix", prefix + ":{table}");
    Path file = job.file();
    try (Running running = Running.started(file)) {
      source.sql("insert into a.t values (1)");
      source.sql("create table b.t (id int primary key); insert into b.t values (2)");
      running.result().failed("would overwrite each other's rows");
    }

    assertThat(stored("t", "id")).containsExactly("1");
    await().untilAsserted(() -> Cli.run("reset", file).succeeded());
    job.run().refused("{schema}");
  }

  @Test
  void changesThatLeaveNoRowsInTheLogArriveToo() {
    TestDatabase source =
        Engine.MARIADB.logging(
            "create table t (id int primary key, n int); insert into t values (1, null)");
    try (Background job = follow(source)) {
      job.until(() -> stored("t", "id", "n").equals(List.of("1|")));
      source.sql("set sql_mode = ''; alter table t modify n int not null");
      job.until(() -> stored("t", "id", "n").equals(List.of("1|0")));
    }

    source.sql("alter table t add m int default 5; rename table t to u");
    try (Background job = follow(source)) {
      job.until(() -> stored("u", "id", "m").equals(List.of("1|5")) && stored("t", "id").isEmpty());
    }
  }

  @Test
  void aColumnThatGoesInARewriteStopsTheJobToo() {
    TestDatabase source =
        Engine.POSTGRESQL.logging(
            "create table t (id int primary key, v varchar(9)); insert into t values (1, 'a')");
    try (Background job = follow(source)) {
      job.until(() -> stored("t", "id", "v").equals(List.of("1|a")));
      source.sql(
          "alter table t drop column v, add column r float default random(); insert into t values"
              + " (2)");
      job.result().failed("column v is dropped");
    }

    assertThat(stored("t", "id", "v")).containsExactly("1|a");
    await()
        .untilAsserted(() -> Cli.run("reset", source.url(), redis.url("0/" + prefix)).succeeded());
  }

  @Test
  void anEmptiedStoreIsFilledAgainWhileNothingChanges() {
    TestDatabase source =
        Engine.MARIADB.logging("create table t (id int primary key); insert into t values (1)");
    try (Background job = follow(source)) {
      job.until(() -> stored("t", "id").equals(List.of("1")));
      redis.ask("flushdb");
      job.until(() -> stored("t", "id").equals(List.of("1")));
    }
  }

  @Test
  void aJsonJobAppliesOneTablesChanges() {
    TestDatabase source = Engine.MARIADB.logging("create table t (id int primary key, v text)");
    JobBuilder job =
        redis.writer(
            Log.BINLOG.job(source, "t").reading("split", true),
            "keyPrefix",
            prefix + ":t",
            "keyColumns",
            "id",
            "column",
            List.of("id", "v"));
    try (Running running = Running.started(job.file())) {
      source.sql(
          "insert into t values (1, 'a'), (2, 'b'), (3, 'c'); update t set v = null where id = 1;"
              + " update t set id = 4 where id = 2; delete from t where id = 3");

      await().untilAsserted(() -> assertThat(stored("t", "id", "v")).containsExactly("1|", "4|b"));
    }
  }

  private Background follow(TestDatabase source, Object... flags) {
    return new Background(
        Jobs.join(
            new Object[] {"sync", source.url(), redis.url("0/" + prefix), "--follow"}, flags));
  }

  private static void change(TestDatabase source, Random random) {
    source.sql(
        "update t set v = if(id %% 3, md5(rand(%1$d)), null) where id %% 50 = %1$d; delete from t where id %% 200 = %2$d; replace into t select seq, 'new', %1$d from seq_%3$d_to_%4$d; update ignore t set id = id + 5000 where id %% 300 = %2$d"
            .formatted(
                random.nextInt(50), random.nextInt(200), 3_000 + random.nextInt(100), 3_200));
  }

  private static List<String> rows(TestDatabase source, String query) {
    return source.sql(query).lines().sorted().toList();
  }

  /** A missing field is empty. */
  private List<String> stored(String table, Object... fields) {
    String script =
        "local all = {} for _, key in ipairs(redis.call('keys', KEYS[1])) do local row ="
            + " redis.call('hmget', key, unpack(ARGV)) for i = 1, #ARGV do row[i] = row[i] or ''"
            + " end all[#all + 1] = table.concat(row, '|') end return all";
    return redis
        .ask(Jobs.join(new Object[] {"eval", script, 1, prefix + ":" + table + ":*"}, fields))
        .lines()
        .sorted()
        .toList();
  }
}
