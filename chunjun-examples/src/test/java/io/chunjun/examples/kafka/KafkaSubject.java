package io.chunjun.examples.kafka;

import io.chunjun.connector.kit.Kafka;
import io.chunjun.connector.kit.KafkaClient;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.connector.kit.contract.JobOptions;
import io.chunjun.connector.kit.contract.Launcher;
import io.chunjun.connector.kit.contract.Subject;
import io.chunjun.connector.kit.contract.SubjectSettings;
import io.chunjun.connector.kit.contract.TestRow;
import io.chunjun.connector.kit.contract.TestTable;
import io.chunjun.core.connector.Capability;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Topics of JSON, for the contract suite. Settings that start with properties. go to all clients.
 */
public final class KafkaSubject implements Subject {
  private static final String PREFIX = "properties.";
  private static final String SERVERS = "bootstrap.servers";

  private final Properties settings;
  private final Map<String, Object> client = new TreeMap<>();

  public KafkaSubject(Properties settings, Launcher unused) {
    this.settings = settings;
    settings.stringPropertyNames().stream()
        .filter(key -> key.startsWith(PREFIX))
        .forEach(key -> client.put(key.substring(PREFIX.length()), settings.getProperty(key)));
  }

  /** It logs in to the shared broker. */
  static Subject shared(String connector, Launcher launcher) {
    return new KafkaSubject(
        SubjectSettings.of(
            "connector",
            connector,
            PREFIX + SERVERS,
            Kafka.shared().saslAddress(),
            PREFIX + "security.protocol",
            "SASL_PLAINTEXT",
            PREFIX + "sasl.mechanism",
            "PLAIN",
            PREFIX + "sasl.jaas.config",
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
                .formatted(TestDatabase.USER, TestDatabase.PASSWORD)),
        launcher);
  }

  @Override
  public String connector() {
    return settings.getProperty("connector");
  }

  @Override
  public boolean needsKey() {
    return connector().equals("upsert-kafka");
  }

  @Override
  public TestTable table(String name, TestTable.Shape shape) {
    return new Topic(name, new KafkaClient(client));
  }

  @Override
  public JobOptions unreachable(JobOptions options, int port) {
    return options
        .replacing(client.get(SERVERS).toString(), "127.0.0.1:" + port)
        .with("timeoutSeconds", "timeout-seconds", 1);
  }

  @Override
  public JobOptions optionsFor(Capability capability) {
    return capability == Capability.BATCH_READ
        ? JobOptions.NONE.with("endMode", "scan.bounded.mode", "latest-offset")
        : JobOptions.NONE;
  }

  @Override
  public JobOptions startingAt(Instant time) {
    return JobOptions.NONE
        .with("mode", "scan.startup.mode", "timestamp")
        .with("timestamp", "scan.startup.timestamp-millis", time.toEpochMilli());
  }

  @Override
  public List<String> secrets() {
    String password =
        settings
            .getProperty(PREFIX + "sasl.jaas.config", "")
            .replaceFirst("(?s).*password=\"([^\"]*).*", "$1");
    return SubjectSettings.secretsIn(SubjectSettings.of("password", password), "password");
  }

  private final class Topic implements TestTable {
    private final String name;
    private final KafkaClient kafka;

    Topic(String name, KafkaClient kafka) {
      this.name = name;
      this.kafka = kafka;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public void create() {
      kafka.create(name, 1, needsKey() ? Map.of("cleanup.policy", "compact") : Map.of());
    }

    @Override
    public boolean exists() {
      return kafka.topics().contains(name);
    }

    @Override
    public JobOptions reader() {
      JobOptions options =
          JobOptions.NONE
              .with("topic", "topic", name)
              .with("format", "format", "json")
              .inJson("properties", client);
      for (Map.Entry<String, Object> each : client.entrySet()) {
        options = options.inSql(PREFIX + each.getKey(), each.getValue());
      }
      return needsKey() ? options.inJson("keyFields", "id") : options;
    }

    @Override
    public JobOptions writer() {
      return reader();
    }

    @Override
    public void put(List<TestRow> rows) {
      kafka.sendAll(
          rows.stream()
              .map(row -> new ProducerRecord<>(name, "{\"id\":" + row.id() + "}", row.json()))
              .toList());
    }

    @Override
    public List<TestRow> rows() {
      Map<Object, TestRow> rows = new LinkedHashMap<>();
      for (ConsumerRecord<String, String> record : kafka.read(name)) {
        rows.compute(
            needsKey() ? record.key() : rows.size(),
            (key, old) -> record.value() == null ? null : TestRow.ofJson(record.value()));
      }
      return List.copyOf(rows.values());
    }

    @Override
    public List<TestRow> history() {
      return kafka.values(name).stream().map(TestRow::ofJson).toList();
    }

    /** With its ledger. */
    @Override
    public void close() {
      try (kafka) {
        Kafka.done(
            kafka
                .admin()
                .deleteTopics(
                    kafka.topics().stream().filter(topic -> topic.endsWith(name)).toList())
                .all());
      }
    }
  }
}
