package io.chunjun.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.flinkcdc.CdcJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Flink CDC's jar travels with a job, beside our own connector's, which has the same driver. */
@Tag("slow")
class FlinkCdcClusterTest {
  private static final String TABLE = "create table t (id int primary key, v text);";

  @Test
  void aDetachedJobFollowsTheLog() throws IOException {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            TABLE + "alter table t replica identity full; insert into t values (1, 'a')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    try (FlinkCluster cluster = new FlinkCluster(1)) {
      Cli.run(
              "run",
              CdcJobs.copy("id INT, v STRING", source, target),
              "--address",
              cluster.address(),
              "--detached",
              "--conf-prop",
              "{\"execution.checkpointing.interval\": 300}")
          .succeeded();
      arrives(target, "1|a");
      source.sql("update t set v = 'b'");
      arrives(target, "1|b");
      try (Stream<Path> files = Files.list(cluster.folder())) {
        List<Path> logs = files.filter(file -> file.toString().endsWith(".log")).toList();
        assertThat(logs).hasSize(2);
        for (Path log : logs) {
          assertThat(Files.readString(log).lines())
              .noneMatch(line -> line.contains(TestDatabase.PASSWORD));
        }
      }
    }
  }

  private static void arrives(TestDatabase target, String rows) {
    await()
        .atMost(Duration.ofMinutes(3))
        .untilAsserted(() -> assertThat(target.sql("select * from t")).isEqualTo(rows));
  }
}
