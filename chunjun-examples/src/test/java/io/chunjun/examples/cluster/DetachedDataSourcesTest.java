package io.chunjun.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A launcher on a cluster has neither the user's environment nor their state folder. */
@Tag("slow")
class DetachedDataSourcesTest {
  private static FlinkCluster cluster;

  @BeforeAll
  static void start() throws IOException {
    cluster = new FlinkCluster(1);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aDetachedJobKeepsItsDataSourcesAndItsDates() {
    TestDatabase source = Numbers.source(Engine.POSTGRESQL, "primary key", 30);
    TestDatabase target = Numbers.gated(Engine.MARIADB, "", 15);
    Path secret = Cli.file(".txt", TestDatabase.PASSWORD);
    Path sources =
        Cli.file(
            ".yaml",
            """
            shop: {url: '%s', username: etl, password: {env: SHOP}}
            mart: {url: '%s', username: etl, password: {file: '%s'}}
            """
                .formatted(source.jdbcUrl(), target.jdbcUrl(), secret));
    Path job =
        Cli.file(
            ".yaml",
            """
            steps:
              - category: reader
                parameter: {datasource: shop, table: t, splitSize: 10, column: [id, "'${curr_datetime_short}'::text"]}
              - category: writer
                parameter: {datasource: mart, table: t, column: [id, v]}
            """);

    for (String ending : List.of("failed", "finished")) {
      Cli.runWith(
              Map.of("SHOP", TestDatabase.PASSWORD),
              "run",
              job,
              "--datasources",
              sources,
              "--address",
              cluster.address(),
              "--detached")
          .succeeded();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  Cli.run("status", job, "--address", cluster.address())
                      .succeeded()
                      .out()
                      .contains(ending));
      target.sql("delete from gate");
    }
    assertThat(target.sql("select count(*), count(distinct id), count(distinct v) from t"))
        .isEqualTo("30|30|1");
  }
}
