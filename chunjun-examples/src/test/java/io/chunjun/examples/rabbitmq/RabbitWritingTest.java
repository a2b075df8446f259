package io.chunjun.examples.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import io.chunjun.examples.brokers.Certificates;
import io.chunjun.examples.brokers.Jobs;
import io.chunjun.examples.follow.Shop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RabbitWritingTest {
  private final RabbitMq rabbit = RabbitMq.shared();

  @Test
  void messagesArePersistentAndInOrder() {
    String queue = rabbit.queue(List.of());

    assertThat(rabbit.writer(Jobs.fromIds(500), "queueName", queue).run().succeeded().all())
        .contains("twice");

    List<GetResponse> messages = rabbit.take(queue);
    assertThat(messages)
        .allMatch(message -> message.getProps().getDeliveryMode() == 2)
        .map(message -> new String(message.getBody(), UTF_8))
        .isEqualTo(Jobs.ids(1, 500));
  }

  @Test
  void aQueryWritesThroughAnExchangeIntoTheQueueThatItDeclares() {
    String queue = Jobs.newName();

    Sql.run(
            "CREATE TABLE m (id INT, k STRING METADATA FROM 'routing-key', m STRING METADATA FROM"
                + " 'message-id', c STRING METADATA FROM 'correlation-id') "
                + rabbit.table(
                    "exchange",
                    "amq.topic",
                    "routing-key",
                    queue + ".*",
                    "queue-name",
                    queue,
                    "declare-queue",
                    true),
            "INSERT INTO m VALUES (1, '" + queue + ".a', 'm1', 'c1')")
        .succeeded();

    assertThat(rabbit.take(queue))
        .map(
            message ->
                String.join(
                    " ",
                    new String(message.getBody(), UTF_8),
                    message.getEnvelope().getRoutingKey(),
                    message.getProps().getMessageId(),
                    message.getProps().getCorrelationId()))
        .containsExactly("{\"id\":1} " + queue + ".a m1 c1");
  }

  @Test
  void eachTableCanHaveItsQueue() {
    String prefix = Jobs.newName();

    rabbit
        .writer(Jobs.fromIds(2), "queueName", prefix + ".{table}", "declareQueue", true)
        .run()
        .succeeded();

    assertThat(rabbit.texts(prefix + ".t")).isEqualTo(Jobs.ids(1, 2));
  }

  @Test
  void anUnroutableMessageFailsTheCommitAndTheNextRunSendsIt() {
    String key = Jobs.newName();
    JobBuilder job = rabbit.writer(Jobs.fromIds(3), "exchange", "amq.direct", "routingKey", key);

    job.run().failed("no queue for the routing key \"" + key + "\"");
    String queue = rabbit.queue(List.of());
    rabbit.with(channel -> channel.queueBind(queue, "amq.direct", key));
    job.run().succeeded();

    assertThat(rabbit.texts(queue)).isEqualTo(Jobs.ids(1, 3));
  }

  @Test
  void aNackFailsTheCommit() {
    rabbit
        .writer(
            Jobs.fromIds(9),
            "queueName",
            Jobs.newName(),
            "declareQueue",
            true,
            "queueArguments",
            JobBuilder.object("x-max-length", 2, "x-overflow", "reject-publish"))
        .run()
        .failed("RabbitMQ has refused a message");
  }

  @Test
  void aLargeMessageIsADirtyRow() {
    String queue = rabbit.queue(List.of());

    rabbit
        .writer(
            Jobs.fromTexts("'a'", "'too long'", "'b'"),
            "queueName",
            queue,
            "format",
            "text",
            "maxMessageBytes",
            3)
        .setting("errorLimit", JobBuilder.object("record", 1))
        .run()
        .succeeded();

    assertThat(rabbit.texts(queue)).containsExactly("a", "b");
  }

  @Test
  void mistakesAreRefused() {
    rabbit.writer(Jobs.fromIds(1)).run().refused("Set one of queueName");
    rabbit.writer(Jobs.fromIds(1), "queueName", "absent").run().refused("no queue \"absent\"");
    rabbit.writer(Jobs.fromIds(1), "exchange", "absent").run().refused("no exchange 'absent'");
    rabbit
        .writer(Jobs.fromIds(1), "exchange", "amq.direct", "declareQueue", true)
        .run()
        .refused("needs queueName");
  }

  @Test
  @Tag("slow")
  void aFollowedDatabaseGetsAQueueForEachTable() {

    String prefix = Jobs.newName();
    List<String> taken = new ArrayList<>();
    Shop.assertFollowedInto(
        "rabbitmq://%s:%s@127.0.0.1:%d/%s"
            .formatted(TestDatabase.USER, TestDatabase.PASSWORD, rabbit.port, prefix),
        () -> {
          taken.addAll(rabbit.texts(prefix + ".orders"));
          return taken;
        },
        "--target-option",
        "virtualHost=" + RabbitMq.VIRTUAL_HOST);
  }

  @Test
  void aRoutingKeyOfEachRowNeedsAnExchange() {
    Sql.run(
            "CREATE TABLE m (id INT, k STRING METADATA FROM 'routing-key') "
                + rabbit.table("queue-name", rabbit.queue(List.of())),
            "INSERT INTO m VALUES (1, 'other')")
        .refused("needs an exchange", "VIRTUAL");
  }

  @Test
  void tlsChecksTheCertificate() {
    String queue = rabbit.queue(List.of());
    JobBuilder job = rabbit.writer(Jobs.fromIds(2), "queueName", queue, "uri", rabbit.tlsUri());

    job.run().refused("certificate is not trusted");
    job.writing("caFile", Certificates.CERTIFICATE.toString()).run().succeeded();

    assertThat(rabbit.texts(queue)).isEqualTo(Jobs.ids(1, 2));
  }
}
