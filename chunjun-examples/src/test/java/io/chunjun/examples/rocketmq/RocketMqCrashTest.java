package io.chunjun.examples.rocketmq;

import static io.chunjun.examples.JobBuilder.object;
import static io.chunjun.examples.rocketmq.Jobs.bodies;
import static io.chunjun.examples.rocketmq.Jobs.endless;
import static io.chunjun.examples.rocketmq.Jobs.generated;
import static io.chunjun.examples.rocketmq.Jobs.into;
import static io.chunjun.examples.rocketmq.Jobs.queuesByKey;
import static io.chunjun.examples.rocketmq.Jobs.rows;
import static io.chunjun.examples.rocketmq.Jobs.to;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.RocketMq;
import io.chunjun.connector.kit.RocketMq.Place;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs that are killed, and brokers that go away. */
@Tag("slow")
class RocketMqCrashTest {
  private static final int ROWS = 6_000;

  private final RocketMq cluster = RocketMq.shared();

  @Test
  void aKilledReaderGivesEachRowOnceAtAnyParallelism() {
    String topic = cluster.newTopic(2, 2);
    List<Place> queues = cluster.queues(topic);
    IntStream.range(0, 4)
        .forEach(i -> cluster.send(queues.get(i), rows(i * ROWS / 4 + 1, (i + 1) * ROWS / 4)));
    TestDatabase target = Engine.POSTGRESQL.with(Jobs.TABLE);
    Path job =
        into(Jobs.bounded(cluster, topic), target).setting("speed", object("record", 600)).file();
    killTwice(job, () -> target.count("t"));
    Cli.run("run", job, "--parallelism", 4).succeeded();
    assertThat(target.sql("select count(*), count(distinct id) from t"))
        .isEqualTo(ROWS + "|" + ROWS);
  }

  @Test
  void aKilledWriterLosesNoRowAndMovesNoKey() {
    TestDatabase source =
        Numbers.slowed(
            Numbers.source(Engine.POSTGRESQL, "primary key", ROWS), Duration.ofMillis(300));
    String topic = cluster.newTopic(2, 2);
    Path job =
        to(
                JobBuilder.from(source, "t").reading("splitSize", 100, "where", "paced(id)"),
                cluster,
                topic,
                "keyFields",
                "id")
            .file();
    killTwice(job, () -> cluster.read(topic).size());
    Cli.run("run", job, "--parallelism", 4).succeeded();
    assertThat(queuesByKey(cluster.read(topic)))
        .hasSize(ROWS)
        .allSatisfy((key, queues) -> assertThat(queues).hasSize(1));
  }

  @Test
  void aQuerysSavepointWinsOverTheGroupAndTheStartMode() {
    String topic = cluster.newTopic(3);
    Place first = cluster.queues(topic).get(0);
    TestDatabase target = Engine.POSTGRESQL.with(Jobs.TABLE);
    Path job =
        Sql.file(
            "SET 'execution.checkpointing.interval' = '200ms'",
            Jobs.table(
                "q",
                "id BIGINT, v STRING",
                cluster,
                topic,
                "consumer.start-offset-mode",
                "latest",
                "consumer.group",
                topic),
            Sql.table("t", "id BIGINT, v STRING", target, "t"),
            "INSERT INTO t SELECT * FROM q");
    try (Background running = new Background("run", job, "--parallelism", 2)) {
      running.until(
          () -> {
            cluster.send(first, rows(0, 0));
            return target.count("t") > 0 && cluster.offsets(topic, topic).get(0) > 0;
          });
      Cli.run("stop", job).succeeded();
      assertThat(running.result().succeeded().all()).contains("Savepoint: ");
    }
    cluster.setQueues(topic, RocketMq.B, 1);
    List<Place> queues = cluster.queues(topic);
    for (int i = 0; i < queues.size(); i++) {
      cluster.send(queues.get(i), rows(i + 1, i + 1));
      cluster.moveGroup(queues.get(i), topic, i == 0 ? cluster.read(topic).size() : 1);
    }
    try (Background running = new Background("run", job, "--parallelism", 3)) {
      running.until(() -> target.count("t where id > 0") >= 4);
    }
    assertThat(target.sql("select string_agg(id::text, '' order by id) from t where id > 0"))
        .isEqualTo("1234");
  }

