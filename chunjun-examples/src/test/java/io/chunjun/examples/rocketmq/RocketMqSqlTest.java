package io.chunjun.examples.rocketmq;

import static io.chunjun.examples.rocketmq.Jobs.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.RocketMq;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What queries do at an offset, a bad message, a failed send and a login. */
@Tag("slow")
class RocketMqSqlTest {
  private static final int FLUSH_DISK_TIMEOUT = 10;

  @Test
  void aQueryLogsInStartsAtAnOffsetAndKeepsABadMessage() {
    try (RocketMq cluster = RocketMq.secured()) {
      String topic = cluster.newTopic(1);
      cluster.addUser("reader", "Topic:" + topic + "=Sub,Get", "Group:readers=Sub");
      cluster.send(cluster.queues(topic).get(0), rows(1, 2)[0], rows(1, 2)[1], "{\"id\":");
      TestDatabase target = Engine.SQLITE.with(Jobs.TABLE);
      Function<String, Path> job =
          secret ->
              Sql.file(
                  "SET 'chunjun.dirty-data.max-rows' = '2'",
                  Jobs.table(
                      "s",
                      "id BIGINT, v STRING",
                      cluster,
                      topic,
                      "scan.bounded",
                      true,
                      "consumer.group",
                      "readers",
                      "consumer.start-offset-mode",
                      "offset",
                      "start.message-offset",
                      1,
                      "access.key",
                      "reader",
                      "secret.key",
                      secret),
                  Sql.table("o", "id BIGINT, v STRING", target, "t"),
                  "INSERT INTO o SELECT * FROM s");
      Cli.run("run", job.apply("wrong-S3cret")).refused("secret key");
      Path right = job.apply(TestDatabase.PASSWORD);
      Cli.run("run", right).succeeded();

      assertThat(Jobs.ids(target)).isEqualTo("2");
      assertThat(Cli.run("dirty", "list", right).succeeded().out()).contains(topic, "offset=2");
    }
  }

  @Test
  void aFailedSendFailsTheQuery() {
    RocketMq cluster = RocketMq.shared();
    String topic = cluster.newTopic(1);
    cluster.answerSends(topic, FLUSH_DISK_TIMEOUT, 1);
    Path job = Sql.file(Jobs.table("o", "id INT", cluster, topic), "INSERT INTO o VALUES (1)");

    Cli.run("run", job, "--retry-for", 0).failed("FLUSH_DISK_TIMEOUT");
    Cli.run("run", job).succeeded();

    assertThat(Jobs.bodies(cluster, topic)).containsExactly("{\"id\":1}");
  }
}
