package io.chunjun.examples.rocketmq;

import static io.chunjun.examples.JobBuilder.object;
import static io.chunjun.examples.rocketmq.Jobs.bounded;
import static io.chunjun.examples.rocketmq.Jobs.endless;
import static io.chunjun.examples.rocketmq.Jobs.ids;
import static io.chunjun.examples.rocketmq.Jobs.into;
import static io.chunjun.examples.rocketmq.Jobs.printed;
import static io.chunjun.examples.rocketmq.Jobs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.RocketMq;
import io.chunjun.connector.kit.RocketMq.Place;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Where a read starts and ends, and what it makes of the messages. */
class RocketMqReadingTest {
  private final RocketMq cluster = RocketMq.shared();

  @Test
  void eachRunGoesOnFromItsOwnOffsetsOnEveryBroker() {
    String topic = cluster.newTopic(2, 1);
    List<Place> queues = cluster.queues(topic);
    cluster.send(queues.get(0), rows(100, 102));
    TestDatabase target = Engine.SQLITE.with(Jobs.TABLE);
    JobBuilder job =
        into(bounded(cluster, topic, "startMode", "latest", "consumerGroup", topic), target);
    job.run().succeeded();
    assertThat(target.count("t")).isZero();

    cluster.setQueues(topic, RocketMq.B, 2);
    queues = cluster.queues(topic);
    for (int i = 0; i < queues.size(); i++) {
      cluster.send(queues.get(i), rows(2 * i + 1, 2 * i + 2));
      cluster.moveGroup(queues.get(i), topic, i == 0 ? 5 : 2);
    }
    job.run("--parallelism", 3).succeeded();
    assertThat(ids(target)).isEqualTo("1 2 3 4 5 6 7 8");

    cluster.send(queues.get(3), rows(9, 11));
    cluster.expire(queues.get(3), 3);
    job.run().failed(topic + "@broker-b/1", "offset 2", "deleted");
    assertThat(target.count("t")).isEqualTo(8);
  }

  @Test
  void aFirstRunStartsAtTheGroupTheEarliestOrAnOffset() {
    String topic = cluster.newTopic(1, 1);
    List<Place> queues = cluster.queues(topic);
    cluster.send(queues.get(0), rows(1, 3));
    cluster.send(queues.get(1), rows(4, 6));
    cluster.moveGroup(queues.get(0), "moved", 2);
    cluster.expire(queues.get(1), 1);

    assertThat(printed(bounded(cluster, topic, "consumerGroup", "moved")))
        .containsExactly(3L, 5L, 6L);
    assertThat(printed(bounded(cluster, topic, "consumerGroup", "moved", "startMode", "earliest")))
        .containsExactly(1L, 2L, 3L, 5L, 6L);
    assertThat(printed(bounded(cluster, topic, "startOffset", 2))).containsExactly(3L, 6L);
    bounded(cluster, topic, "startOffset", 0)
        .run("--fresh")
        .refused("broker-b/0", "from 1 up to 3");
    bounded(cluster, topic, "startOffset", 4).run("--fresh").refused("start offset is 4");
    cluster.moveGroup(queues.get(1), "late", 0);
    bounded(cluster, topic, "consumerGroup", "late")
        .run("--fresh")
        .refused("group late", "from 1 up to 3");
  }

  @Test
  void timesBoundARead() {
    String topic = cluster.newTopic(2);
    Place queue = cluster.queues(topic).get(0);
    for (int id = 1; id <= 4; id++) {
      cluster.send(queue, rows(id, id));
      long sent = System.currentTimeMillis();
      await().pollInterval(Duration.ofMillis(2)).until(() -> System.currentTimeMillis() > sent);
    }
    List<Instant> times = cluster.read(topic).stream().map(RocketMq.Stored::storedAt).toList();

    assertThat(printed(bounded(cluster, topic, "startTimestamp", times.get(1).toEpochMilli())))
        .containsExactly(2L, 3L, 4L);
    assertThat(printed(bounded(cluster, topic, "startTimeMs", times.get(3).toEpochMilli() + 1)))
        .isEmpty();
    assertThat(
            printed(
                endless(
                    cluster,
                    topic,
                    "startTime",
                    local(times.get(1), -5),
                    "endTime",
                    local(times.get(2), -5),
                    "timeZone",
                    "-05:00")))
        .containsExactly(2L, 3L);
    assertThat(printed(endless(cluster, topic, "endTime", local(times.get(0), 8))))
        .containsExactly(1L);
    endless(cluster, topic, "endTime", "2999-01-01 00:00:00")
        .run("--fresh")
        .refused("has not come yet");
    endless(cluster, topic, "startTime", "2999-01-01 00:00:00")
        .run("--fresh")
        .refused("has not come yet");
  }

