package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.RocketMq;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ThroughRocketMqTest {
  @Test
  void theTargetEndsEqualAfterBothJobsAreKilled() {
    RocketMq cluster = RocketMq.shared();
    String prefix = RocketMq.newName();
    String topic = prefix + "_orders";
    ThroughQueue.endsEqual(
        "rocketmq://" + cluster.address() + "/" + prefix,
        "rocketmq",
        new Object[] {
          "nameserverAddress", cluster.address(), "topic", topic, "format", "change-json"
        },
        () -> !cluster.queues(topic).isEmpty(),
        1);
  }

  @Test
  void eachTableHasItsTopicAndEachMessageItsChange() {
    RocketMq cluster = RocketMq.shared();
    String prefix = RocketMq.newName();
    TestDatabase source =
        Engine.MARIADB.logging(
            "create table a (id int primary key, v int); create table b like a; insert into a"
                + " values (1, 1); insert into b values (2, 2)");
    String url = "rocketmq://" + cluster.address();
    Cli.run("sync", source.url(), url, "--follow", "--tables", "a,other.b")
        .refused("could share topics");
    try (Background sync = new Background("sync", source.url(), url + "/" + prefix, "--follow")) {
      sync.until(
          () -> cluster.read(prefix + "_a").size() == 1 && cluster.read(prefix + "_b").size() == 1);
      source.sql("update b set v = 3");
      sync.until(() -> cluster.read(prefix + "_b").size() == 2);
    }

    assertThat(cluster.read(prefix + "_b").get(1).body())
        .contains(
            "\"schema\":\"" + source.name() + "\",\"table\":\"b\",\"type\":\"UPDATE\"",
            "\"primaryKey\":{\"id\":2},\"before\":{\"id\":2,\"v\":2},\"after\":{\"id\":2,\"v\":3}");
    assertThat(cluster.read(prefix + "_a")).hasSize(1);
  }
}
