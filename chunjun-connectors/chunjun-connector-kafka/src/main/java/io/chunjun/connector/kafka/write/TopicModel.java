package io.chunjun.connector.kafka.write;

import io.chunjun.connector.queue.format.Keying;
import io.chunjun.core.option.Options;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;

/** The shape of the topics that a job creates. What is null is left to the brokers. */
public record TopicModel(
    @Nullable Integer partitions, @Nullable Short replicas, Map<String, String> settings)
    implements Serializable {
  public static final TopicModel DEFAULT = new TopicModel(null, null, Map.of());

  public static TopicModel of(Options writer, Keying keying) {
    TopicModel asked = askedIn(writer);
    return keying.upserts() ? asked.forUpserts() : asked;
  }

  static TopicModel askedIn(Options writer) {
    return new TopicModel(
        writer.find(ProducerOptions.PARTITIONS).map(Long::intValue).orElse(null),
        writer.find(ProducerOptions.REPLICAS).map(Long::shortValue).orElse(null),
        writer.find(ProducerOptions.TOPIC_SETTINGS).orElse(Map.of()));
  }

  public NewTopic named(String name) {
    return new NewTopic(name, Optional.ofNullable(partitions), Optional.ofNullable(replicas))
        .configs(settings);
  }

  /** Retention would delete the rows of a table that have not changed for long. */
  private TopicModel forUpserts() {
    Map<String, String> compacted = new HashMap<>(settings);
    compacted.putIfAbsent("cleanup.policy", "compact");
    return new TopicModel(partitions, replicas, compacted);
  }
}
