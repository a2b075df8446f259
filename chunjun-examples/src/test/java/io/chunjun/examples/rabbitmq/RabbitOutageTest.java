package io.chunjun.examples.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.brokers.Certificates;
import io.chunjun.examples.brokers.Gate;
import io.chunjun.examples.brokers.Jobs;
import io.chunjun.examples.log.Running;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RabbitOutageTest {
  @Test
  void aBlockedConnectionEndsInAClearError() {
    try (RabbitMq rabbit = new RabbitMq("vm_memory_high_watermark.absolute = 1MB")) {
      Object[] options = {"queueName", rabbit.queue(List.of()), "confirmTimeout", 2_000};
      String[] moreThanASocketHolds =
          Collections.nCopies(40, "hex(zeroblob(500000))").toArray(String[]::new);

      Jobs.once(rabbit.writer(Jobs.fromIds(3), options))
          .failed("blocks publishers", "low on memory", "confirmTimeout is 2000 ms");
      Jobs.once(rabbit.writer(Jobs.fromTexts(moreThanASocketHolds), options))
          .failed("blocks publishers", "low on memory", "confirmTimeout is 2000 ms");
    }
  }

  @Test
  void aCommitAfterItsConnectionHasGoneAcknowledgesNothingOnTheNext() {
    try (RabbitMq rabbit = new RabbitMq("")) {
      String queue = rabbit.queue(Jobs.ids(1, 300));
      Gate gate = new Gate();
      gate.shut();
      try (Running running =
          new Running(
              rabbit.reader(queue, "prefetchCount", 20).to(gate.database(), "t").file(),
              "--retry-for",
              300)) {
        await().atMost(Duration.ofMinutes(1)).until(gate::holdsAWriter);
        rabbit.node.close();
        rabbit.node.start();
        gate.open();

        running.untilRows(gate.database(), "select count(distinct id) from t", "300");
      }
      assertThat(rabbit.left(queue)).isZero();

      try (Running running =
          new Running(rabbit.reader(queue, "requestedHeartbeat", 1).file(), "--retry-for", 0)) {
        await().atMost(Duration.ofMinutes(1)).until(() -> rabbit.consumers(queue) == 1);
        rabbit.node.signal("STOP");

        running.result().failed("Cannot read the queue", "heartbeat = 1 s");
      }
    }
  }

  @Test
  void aBrokerThatAsksForACertificateGetsIt() {
    try (RabbitMq rabbit =
        new RabbitMq("ssl_options.verify = verify_peer\nssl_options.fail_if_no_peer_cert = true")) {
      JobBuilder job =
          rabbit.reader(rabbit.queue(Jobs.ids(1, 1)), "bounded", true, "uri", rabbit.tlsUri());

      job.reading("caFile", Certificates.CERTIFICATE.toString()).run().refused("Cannot connect");
      assertThat(job.reading(Certificates.signedOptions()).run().succeeded().out())
          .isEqualTo("1\n");

      String queue = rabbit.queue(List.of());
      JobBuilder writer =
          rabbit.writer(Jobs.fromIds(1), "queueName", queue, "uri", rabbit.tlsUri());
      writer.writing("caFile", Certificates.CERTIFICATE.toString()).run().refused("Cannot connect");
      writer.writing(Certificates.signedOptions()).run().succeeded();
      assertThat(rabbit.texts(queue)).isEqualTo(Jobs.ids(1, 1));
    }
  }
}
