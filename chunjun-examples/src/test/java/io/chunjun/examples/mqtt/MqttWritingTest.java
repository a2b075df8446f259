package io.chunjun.examples.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import io.chunjun.examples.brokers.Certificates;
import io.chunjun.examples.brokers.Jobs;
import io.chunjun.examples.follow.Shop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MqttWritingTest {
  private final Mosquitto broker = Mosquitto.shared();
  private final String topic = Jobs.newName();

  @Test
  void rowsArriveInOrderAtQos2() {
    String session = broker.session(topic + "/#");

    broker.writer(Jobs.fromIds(200), "topic", topic + "/{table}").run().succeeded();

    assertThat(broker.take(session, 200, "%q %t %p"))
        .isEqualTo(Jobs.ids(1, 200).stream().map(id -> "2 " + topic + "/t " + id).toList());
  }

  @Test
  void aQueryChoosesEachTopic() {
    String session = broker.session(topic + "/#");

    Sql.run(
            "CREATE TABLE m (id INT, topic STRING METADATA) "
                + broker.table(
                    "connector",
                    "mqtt-x",
                    "topic",
                    topic,
                    "qos",
                    1,
                    "retain",
                    true,
                    "client.id.writer",
                    topic,
                    "isCleanSession",
                    true),
            "INSERT INTO m VALUES (1, '" + topic + "/a')")
        .succeeded();

    assertThat(broker.take(session, 1, "%q %t %p")).containsExactly("1 " + topic + "/a {\"id\":1}");
    assertThat(broker.logged("Received PUBLISH from " + topic + " (d0, q1, r1")).isOne();
  }

  @Test
  void aLargeMessageIsADirtyRowAndQos0SaysWhatItLoses() {
    Cli.Result result =
        broker
            .writer(
                Jobs.fromTexts("'a'", "'too long'", "'b'"),
                "topic",
                topic,
                "format",
                "text",
                "maxMessageBytes",
                3,
                "qos",
                0,
                "clientId",
                topic)
            .setting("errorLimit", JobBuilder.object("record", 1))
            .run()
            .succeeded();

    assertThat(result.all()).contains("can lack some messages");
    await().until(() -> broker.logged("Received PUBLISH from " + topic + " (d0, q0") == 2);
    broker.writer(Jobs.fromIds(1), "topic", "a/#").run().refused("no + or #");
  }

  @Test
  void aFollowedDatabaseGetsATopicForEachTable() {
    String prefix = Jobs.newName() + "/shop";
    String session = broker.session(prefix + "/orders");
    List<String> taken = new ArrayList<>();
    Shop.assertFollowedInto(
        "mqtt://%s:%s@127.0.0.1:%d/%s"
            .formatted(TestDatabase.USER, TestDatabase.PASSWORD, broker.port, prefix),
        () -> {
          int waiting = broker.published(prefix + "/orders") - taken.size();
          if (waiting > 0) {
            taken.addAll(broker.take(session, waiting, "%p"));
          }
          return taken;
        });
  }

  @Test
  void tlsChecksTheCertificateAndShowsTheClients() {
    String session = broker.session(topic);
    JobBuilder job =
        broker.writer(
            Jobs.fromIds(2), "topic", topic, "broker", "ssl://localhost:" + broker.tlsPort);

    job.run().refused("certificate is not trusted");
    job.writing(Certificates.options()).run().succeeded();

    assertThat(broker.take(session, 2, "%p")).isEqualTo(Jobs.ids(1, 2));
  }
}
