package io.chunjun.examples.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Queries that relate rows to each other, in a job that names no runtime mode. */
class SqlModeTest {
  private static final String TUMBLING =
      "INSERT INTO o SELECT COUNT(*) FROM t GROUP BY TUMBLE(ts, INTERVAL '1' HOUR)";

  @Test
  void aJoinDeletesNoRowThatTheTargetHad() {
    TestDatabase database =
        Engine.POSTGRESQL.with(
            "create table t as select generate_series(1, 10) id, 'new' v; create table o (id int"
                + " primary key, v text); insert into o select generate_series(1, 8), 'kept'");

    Cli.Result result =
        Sql.run(
            Sql.table("t", "id INT, v STRING", database, "t"),
            Sql.table("o", "id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED", database, "o"),
            "INSERT INTO o SELECT t.* FROM t LEFT JOIN o ON t.id = o.id WHERE o.id IS NULL");

    assertThat(result.succeeded().out()).contains(" 2 written");
    assertThat(database.sql("select v, count(*) from o group by v order by v"))
        .isEqualTo("kept|8\nnew|2");
  }

  @Test
  void noRowOfAScanIsLateForItsWindow() {
    TestDatabase database =
        Engine.POSTGRESQL.with(
            "create table t as select timestamp '2024-01-01' + n % 24 * interval '1 hour' ts from"
                + " generate_series(1, 24000) n; create table o (n bigint)");

    Sql.run(
            "SET pipeline.auto-watermark-interval = 1ms",
            Sql.table("t", "ts TIMESTAMP(3), WATERMARK FOR ts AS ts", database, "t"),
            Sql.table("o", "n BIGINT", database, "o"),
            TUMBLING)
        .succeeded();

    assertThat(database.sql("select count(*), sum(n) from o")).isEqualTo("24|24000");
  }

  @Test
  void aBatchHasRoomForManyScansAtOnce() {
    TestDatabase database = Engine.SQLITE.with("create table t (id int); insert into t values (1)");
    String joins =
        IntStream.range(1, 10)
            .mapToObj(
                i ->
                    " JOIN t /*+ OPTIONS('scan.where' = 'id > -%1$d') */ t%1$d ON t%1$d.id = t.id"
                        .formatted(i))
            .collect(joining());

    Cli.Result result =
        Sql.run(
            "SET parallelism.default = 4",
            Sql.table("t", "id INT", database, "t"),
            Sql.printed("o", "id INT"),
            "INSERT INTO o SELECT t.id FROM t" + joins);

    assertThat(result.succeeded().out()).isEqualTo("1\n");
  }

  @Test
  void aWindowThatWouldNeverCloseIsRefused() {
    TestDatabase database = Engine.SQLITE.with("create table t (id int); insert into t values (1)");

    Sql.run(
            Sql.table("t", "id INT, ts AS PROCTIME()", database, "t"),
            Sql.printed("o", "n BIGINT"),
            TUMBLING)
        .refused("planned as a batch", "'streaming'");
  }

  @Test
  void anAggregateNeedsNoKeyUnlessItsSourceIsEndless() {
    TestDatabase database =
        Engine.POSTGRESQL.with(
            "create table t as select generate_series(1, 10) id; create table o (n bigint)");
    String out = Sql.table("o", "n BIGINT", database, "o");
    String insert = "INSERT INTO o SELECT COUNT(*) FROM t";
    Path job = Sql.file(Sql.table("t", "id INT", database, "t"), out, insert);

    Cli.run("check", job).succeeded();
    Cli.run("run", job).succeeded();
    Sql.run("CREATE TABLE t (id INT) " + Sql.with("connector", "stream-x"), out, insert)
        .refused("doesn't support consuming update");

    assertThat(database.sql("select n from o")).isEqualTo("10");
  }

  @Test
  void aJobWithAnotherProductsCatalogMustNameItsMode() {
    TestDatabase database =
        Engine.SQLITE.with("create table t (id int); insert into t values (1), (2)");
    Path job =
        Sql.file(
            "CREATE CATALOG other " + Sql.with("type", "generic_in_memory"),
            Sql.table("t", "id INT", database, "t"),
            Sql.printed("o", "n BIGINT"),
            "INSERT INTO o SELECT COUNT(*) FROM t");

    Cli.run("run", job).refused("must name its mode");
    assertThat(Cli.run("run", job, "-runMode", "batch").succeeded().out()).isEqualTo("2\n");
  }

  @Test
  @Tag("slow")
  void aStreamThatFillsTheHeapEndsAndSaysSo() {
    Path job =
        Sql.file(
            "CREATE TABLE t (id BIGINT, v STRING) "
                + Sql.with(
                    "connector", "datagen", "rows-per-second", "10000000", "fields.v.length", "20"),
            "CREATE TABLE o (id BIGINT, v STRING) " + Sql.with("connector", "blackhole"),
            "INSERT INTO o SELECT id, MAX(v) FROM t GROUP BY id");

    Cli.launch(Map.of("CHUNJUN_JAVA_OPTS", "-Xmx160m"), "run", job).failed("memory", "-Xmx");
  }
}
