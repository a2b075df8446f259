package io.chunjun.examples.follow;

import io.chunjun.connector.kit.Kafka;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ThroughQueueTest {
  @Test
  void kafka() {
    throughKafka(1);
  }

  @Test
  void kafkaWithManyKills() {
    throughKafka(8);
  }

  private static void throughKafka(int kills) {
    Kafka kafka = Kafka.shared();
    String prefix = kafka.newName();
    String topic = kafka.create(prefix + ".orders", 4, Map.of());
    ThroughQueue.endsEqual(
        "kafka://" + kafka.address() + "/" + prefix,
        "kafka",
        new Object[] {"brokerList", kafka.address(), "topic", topic, "format", "debezium-json"},
        () -> true,
        kills);
  }
}
