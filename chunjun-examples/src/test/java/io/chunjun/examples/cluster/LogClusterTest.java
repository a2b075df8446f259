package io.chunjun.examples.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Readers of logs whose tasks run in other processes. */
@Tag("slow")
class LogClusterTest {
  private static final String TABLE = "create table t (id int primary key, n int);";
  private static final String ALL = "select id, n from t order by id";

  @Test
  void aJobWithoutCheckpointsFreesItsSlotAndShowsItsWarnings() throws IOException {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + "insert into t values (1, 1)");
    TestDatabase target = Engine.MARIADB.with(TABLE);
    Path job =
        JobBuilder.fromStream(
                "url",
                source.jdbcUrl(),
                "username",
                TestDatabase.USER,
                "password",
                TestDatabase.PASSWORD,
                "snapshot",
                true,
                "split",
                true)
            .readerNamed("pgwal")
            .to(target, "t")
            .channels(2)
            .file();
    try (FlinkCluster cluster = FlinkCluster.withoutCheckpoints();
        Background run = new Background("run", job, "--address", cluster.address())) {
      run.until(() -> target.count("t") == 1);
      String written =
          source.sql(
              "alter table t add w int; select pg_current_wal_insert_lsn(); insert into t values"
                  + " (2, 2, 2)");
      run.until(
          () ->
              source
                  .sql(
                      "select confirmed_flush_lsn > '"
                          + written
                          + "' from pg_replication_slots where database = current_database()")
                  .equals("t"));
      run.until(
          () -> target.sql(ALL).equals("1|1\n2|2") && run.said().contains("column w is added"));
      run.until(() -> run.said().contains(", lag "));
    }
  }

  @Test
  void plainFlinkReadsABinaryLogOverItsOwnRestart() throws IOException {
    TestDatabase source = MariaDb.logging().newDatabase();
    source.sql(TABLE + "insert into t values (1, 1)");
    TestDatabase target = Engine.MARIADB.with("create table t (id int, n int)");
    Path dist = Cli.CHECKOUT.resolve("target/dist");
    try (FlinkCluster cluster =
        new FlinkCluster(
            2,
            dist.resolve("connectors/chunjun-connector-mysql.jar"),
            dist.resolve("flink/chunjun-flink.jar"))) {
      Process client =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-cp",
                  Stream.concat(
                          cluster.lib().stream(),
                          Stream.of(Cli.CHECKOUT.resolve("chunjun-examples/target/test-classes")))
                      .map(Path::toString)
                      .collect(joining(File.pathSeparator)),
                  PlainFlinkClient.class.getName(),
                  cluster.address().replaceFirst(".*:", ""),
                  "CREATE TABLE changes (id INT, n INT) "
                      + Sql.with(
                          "connector",
                          "binlog-x",
                          "url",
                          source.jdbcUrl(),
                          "username",
                          TestDatabase.USER,
                          "password",
                          TestDatabase.PASSWORD,
                          "cat",
                          "insert",
                          "snapshot",
                          true),
                  Sql.table("o", "id INT, n INT", target, "t"),
                  "INSERT INTO o SELECT * FROM changes")
              .redirectErrorStream(true)
              .redirectOutput(Cli.newPath(".txt").toFile())
              .start();
      try {
        awaitRows(target, "1|1");
        cluster.killTaskManagerOf("Source: read");
        source.sql("insert into t values (2, 2)");
        awaitRows(target, "1|1\n2|2");
      } finally {
        client.destroyForcibly();
      }
    }
  }

  private static void awaitRows(TestDatabase target, String rows) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> assertThat(target.sql(ALL)).isEqualTo(rows));
  }
}