  @Test
  void offsetsMovePastOtherTagsAndReachTheGroup() {
    String topic = cluster.newTopic(1);
    Place queue = cluster.queues(topic).get(0);
    cluster.send(queue, "Aa", "", List.of(rows(1, 1)));
    // It has the hash code of Aa, which is all that a broker compares.
    cluster.send(queue, "BB", "", List.of(rows(2, 2)));
    cluster.send(queue, "c", "", List.of(rows(3, 3)));
    cluster.send(queue, rows(4, 2_000));
    TestDatabase target = Engine.SQLITE.with(Jobs.TABLE);
    JobBuilder job =
        into(bounded(cluster, topic, "tag", "Aa || c", "consumerGroup", topic), target);
    job.run().succeeded();
    assertThat(ids(target)).isEqualTo("1 3");
    assertThat(cluster.offsets(topic, topic)).containsExactly(2_000L);

    cluster.send(queue, "c", "", List.of(rows(5, 5)));
    cluster.expire(queue, 2_000);
    job.run().succeeded();
    assertThat(ids(target)).isEqualTo("1 3 5");
  }

  @Test
  void oddMessagesAreDirtyRowsWithTheirPlace() {
    String topic = cluster.newTopic(1);
    Place queue = cluster.queues(topic).get(0);
    cluster.send(queue, "{\"id\":9007199254740993}", "{\"id\":");
    cluster.sendCompressed(queue, "DAMAGED", rows(9, 9)[0]);
    List<String> compressions = List.of("ZLIB", "LZ4", "ZSTD");
    for (int i = 0; i < compressions.size(); i++) {
      cluster.sendCompressed(queue, compressions.get(i), rows(i, i)[0]);
    }
    TestDatabase target = Engine.SQLITE.with(Jobs.TABLE);
    JobBuilder job = into(bounded(cluster, topic, "consumerGroup", topic), target);
    job.run().failed("topic='" + topic, "broker='broker-a', queue=0, offset=1");
    assertThat(cluster.offsets(topic, topic).get(0))
        .as("nothing but a commit moves the group")
        .isLessThanOrEqualTo(target.count("t"));

    Path tolerant = job.setting("errorLimit", object("record", 2)).file();
    Cli.run("run", tolerant).succeeded();
    assertThat(ids(target)).isEqualTo("0 1 2 9007199254740993");
    assertThat(Cli.run("dirty", "list", tolerant).succeeded().out())
        .contains("offset=1", "offset=2", "cannot be decompressed");
  }

  @Test
  void aCanalMessageGivesAllItsRows() {
    String topic = cluster.newTopic(1);
    cluster.send(
        cluster.queues(topic).get(0),
        "{\"data\":[" + String.join(",", rows(1, 3)) + "],\"type\":\"INSERT\",\"isDdl\":false}");
    TestDatabase target =
        Engine.SQLITE.with("create table t (id bigint not null primary key, v text)");
    into(bounded(cluster, topic, "format", "canal-json"), target).run().succeeded();
    assertThat(ids(target)).isEqualTo("1 2 3");
  }

  @Test
  void aBoundedReadEndsWithoutUncommittedMessages() {
    String topic = cluster.newTopic(1);
    cluster.sendInTransaction(topic, "COMMIT_MESSAGE", rows(1, 1)[0]);
    cluster.sendInTransaction(topic, "UNKNOW", rows(2, 2)[0]);
    cluster.sendInTransaction(topic, "ROLLBACK_MESSAGE", rows(3, 3)[0]);
    await().until(() -> !cluster.read(topic).isEmpty());
    assertThat(printed(bounded(cluster, topic))).containsExactly(1L);
  }

  @Test
  void theBatchSizeLimitsEachPull() {
    String topic = cluster.newTopic(1);
    cluster.send(cluster.queues(topic).get(0), rows(1, 20));
    long before = cluster.pulls();
    assertThat(printed(bounded(cluster, topic, "batchSize", 2))).hasSize(20);
    assertThat(cluster.pulls() - before).isEqualTo(10);
  }

