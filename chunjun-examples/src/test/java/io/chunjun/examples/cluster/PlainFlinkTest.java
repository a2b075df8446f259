package io.chunjun.examples.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Our jars in the lib folder of a Flink that knows nothing of our launcher. */
@Tag("slow")
class PlainFlinkTest {
  @Test
  void aTableAndACatalogWorkAndFlinksOwnRestartLeavesEachRowOnce() throws IOException {
    int rows = 3_000;
    TestDatabase source =
        Numbers.slowed(
            Numbers.source(Engine.POSTGRESQL, "primary key", rows), Duration.ofMillis(200));
    TestDatabase target = Engine.MARIADB.with("create table t (id int, v varchar(20))");
    Path dist = Cli.CHECKOUT.resolve("target/dist");

    try (FlinkCluster cluster =
        new FlinkCluster(
            2,
            dist.resolve("connectors/chunjun-connector-mysql.jar"),
            dist.resolve("connectors/chunjun-connector-postgresql.jar"),
            dist.resolve("flink/chunjun-flink.jar"))) {
      String classPath =
          Stream.concat(
                  cluster.lib().stream(),
                  Stream.of(Cli.CHECKOUT.resolve("chunjun-examples/target/test-classes")))
              .map(Path::toString)
              .collect(joining(File.pathSeparator));
      ProcessBuilder client =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-XX:TieredStopAtLevel=1",
              "-cp",
              classPath,
              PlainFlinkClient.class.getName(),
              cluster.address().replaceFirst(".*:", ""),
              "CREATE CATALOG shop "
                  + Sql.with(
                      "type",
                      "chunjun",
                      "url",
                      source.jdbcUrl(),
                      "username",
                      TestDatabase.USER,
                      "password",
                      TestDatabase.PASSWORD,
                      "split-size",
                      100,
                      "scan.where",
                      "paced(id)"),
              Sql.table("o", "id INT, v STRING", target, "t"),
              "INSERT INTO o SELECT * FROM shop.main.t");
      CompletableFuture<Programs.Result> ended =
          CompletableFuture.supplyAsync(() -> Programs.run(client, ""));
      await().atMost(Duration.ofMinutes(2)).until(() -> ended.isDone() || target.count("t") > 0);
      assertThat(ended).isNotDone();
      cluster.killTaskManagerOf("publish o");
      assertThat(target.count("t")).isLessThan(rows);
      ended.join().orThrow();
    }

    Numbers.assertEachOnce(target, rows);
    assertThat(target.count("_chunjun_ledger where entry like 'waiting/%'")).isZero();
  }
}