  @Test
  void aKeysChangesStayInOrderThroughAKill() {
    TestDatabase source = MariaDb.logging().newDatabase();
    source.sql("create table t (id int primary key, v text)");
    String topic = cluster.newTopic(2, 2);
    Path job =
        Sql.file(
            "SET 'execution.checkpointing.interval' = '200ms'",
            "CREATE TABLE t (id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED) "
                + Sql.with(
                    "connector",
                    "binlog-x",
                    "url",
                    source.jdbcUrl(),
                    "table",
                    "t",
                    "username",
                    TestDatabase.USER,
                    "password",
                    TestDatabase.PASSWORD),
            Jobs.table(
                "q",
                "id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED",
                cluster,
                topic,
                "format",
                "change-json"),
            "INSERT INTO q SELECT * FROM t");
    try (Background running = new Background("run", job)) {
      running.until(() -> running.said().contains("first position in the log"));
      source.sql("insert into t values (1, 'a'), (2, 'a'), (3, 'a'); update t set v = 'b'");
      running.until(() -> cluster.read(topic).size() >= 6);
    }
    source.sql(
        "delete from t where id = 1; update t set id = 9 where id = 2; update t set v = 'last'"
            + " where id = 3");
    try (Background running = new Background("run", job, "--parallelism", 2)) {
      running.until(
          () ->
              bodies(cluster, topic).stream().anyMatch(body -> body.contains("last"))
                  && cluster.read(topic).stream()
                      .anyMatch(message -> message.keys().contains("9")));
      Cli.run("stop", job).succeeded();
      running.result().succeeded();
    }
    List<RocketMq.Stored> messages = cluster.read(topic);
    assertThat(queuesByKey(messages))
        .hasSize(4)
        .allSatisfy((key, queues) -> assertThat(queues).hasSize(1));
    Map<String, String> last =
        messages.stream()
            .collect(
                Collectors.toMap(
                    RocketMq.Stored::keys, RocketMq.Stored::body, (older, newer) -> newer));
    assertThat(last.get("{\"id\":2}")).containsIgnoringCase("delete");
    assertThat(last.get("{\"id\":9}")).containsIgnoringCase("insert");

    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int primary key, v text)");
    into(Jobs.bounded(cluster, topic, "format", "change-json"), target)
        .channels(2)
        .run()
        .succeeded();
    assertThat(target.sql("select * from t order by id")).isEqualTo("3|last\n9|b");
  }

  @Test
  void aBrokerThatIsAwayIsWaitedForAndNeverReplaced() {
    try (RocketMq own = RocketMq.with(RocketMq.A, RocketMq.B)) {
      String topic = own.newTopic(1, 1);
      Path writer = to(generated(20), own, topic, "keyFields", "id").file();
      Cli.run("run", writer).succeeded();
      TestDatabase target = Engine.POSTGRESQL.with(Jobs.TABLE);
      try (Background reading = new Background("run", into(endless(own, topic), target).file())) {
        reading.until(() -> target.count("t") == 20);
        own.stop(RocketMq.B);
        reading.until(() -> reading.said().contains("retiredBrokers"));
        try (Background writing = new Background("run", writer)) {
          writing.until(() -> writing.said().contains("its keys go to no other"));
          own.start(RocketMq.B);
          writing.result().succeeded();
        }
        reading.until(() -> target.count("t") >= 40);
      }
      assertThat(target.count("t")).isEqualTo(40);
      assertThat(queuesByKey(own.read(topic)))
          .hasSize(20)
          .allSatisfy((key, queues) -> assertThat(queues).hasSize(1));

      own.stop(RocketMq.B);
      own.send(new Place(topic, RocketMq.A, 0), rows(21, 21));
      into(endless(own, topic, "retiredBrokers", RocketMq.B, "maxMessageNumber", 1), target)
          .run()
          .succeeded();
      assertThat(target.sql("select count(*), max(id) from t")).isEqualTo("41|21");
    }
  }

  @Test
  void aBrokerThatIsAwayAtTheFirstStartIsNamed() {
    try (RocketMq own = RocketMq.with(RocketMq.A, RocketMq.B)) {
      String ours = own.newTopic(1, 1);
      String theirs = own.newTopic(1, 1);
      to(generated(20), own, ours, "keyFields", "id").run().succeeded();
      own.send(new Place(theirs, RocketMq.A, 0), rows(1, 1));
      own.stop(RocketMq.B);
      TestDatabase target = Engine.POSTGRESQL.with(Jobs.TABLE);

      into(Jobs.bounded(own, ours), target).run().refused("The broker " + RocketMq.B, "Start it");
      into(Jobs.bounded(own, theirs, "topicBrokers", RocketMq.A + ";" + RocketMq.B), target)
          .run()
          .refused("The broker " + RocketMq.B, "Start it");
      assertThat(target.count("t")).isZero();

      assertThat(into(Jobs.bounded(own, theirs), target).run().succeeded().all())
          .contains("is read from " + RocketMq.A + ".", "topicBrokers");
    }
  }

  private static void killTwice(Path job, LongSupplier arrived) {
    for (int parallelism : List.of(2, 1)) {
      long before = arrived.getAsLong();
      try (Background running = new Background("run", job, "--parallelism", parallelism)) {
        running.until(() -> arrived.getAsLong() > before);
      }
    }
    assertThat(arrived.getAsLong()).isLessThan(ROWS);
  }
}