  @Test
  void aClosedQueueIsLeftOnlyOnceItIsRead() {
    String topic = cluster.newTopic(2);
    List<Place> queues = cluster.queues(topic);
    cluster.send(queues.get(1), rows(1, 1));
    TestDatabase target = Engine.SQLITE.with(Jobs.TABLE);
    JobBuilder job = into(endless(cluster, topic, "maxMessageNumber", 1), target);
    job.run().succeeded();
    cluster.setQueues(topic, RocketMq.A, 1);
    cluster.send(queues.get(0), rows(2, 2));
    job.run().succeeded();
    assertThat(ids(target)).isEqualTo("1 2");

    cluster.setQueues(topic, RocketMq.A, 2);
    cluster.send(queues.get(1), rows(3, 3));
    cluster.setQueues(topic, RocketMq.A, 1);
    job.run().failed("broker-a/1 has unread messages", "readQueueNums");
  }

  @Test
  void aQueryReadsMetadata() {
    String topic = cluster.newTopic(1, 2);
    cluster.send(cluster.queues(topic).get(2), "new", "k1 k2", List.of(rows(7, 8)));
    RocketMq.Stored stored = cluster.read(topic).get(1);
    Cli.Result result =
        Sql.run(
            "SET table.local-time-zone = UTC",
            Jobs.table(
                "t",
                "id BIGINT, topic STRING METADATA VIRTUAL, broker STRING METADATA VIRTUAL, queue"
                    + " INT METADATA VIRTUAL, `offset` BIGINT METADATA VIRTUAL, tag STRING"
                    + " METADATA, `keys` STRING METADATA, m STRING METADATA FROM 'message-id'"
                    + " VIRTUAL, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp' VIRTUAL, born"
                    + " TIMESTAMP_LTZ(3) METADATA FROM 'born-timestamp' VIRTUAL",
                cluster,
                topic,
                "scan.bounded",
                true,
                "consumer.start-offset-mode",
                "earliest",
                "scan.parallelism",
                2),
            Sql.printed(
                "o",
                "id BIGINT, a STRING, b STRING, c INT, d BIGINT, e STRING, f STRING, m STRING, ts"
                    + " STRING, born BOOLEAN"),
            "INSERT INTO o SELECT id, topic, broker, queue, `offset`, tag, `keys`, m,"
                + " DATE_FORMAT(CAST(ts AS TIMESTAMP(3)), 'HH:mm:ss.SSS'), born <= ts FROM t WHERE"
                + " id = 8");
    assertThat(result.succeeded().out().strip())
        .isEqualTo(
            String.join(
                "|",
                "8",
                topic,
                "broker-b",
                "1",
                "1",
                "new",
                "k1 k2",
                stored.id(),
                DateTimeFormatter.ofPattern("HH:mm:ss.SSS")
                    .format(stored.storedAt().atOffset(ZoneOffset.UTC)),
                "true"));
  }

  @Test
  void theExampleJobLoadsPayments() {
    String topic = cluster.newTopic(1);
    for (String tag : List.of("paid", "viewed", "refunded")) {
      cluster.send(
          cluster.queues(topic).get(0),
          tag,
          "",
          List.of("{\"id\":\"" + tag + "\",\"amount\":1.25}"));
    }
    TestDatabase target =
        Engine.POSTGRESQL.with("create table payments (id text, amount numeric(9,2))");
    Cli.run(
            "run",
            Cli.CHECKOUT.resolve("chunjun-examples/jobs/load-rocketmq-topic.json"),
            "-p",
            "nameserver=" + cluster.address(),
            "-p",
            "topic=" + topic,
            "-p",
            "target=" + target.jdbcUrl(),
            "-p",
            "user=" + TestDatabase.USER,
            "-p",
            "password=" + TestDatabase.PASSWORD)
        .succeeded();
    assertThat(target.sql("select * from payments order by id"))
        .isEqualTo("paid|1.25\nrefunded|1.25");
  }

  @Test
  @Tag("slow")
  void aBoundedReadFailsWhileABrokerThatItHasReadFromIsDown() {
    try (RocketMq own = RocketMq.with(RocketMq.A, RocketMq.B)) {
      String topic = own.newTopic(1, 1);
      Place onB = own.queues(topic).get(1);
      TestDatabase target = Engine.SQLITE.with(Jobs.TABLE);
      JobBuilder job = into(bounded(own, topic), target);
      job.run().succeeded();
      own.send(onB, rows(1, 1));
      own.stop(RocketMq.B);
      await().until(() -> own.queues(topic).size() == 1);

      job.run("--retry-for", 0).failed("broker-b has no master");

      own.start(RocketMq.B);
      await().atMost(Duration.ofMinutes(1)).until(() -> own.queues(topic).size() == 2);
      job.run().succeeded();
      assertThat(ids(target)).isEqualTo("1");
    }
  }

  private static String local(Instant time, int hours) {
    return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS")
        .format(time.atOffset(ZoneOffset.ofHours(hours)));
  }
}
