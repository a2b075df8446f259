package io.chunjun.examples.bench;

import io.chunjun.connector.kit.Kafka;
import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Sql;
import io.chunjun.examples.kafka.KafkaJobs;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A topic of JSON into PostgreSQL, beside stock Flink SQL. */
class KafkaBenchmark {
  private static final int CHUNK = 50_000;

  @AutoClose private final Kafka kafka = new Kafka();
  private final String topic = kafka.newTopic(4);
  private final TestDatabase target = Sales.create(Postgres.shared().newDatabase());

  @Test
  void jsonIntoPostgres() {
    long rows = Race.scaled(1_000_000);
    String expected = fill(rows);
    Path json = KafkaJobs.from(kafka, topic).to(target, "sale").file();
    Path sql =
        Sql.file(
            source("kafka-x"),
            Sql.table("t", Sales.DECLARED, target, "sale"),
            "INSERT INTO t SELECT * FROM s");

    new Race(
            "Kafka, " + Race.count(rows) + " messages",
            () -> Sales.clear(target),
            () -> Sales.checksum(target))
        .with(Race.OURS, () -> ours(json))
        .with(Race.OURS + ", as a SQL job", () -> ours(sql))
        .with(
            StockFlink.SQL,
            () -> new StockFlink("sale", Sales.DECLARED, target).fromKafka(source("kafka")))
        .run(expected);
  }

  /** PostgreSQL makes the messages, and the checksum of their rows. */
  private String fill(long rows) {
    Sales.fill(target, rows);
    try (KafkaProducer<String, String> producer =
        kafka.producer(Map.of("batch.size", 128 << 10, "linger.ms", 50))) {
      for (long first = 1; first <= rows; first += CHUNK) {
        target
            .sql(
                "select regexp_replace(row_to_json(sale)::text, '(\\d)T(\\d)', '\\1 \\2') from sale"
                    + " where id >= "
                    + first
                    + " and id < "
                    + (first + CHUNK)
                    + " order by id")
            .lines()
            .forEach(message -> producer.send(new ProducerRecord<>(topic, message)));
      }
    }
    return Sales.checksum(target);
  }

  private String source(String connector) {
    return KafkaJobs.table(
        "s",
        Sales.DECLARED,
        kafka,
        topic,
        "connector",
        connector,
        "scan.startup.mode",
        "earliest-offset",
        "scan.bounded.mode",
        "latest-offset");
  }

  private static ProcessBuilder ours(Path job) {
    return Race.chunjun("run", job, "--parallelism", 2, "--fresh");
  }
}
