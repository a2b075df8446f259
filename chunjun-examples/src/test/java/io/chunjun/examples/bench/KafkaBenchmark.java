package io.chunjun.examples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Kafka;
import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Sql;
import io.chunjun.examples.kafka.KafkaJobs;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Whole-process times from a topic of JSON into PostgreSQL, beside stock Flink SQL. It checks every
 * copy but asserts no time. Its name keeps it out of the tests; bin/bench runs it.
 */
class KafkaBenchmark {
  private static final int ROUNDS = 3;
  private static final int PARALLELISM = 2;
  private static final int BATCH = 4_096;
  private static final int CHUNK = 50_000;
  private static final String HEAP = "-Xmx1g";
  private static final String DECLARED =
      "id BIGINT, buyer INT, items INT, state SMALLINT, total DECIMAL(12,2), reference STRING,"
          + " label STRING, street STRING, due DATE, placed TIMESTAMP(6), remark STRING, settled"
          + " BOOLEAN";
  private final Kafka kafka = new Kafka();
  private final String topic = kafka.newTopic(4);
  private final TestDatabase target = Postgres.shared().newDatabase();

  @Test
  void jsonIntoPostgres() {
    long rows = Long.getLong("bench.rows", 2_000_000);
    String expected = fill(rows);
    Path json = KafkaJobs.from(kafka, topic).to(target, "sale").file();
    Path sql =
        Sql.file(
            source("kafka-x"),
            Sql.table("t", DECLARED, target, "sale"),
            "INSERT INTO t SELECT * FROM s");
    List<double[]> rounds = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      double stock = seconds(this::stock, expected);
      double byJson = seconds(() -> ours(json), expected);
      double bySql = seconds(() -> ours(sql), expected);
      rounds.add(new double[] {stock, byJson, stock / byJson, bySql, stock / bySql});
    }
    System.out.printf(
        Locale.ROOT,
        "%,d messages: stock Flink SQL %.1f s; chunjun by a JSON job %.1f s, %.2f times as fast; by"
            + " a SQL job %.1f s, %.2f times. Medians of %d rounds.%n",
        rows,
        CopyBenchmark.median(rounds, 0),
        CopyBenchmark.median(rounds, 1),
        CopyBenchmark.median(rounds, 2),
        CopyBenchmark.median(rounds, 3),
        CopyBenchmark.median(rounds, 4),
        ROUNDS);
  }

  @AfterEach
  void stopBroker() {
    kafka.close();
  }

  /** PostgreSQL makes the messages, and the checksum of their rows. */
  private String fill(long rows) {
    target.sql(Sales.TABLE + Sales.FILL.replace("ROWS", "" + rows));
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
    return target.sql(Sales.CHECKSUM);
  }

  private String source(String connector) {
    return KafkaJobs.table(
        "s",
        DECLARED,
        kafka,
        topic,
        "connector",
        connector,
        "scan.startup.mode",
        "earliest-offset",
        "scan.bounded.mode",
        "latest-offset");
  }

  private static void ours(Path job) {
    Cli.launch(
            Map.of("CHUNJUN_JAVA_OPTS", HEAP), "run", job, "--parallelism", PARALLELISM, "--fresh")
        .succeeded();
  }

  /** Its table declares no key, so it only inserts, which is its quickest and at-least-once. */
  private void stock() {
    String sink =
        Sql.with(
            "connector",
            "jdbc",
            "url",
            target.jdbcUrl() + "?reWriteBatchedInserts=true",
            "table-name",
            "sale",
            "username",
            TestDatabase.USER,
            "password",
            TestDatabase.PASSWORD,
            "sink.buffer-flush.max-rows",
            BATCH);
    Stream<String> libraries =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                jar ->
                    Path.of(jar)
                        .getFileName()
                        .toString()
                        .matches("(flink-connector-kafka|kafka-clients|postgresql)-.*"));
    Programs.run(
            new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                HEAP,
                "-XX:+UseSerialGC",
                "-Duser.timezone=UTC",
                "-cp",
                FlinkCdcPeer.classPath(libraries),
                StockJob.class.getName(),
                source("kafka"),
                "CREATE TABLE t (" + DECLARED + ") " + sink,
                "INSERT INTO t SELECT * FROM s"),
            "")
        .orThrow();
  }

  private double seconds(Runnable copy, String expected) {
    target.sql("truncate sale; checkpoint");
    long start = System.nanoTime();
    copy.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    assertThat(target.sql(Sales.CHECKSUM)).isEqualTo(expected);
    return seconds;
  }

  /** The peer's process, which runs the statements. Nothing of ours is in it. */
  static final class StockJob {
    private StockJob() {}

    public static void main(String[] statements) throws ExecutionException, InterruptedException {
      java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.WARNING);
      TableEnvironment tables =
          TableEnvironment.create(
              Configuration.fromMap(
                  Map.of(
                      "parallelism.default", "" + PARALLELISM,
                      "pipeline.object-reuse", "true",
                      "execution.checkpointing.interval", "10s",
                      "restart-strategy.type", "none",
                      "rest.bind-address", "127.0.0.1",
                      "jobmanager.bind-host", "127.0.0.1",
                      "taskmanager.bind-host", "127.0.0.1")));
      for (String statement : statements) {
        tables.executeSql(statement).await();
      }
      Runtime.getRuntime().halt(0);
    }
  }
}
