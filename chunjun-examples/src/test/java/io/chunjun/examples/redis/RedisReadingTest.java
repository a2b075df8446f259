package io.chunjun.examples.redis;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import io.chunjun.examples.brokers.Jobs;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that redis-cli has written. */
@Tag("slow")
class RedisReadingTest {
  private final Redis redis = Redis.shared();
  private final String prefix = Jobs.newName();

  @Test
  void splitsGiveEachKeyOfThePrefixAndTypeOnce() {
    fill(5_000);
    redis.run("set " + prefix + ":other 1\nhset x" + prefix + ":1 id 0 v v0");
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");

    redis.reader(prefix).to(target, "t").channels(3).run().succeeded();

    Numbers.assertEachOnce(target, 5_000);
  }

  @Test
  void aPrefixIsTextUnlessItHasAStar() {
    redis.run("hset " + prefix + "[a]1 id 1\nhset " + prefix + "a2 id 2");

    assertThat(printed(redis.reader(prefix + "[a]", "column", "id"))).containsExactly("1");
    assertThat(printed(redis.reader(prefix + "[a]*", "column", "id", "mode", "hget")))
        .containsExactly("2");
  }

  @Test
  void withoutColumnsASampleGivesThemAndNoFieldIsDropped() {
    redis.ask("set", prefix + ":1", "{\"id\": 9007199254740993, \"tags\": [1.10, {\"a\": null}]}");
    JobBuilder job = redis.reader(prefix, "type", "string");

    assertThat(Cli.run("inspect", job.file()).succeeded().out())
        .containsPattern("(?s)1 row.*_key +string.*id +long.*tags +object");
    assertThat(printed(job).get(0)).contains(prefix + ":1,9007199254740993,", "1.10");

    redis.ask(
        "eval",
        "for i = 1, 1500 do redis.call('hset', ARGV[1] .. i, 'f' .. i, i) end",
        0,
        prefix + "h");
    redis.reader(prefix + "h").writing("print", false).run().failed("the sample of 1000 lacks");
  }

  @Test
  void aFieldWithoutAColumnIsToldOfAndABadValueIsADirtyRow() {
    redis.run(
        "hset "
            + prefix
            + ":1 id 1 extra x\nhset "
            + prefix
            + ":2 id two\nhset "
            + prefix
            + ":3 id \"\\xff\"");
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int)");

    assertThat(
            redis
                .reader(prefix)
                .to(target, "t")
                .setting("errorLimit", object("record", 2))
                .run()
                .succeeded()
                .all())
        .contains("no column for the field extra", "1 written", "2 dirty");
    redis
        .reader(prefix + ":2", "column", List.of(object("name", "id", "type", "int")))
        .run()
        .failed(prefix + ":2", "two");
  }

  @Test
  void aStringThatIsNoJsonIsOneValue() {
    redis.ask("set", prefix, "plain");

    assertThat(printed(redis.reader(prefix, "type", "string", "column", List.of("_key", "_value"))))
        .containsExactly(prefix + ",plain");
    redis.reader(prefix, "type", "string", "column", List.of("_key", "id")).run().failed("_value");
  }

  @ParameterizedTest
  @CsvSource({"list, rpush", "set, sadd", "zset, zadd"})
  void eachElementOfALargeCollectionIsARow(String type, String command) {
    String arguments = type.equals("zset") ? "i / 4, i" : "i";
    redis.ask(
        "eval",
        "for i = 1, 2500 do redis.call(ARGV[2], ARGV[1], " + arguments + ") end",
        0,
        prefix,
        command);
    redis.ask("set", prefix + "other", 1);

    assertThat(printed(redis.reader(prefix, "type", type)))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 2_500)
                .mapToObj(i -> prefix + "," + i + (type.equals("zset") ? "," + i / 4.0 : ""))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "lru", "all"})
  void aJoinLooksRowsUp(String cache) {
    redis.run("hset " + prefix + "_1_a id 1 k a v one\nhset " + prefix + "_1_b id 1 k b v two");
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (id int, k text); insert into t values (1, 'b'), (2, 'a')");

    Cli.Result result =
        Sql.run(
            Sql.table("t", "id INT, k STRING, `at` AS PROCTIME()", source, "t"),
            redis.table(
                "side",
                "id INT, k STRING, v STRING",
                prefix,
                "lookup.cache-type",
                cache,
                "max.total",
                5),
            Sql.printed("o", "id INT, v STRING"),
            "INSERT INTO o SELECT t.id, COALESCE(v, 'none') FROM t LEFT JOIN side FOR SYSTEM_TIME"
                + " AS OF t.`at` s ON s.k = t.k AND s.id = t.id");

    assertThat(result.succeeded().out().lines()).containsExactlyInAnyOrder("1|two", "2|none");
  }

  @Test
  void aJoinFindsTheEscapedKeysOfAFollowedTable() {
    redis.ask("hset", prefix + ":a%3Ab", "k", "a:b", "v", "colon");
    TestDatabase source =
        Engine.SQLITE.with("create table t (k text); insert into t values ('a:b'), ('a%3Ab')");

    Cli.Result result =
        Sql.run(
            Sql.table("t", "k STRING, `at` AS PROCTIME()", source, "t"),
            redis.table("side", "k STRING, v STRING", prefix, "key-field-delimiter", ":"),
            Sql.printed("o", "k STRING, v STRING"),
            "INSERT INTO o SELECT t.k, v FROM t JOIN side FOR SYSTEM_TIME AS OF t.`at` s ON s.k ="
                + " t.k");

    assertThat(result.succeeded().out().lines()).containsExactly("a:b|colon");
  }

  @Test
  void aLookupByPartOfTheKeyIsNoEmptyResult() {
    Sql.run(
            Sql.table("t", "id INT, `at` AS PROCTIME()", Numbers.source(Engine.SQLITE, "", 1), "t"),
            redis.table("side", "id INT, k STRING, PRIMARY KEY (id, k) NOT ENFORCED", prefix),
            Sql.printed("o", "k STRING"),
            "INSERT INTO o SELECT k FROM t JOIN side FOR SYSTEM_TIME AS OF t.`at` s ON s.id = t.id")
        .failed("whole key, id, k");
  }

  private void fill(int count) {
    redis.ask(
        "eval",
        "for i = 1, ARGV[2] do redis.call('hset', ARGV[1] .. i, 'id', i, 'v', 'v' .. i) end",
        0,
        prefix + ":",
        count);
  }

  private static List<String> printed(JobBuilder job) {
    return job.run().succeeded().out().replace('\t', ',').lines().toList();
  }
}
