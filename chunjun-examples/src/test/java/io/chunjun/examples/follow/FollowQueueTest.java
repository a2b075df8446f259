package io.chunjun.examples.follow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import io.chunjun.connector.kit.Kafka;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.kafka.KafkaJobs;
import io.chunjun.examples.log.Log;
import io.chunjun.examples.log.Running;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code sync --follow} into Kafka, read back with Kafka's own consumer. */
class FollowQueueTest {
  private final Kafka kafka = Kafka.shared();

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL"})
  @Tag("slow")
  void eachTableHasATopicAndEachKeyOnePartition(Engine engine) {
    String bytes = engine == Engine.MARIADB ? "varbinary(9)" : "bytea";
    TestDatabase source =
        engine.logging(
            "create table orders (id int primary key, b "
                + bytes
                + "); create table other (id int primary key);"
                + " insert into orders values (1, 'a'), (2, 'b'); insert into other values (5)");
    if (engine == Engine.POSTGRESQL) {
      source.sql("alter table orders replica identity full");
    }
    String prefix = kafka.newName();
    String target = "kafka://" + kafka.address() + "/" + prefix;
    String orders = prefix + ".orders";

    try (Background job =
        new Background(
            "sync", source.url(), target, "--follow", "--target-option", "partitions=4")) {
      job.until(
          () -> kafka.values(orders).size() == 2 && kafka.values(prefix + ".other").size() == 1);
      source.sql(
          "update orders set b = 'c' where id = 1; delete from orders where id = 1; update orders"
              + " set id = 9 where id = 2; truncate table other");
      job.until(
          () -> kafka.values(orders).size() == 6 && kafka.values(prefix + ".other").size() == 2);
    }

    Map<String, List<ConsumerRecord<String, String>>> byKey =
        kafka.read(orders).stream().collect(Collectors.groupingBy(ConsumerRecord::key));
    assertThat(byKey.values())
        .allSatisfy(
            messages ->
                assertThat(messages)
                    .extracting(ConsumerRecord::partition)
                    .containsOnly(messages.get(0).partition()));
    assertThat(
            Maps.transformValues(
                byKey,
                messages ->
                    messages.stream()
                        .map(each -> each.value().replaceFirst(".*\"op\":\"(.).*", "$1"))
                        .collect(joining())))
        .isEqualTo(Map.of("{\"id\":1}", "cud", "{\"id\":2}", "cd", "{\"id\":9}", "c"));
    assertThat(byKey.get("{\"id\":1}").get(1).value())
        .startsWith("{\"before\":{\"id\":1,\"b\":\"YQ==\"},\"after\":{\"id\":1,\"b\":\"Yw==\"}");
    assertThat(kafka.values(prefix + ".other")).anyMatch(value -> value.contains("\"op\":\"t\""));
    await()
        .untilAsserted(
            () ->
                assertThat(Cli.run("reset", source.url(), target).succeeded().all())
                    .contains("Forgotten"));
    if (engine == Engine.POSTGRESQL) {
      assertThat(source.count("pg_replication_slots where database = current_database()")).isZero();
    }
  }

  @Test
  void whatAQueueCannotDoIsRefused() {
    String source = Engine.MARIADB.logging("create table t (id int primary key)").url();
    String target = "kafka://" + kafka.address();

    Cli.run("sync", source, target).refused("needs --follow");
    Cli.run("sync", source, target, "--follow", "--reload", "t").refused("takes only --tables");
    Cli.run("sync", source, target, "--follow", "--target-option", "format=csv")
        .refused("such as debezium-json");
    Cli.run("sync", source, target, "--follow", "--tables", "u").refused("no table \"u\"");
    Cli.run("sync", source, target + "/p?acks=1", "--follow").refused("--target-option");
    Cli.run("sync", source, target + "/Pw-7Qx@" + kafka.address(), "--follow")
        .refused("host is unclear");
    Cli.run(
            "sync",
            source,
            "kafka://${at}",
            "--follow",
            "-p",
            "at=me:" + TestDatabase.PASSWORD + "@" + kafka.address())
        .refused("login and its host");
    Cli.run("sync", source, "socket://127.0.0.1:9/p", "--follow").refused("no path");
    Cli.run("sync", source, "amqp://127.0.0.1", "--follow").refused("rabbitmq", "mqtts", "https");
    Cli.run("sync", source, target + "/p", "--follow", "--tables", "a.t,b.t").refused("{schema}");
  }

  @Test
  void plainMessagesDoNotPassOverWhatTheyCannotSay() {
    TestDatabase source = Engine.MARIADB.logging("create table t (id int primary key)");
    String topic = kafka.newTopic(1);
    KafkaJobs.into(Log.BINLOG.job(source, "t").reading("split", true), kafka, topic)
        .run()
        .refused("updated or deleted");

    try (Running running =
        Running.started(KafkaJobs.into(Log.BINLOG.job(source, "t"), kafka, topic).file())) {
      source.sql("truncate t");
      running.result().failed("was truncated");
    }
  }
}
