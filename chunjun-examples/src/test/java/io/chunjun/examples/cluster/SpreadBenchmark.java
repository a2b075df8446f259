package io.chunjun.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** How a copy's splits spread over a cluster of two TaskManagers. It asserts no figure. */
class SpreadBenchmark {
  private static final int ROWS = 4_000_000;
  private static final String TABLE = "create table t (id int primary key, label text);";

  @Test
  void splitsOfOneTable() throws IOException {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            TABLE
                + "insert into t select n, md5(n::text) from generate_series(1, "
                + ROWS
                + ") n; analyze t");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    ObjectMapper json = new ObjectMapper();
    try (FlinkCluster cluster = new FlinkCluster(2)) {
      JobBuilder.from(source, "t")
          .reading("splitSize", 50_000)
          .to(target, "t")
          .channels(4)
          .run("--address", cluster.address())
          .succeeded();

      String job = "/jobs/" + json.readTree(cluster.get("/jobs")).at("/jobs/0/id").asText();
      String task =
          job + "/vertices/" + json.readTree(cluster.get(job)).at("/vertices/0/id").asText();
      JsonNode counts = json.readTree(cluster.get(task + "/subtasks/accumulators"));
      Map<String, Long> rows = new TreeMap<>();
      for (JsonNode subtask : json.readTree(cluster.get(task)).get("subtasks")) {
        for (JsonNode count :
            counts.at("/subtasks/" + subtask.get("subtask") + "/user-accumulators")) {
          if (count.get("name").asText().endsWith("WRITTEN")) {
            rows.merge(
                subtask.get("taskmanager-id").asText(), count.get("value").asLong(), Long::sum);
          }
        }
      }
      assertThat(rows.values().stream().mapToLong(Long::longValue).sum()).isEqualTo(ROWS);
      System.out.println("Rows written by each TaskManager: " + rows.values());
    }
    assertThat(target.count("t")).isEqualTo(ROWS);
  }
}
