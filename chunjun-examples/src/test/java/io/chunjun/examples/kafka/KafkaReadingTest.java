package io.chunjun.examples.kafka;

import static io.chunjun.examples.JobBuilder.object;
import static io.chunjun.examples.kafka.KafkaJobs.emptyTarget;
import static io.chunjun.examples.kafka.KafkaJobs.filled;
import static io.chunjun.examples.kafka.KafkaJobs.from;
import static io.chunjun.examples.kafka.KafkaJobs.numbered;
import static io.chunjun.examples.kafka.KafkaJobs.printedIds;
import static io.chunjun.examples.kafka.KafkaJobs.row;
import static io.chunjun.examples.kafka.KafkaJobs.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Kafka;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import io.chunjun.examples.log.Running;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON jobs that read Kafka. */
class KafkaReadingTest {
  private final Kafka kafka = Kafka.shared();

  @Test
  void k1SavedOffsetsWinOverTheGroupAndTheModeAndALostOneFails() {
    String topic = kafka.newTopic(3);
    kafka.send(topic, numbered(-5, 0));
    TestDatabase target = emptyTarget();
    JobBuilder job =
        from(kafka, topic).reading("mode", "latest-offset", "groupId", topic).to(target, "t");
    job.run().succeeded();
    kafka.send(topic, 0, null, row(1));
    kafka.send(topic, 1, null, row(2));
    job.run("--parallelism", 3).succeeded();
    assertThat(
            Kafka.done(
                    kafka.admin().listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata())
                .values())
        .extracting(OffsetAndMetadata::offset)
        .containsExactlyInAnyOrder(3L, 3L, 2L);

    Kafka.done(kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(4))).all());
    kafka.awaitPartitions(topic, 4);
    IntStream.range(0, 4)
        .forEach(partition -> kafka.send(topic, partition, null, row(3 + partition)));
    moveGroup(kafka, topic, kafka.ends(topic));
    job.run("--parallelism", 2).succeeded();
    Numbers.assertEachOnce(target, 6);
    assertThat(target.count("t")).isEqualTo(6);

    kafka.send(topic, 2, null, row(7));
    deleteBefore(kafka, topic, 2, 4);
    job.run().failed(topic + "/2", "offset 3", "deleted");
  }

  @Test
  void k3OddMessagesAreSkippedOrKeptAsDirtyRows() {
    String topic = kafka.newTopic(1);
    kafka.send(topic, 0, "k", null);
    kafka.send(topic, List.of("{\"id\":", "{\"id\":9007199254740993}"));
    TestDatabase target = emptyTarget();
    JobBuilder job = from(kafka, topic).to(target, "t");
    job.run().failed("cannot be decoded", topic, "offset=1");
    job.setting("errorLimit", object("record", 1)).run().succeeded();
    assertThat(target.sql("select * from t")).isEqualTo("9007199254740993|NULL");
    assertThat(Cli.run("dirty", "list", job.file()).succeeded().out())
        .contains(topic, "not valid JSON");

    String changes = kafka.newTopic(1);
    kafka.send(
        changes,
        List.of(
            "{\"data\":[{\"id\":\"1\",\"v\":\"v1\"},{\"id\":\"2\",\"v\":\"v2\"},{\"id\":\"3\",\"v\":\"v3\"}],\"database\":\"d\",\"table\":\"t\",\"isDdl\":false,\"type\":\"INSERT\"}"));
    TestDatabase keyed = Engine.POSTGRESQL.with("create table t (id int primary key, v text)");
    from(kafka, changes).reading("format", "canal-json").to(keyed, "t").run().succeeded();
    Numbers.assertEachOnce(keyed, 3);

    String upserts = kafka.newTopic(1);
    kafka.send(upserts, 0, "{\"id\":3}", null);
    from(kafka, upserts)
        .readerNamed("upsert-kafka")
        .reading("keyFields", "id")
        .to(keyed, "t")
        .run("--fresh")
        .succeeded();
    Numbers.assertEachOnce(keyed, 2);
  }

  @Test
  void k4ABoundedReadEndsWithoutTheAbortedRows() {
    String topic = endingInAnAbort(kafka);
    assertThat(printedIds(from(kafka, topic))).containsExactly(1, 2);
    assertThat(
            printedIds(
                from(kafka, topic)
                    .reading(
                        "consumerSettings",
                        settings(kafka, "isolation.level", "read_uncommitted"))))
        .containsExactly(1, 2, 3);
  }

  @Test
  void h14AJobWithoutAGroupStartsAtTheEarliest() {
    String topic = kafka.newTopic(1);
    kafka.sendAll(
        List.of(new ProducerRecord<>(topic, row(1)), new ProducerRecord<>(topic, row(2))));

    assertThat(printedIds(from(kafka, topic).reading("endMode", "latest-offset")))
        .containsExactly(1, 2);
  }

  @Test
  void eachStartAndEndMode() {
    String topic = kafka.newTopic(2);
    kafka.sendAll(
        IntStream.range(0, 6)
            .mapToObj(
                id ->
                    new ProducerRecord<String, String>(
                        topic, id % 2, 1_000L * (id + 1), null, row(id)))
            .toList());
    moveGroup(kafka, topic, List.of(2L));
    Function<Object[], List<Integer>> ids =
        options -> printedIds(from(kafka, topic).reading(options));

    assertThat(
            ids.apply(
                new Object[] {
                  "groupId",
                  topic,
                  "endMode",
                  "specific-offsets",
                  "endOffset",
                  "partition:0,offset:3;partition:1,offset:1"
                }))
        .containsExactly(1, 4);
    assertThat(
            ids.apply(
                new Object[] {
                  "groupId", topic, "mode", "earliest-offset", "endMode", "group-offsets"
                }))
        .containsExactly(0, 1, 2, 4);
    assertThat(
            ids.apply(
                new Object[] {
                  "mode",
                  "timestamp",
                  "timestamp",
                  2_500,
                  "endMode",
                  "timestamp",
                  "endTimestamp",
                  6_000
                }))
        .containsExactly(2, 3, 4);
    assertThat(
            ids.apply(new Object[] {"mode", "specific-offsets", "offset", "partition:1,offset:2"}))
        .containsExactly(0, 2, 4, 5);
  }

  @Test
  void aGroupWhoseOffsetIsGoneIsRefusedUnlessTheJobSaysWhereToGoOn() {
    String topic = filled(kafka, 1, 3);
    moveGroup(kafka, topic, List.of(1L));
    deleteBefore(kafka, topic, 0, 2);
    from(kafka, topic)
        .reading("groupId", topic)
        .run()
        .refused("offset 1", "from 2 to 3", "auto.offset.reset");
    from(kafka, topic)
        .reading("consumerSettings", settings(kafka, "auto.offset.reset", "none"))
        .run()
        .refused("No group");
    from(kafka, topic)
        .reading("mode", "specific-offsets", "offset", "partition:0,offset:9")
        .run()
        .refused("offset 9");
    from(kafka, topic)
        .reading("mode", "specific-offsets", "offset", "partition:7,offset:0")
        .run()
        .refused("no partition");
    assertThat(
            printedIds(
                from(kafka, topic)
                    .reading(
                        "consumerSettings",
                        settings(kafka, "group.id", topic, "auto.offset.reset", "earliest"))))
        .containsExactly(3);
  }

  @Test
  void listsPatternsAndAddaxsOptions() {
    String stem = kafka.newName();
    kafka.send(kafka.create(stem + "a", 1, Map.of()), numbered(1, 2));
    kafka.send(kafka.create(stem + "b", 1, Map.of()), List.of(row(3), "{\"v\":\"x\"}"));
    assertThat(
            printedIds(
                from(kafka, List.of(stem + "a", stem + "b")).reading("missingKeyValue", "9")))
        .containsExactly(1, 2, 3, 9);
    assertThat(printedIds(from(kafka, "").reading("topicPattern", stem + "[ac]")))
        .containsExactly(1, 2);
    from(kafka, stem + "c").run().refused("no topic", "Did you mean");

    JobBuilder addax =
        JobBuilder.fromStream()
            .readerNamed("kafka")
            .reading("brokerList", kafka.address(), "topic", stem + "b", "maxMessageNumber", 1);
    assertThat(printedIds(addax)).containsExactly(3);
    addax.reading("maxMessageNumber", 2).run("--fresh").failed("lacks the field id");
  }

  @Test
  void theExampleJobRuns() {
    TestDatabase target = Engine.POSTGRESQL.with("create table orders (id int, v text)");
    Cli.run(
            "run",
            Cli.CHECKOUT.resolve("chunjun-examples/jobs/load-kafka-topic.json"),
            "-p",
            "brokers=" + kafka.address(),
            "-p",
            "topic=" + filled(kafka, 2, 5),
            "-p",
            "target=" + target.jdbcUrl(),
            "-p",
            "user=" + TestDatabase.USER,
            "-p",
            "password=" + TestDatabase.PASSWORD)
        .succeeded();
    assertThat(target.sql("select count(*), sum(id) from orders")).isEqualTo("5|15");
  }

  @Test
  void aBrokerThatIsDownIsRefusedInTheStatedTime() {
    Map<String, Object> nobody = object("bootstrap.servers", "127.0.0.1:" + Programs.freePort());
    from(kafka, "t")
        .reading("consumerSettings", nobody, "timeoutSeconds", 1)
        .run()
        .refused("has not answered within 1 s");
  }

  static String endingInAnAbort(Kafka kafka) {
    String topic = filled(kafka, 1, 2);
    try (KafkaProducer<String, String> producer =
        kafka.producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      Kafka.done(producer.send(new ProducerRecord<>(topic, row(3))));
      producer.abortTransaction();
    }
    assertThat(kafka.values(topic)).hasSize(2);
    return topic;
  }

  /** The group has the topic's name. */
  static void moveGroup(Kafka kafka, String topic, List<Long> offsets) {
    Map<TopicPartition, OffsetAndMetadata> moved = new HashMap<>();
    offsets.forEach(
        offset ->
            moved.put(new TopicPartition(topic, moved.size()), new OffsetAndMetadata(offset)));
    Kafka.done(kafka.admin().alterConsumerGroupOffsets(topic, moved).all());
  }

  /** The default is ten seconds. A SQL job reads through Flink's source, which looks by itself. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("slow")
  void aLongDiscoveryIntervalOutlastsTheDefault(boolean inSql) {
    String topic = filled(kafka, 1, 1);
    TestDatabase target = emptyTarget();
    Path job =
        inSql
            ? Sql.file(
                KafkaJobs.table(
                    "s",
                    KafkaJobs.COLUMNS,
                    kafka,
                    topic,
                    "scan.startup.mode",
                    "earliest-offset",
                    "scan.topic-partition-discovery.interval",
                    "1 h"),
                Sql.table("t", "id BIGINT, v STRING", target, "t"),
                "INSERT INTO t SELECT * FROM s")
            : from(kafka, topic)
                .reading("endMode", "unbounded", "discoveryInterval", "1 h")
                .to(target, "t")
                .file();
    try (Running running = new Running(job)) {
      running.untilRows(target, "select id from t", "1");
      Kafka.done(kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all());
      kafka.awaitPartitions(topic, 2);
      kafka.send(topic, 1, null, KafkaJobs.row(2));
      await()
          .during(Duration.ofSeconds(13))
          .atMost(Duration.ofMinutes(1))
          .failFast(() -> target.count("t") > 1)
          .until(() -> true);
      kafka.send(topic, 0, null, KafkaJobs.row(3));
      running.untilRows(target, "select id from t order by id", "1\n3");
    }
  }

  static void deleteBefore(Kafka kafka, String topic, int partition, long offset) {
    Kafka.done(
        kafka
            .admin()
            .deleteRecords(
                Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
            .all());
  }

  @Test
  void ignoreParseErrorsSkipsWithAWarning() {
    String topic = kafka.newTopic(1);
    kafka.send(topic, List.of(KafkaJobs.row(1), "{broken", KafkaJobs.row(2)));
    TestDatabase target = emptyTarget();

    Cli.Result result =
        KafkaJobs.from(kafka, topic)
            .reading("ignoreParseErrors", true)
            .to(target, "t")
            .run()
            .succeeded();

    assertThat(result.all()).contains("Skipped a message", "offset=1");
    assertThat(target.count("t")).isEqualTo(2);
  }

  @Test
  void anEditedListOfTopicsMeetsItsOldOffsets() {
    String first = filled(kafka, 1, 3);
    List<String> both = List.of(first, KafkaJobs.filled(kafka, 1, 2));
    TestDatabase target = emptyTarget();
    KafkaJobs.from(kafka, first).to(target, "t").run().succeeded();

    KafkaJobs.from(kafka, both).to(target, "t").run().refused("--resume");
    KafkaJobs.from(kafka, both).to(target, "t").run("--resume").succeeded();

    assertThat(target.count("t")).isEqualTo(5);
  }
}
