package io.chunjun.examples.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.connector.rabbitmq.RabbitConnector;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.RefusedException;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import io.chunjun.examples.brokers.Certificates;
import io.chunjun.examples.brokers.Gate;
import io.chunjun.examples.brokers.Jobs;
import io.chunjun.examples.log.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RabbitReadingTest {
  private final RabbitMq rabbit = RabbitMq.shared();
  private final TestDatabase target = Engine.SQLITE.with("create table t (id integer)");

  @ParameterizedTest
  @ValueSource(strings = {"classic", "quorum"})
  void aBoundedReadDrainsTheQueueInOrderAndTheNextGoesOn(String type) {
    String queue = rabbit.queue(Jobs.ids(1, 1200), "x-queue-type", type);
    JobBuilder job = rabbit.reader(queue, "bounded", true).to(target, "t").channels(2);

    assertThat(job.run().succeeded().all()).contains("can come twice");
    await().until(() -> rabbit.left(queue) == 0);
    rabbit.publish(queue, Jobs.ids(1201, 1203));
    job.run().succeeded();
    job.run().succeeded();

    assertThat(target.sql("select count(*), sum(id = rowid) from t")).isEqualTo("1203|1203");
  }

  @Test
  void whatIsOnlyPrefetchedStays() {
    String queue = rabbit.queue(Jobs.ids(1, 50));

    rabbit.reader(queue, "maxMessageNumber", 7).to(target, "t").run().succeeded();

    assertThat(rabbit.left(queue)).isEqualTo(43);
    assertThat(rabbit.texts(queue)).isEqualTo(Jobs.ids(8, 50));
  }

  @Test
  void aBadMessageStaysUntilItIsKeptAsADirtyRow() {
    String queue = rabbit.queue(List.of("{broken", "{\"id\":9007199254740993}"));
    JobBuilder job = rabbit.reader(queue, "bounded", true).to(target, "t");

    job.run().failed("not valid JSON", queue);
    assertThat(rabbit.left(queue)).isEqualTo(2);
    job.setting("errorLimit", JobBuilder.object("record", 1)).run().succeeded();

    assertThat(target.sql("select * from t")).isEqualTo("9007199254740993");
    assertThat(rabbit.left(queue)).isZero();
  }

  @Test
  void aQueryAcknowledgesAtItsLastCheckpointAndIsNotHeldUpByThePrefetch() {
    String queue = rabbit.queue(Jobs.ids(1, 100));
    target.sql("create table u (id integer, k text, again boolean)");

    Sql.run(
            "SET 'execution.checkpointing.interval' = '1h'",
            "CREATE TABLE m (id INT, k STRING METADATA FROM 'routing-key', redelivered BOOLEAN"
                + " METADATA VIRTUAL) "
                + rabbit.table("queue-name", queue, "bounded", true, "prefetch-count", 30),
            Sql.table("u", "id INT, k STRING, again BOOLEAN", target, "u"),
            "INSERT INTO u SELECT * FROM m")
        .succeeded();

    assertThat(target.sql("select count(*), sum(id = rowid), min(k), max(again) from u"))
        .isEqualTo("100|100|" + queue + "|0");
    assertThat(rabbit.left(queue)).isZero();
  }

  @Test
  @Tag("slow")
  void batchModeAcknowledgesNothing() {
    String queue = rabbit.queue(Jobs.ids(1, 100));

    Cli.Result result =
        Sql.run(
                "CREATE TABLE m (id INT) "
                    + rabbit.table("queue-name", queue, "bounded", true, "prefetch-count", 30),
                Sql.printed("p", "total INT"),
                "INSERT INTO p SELECT SUM(id) FROM m")
            .succeeded();

    assertThat(result.out()).isEqualTo("5050\n");
    assertThat(result.all()).contains("the next run reads them again");
    assertThat(rabbit.left(queue)).isEqualTo(100);
  }

  @Test
  @Tag("slow")
  void aSlowTargetLeavesTheMessagesWithTheBrokerAndABoundedReadEndsIfTheyGo() {
    String queue = rabbit.queue(Jobs.ids(1, 400));
    Gate gate = new Gate();
    gate.shut();
    try (Running running =
        new Running(
            rabbit
                .reader(queue, "bounded", true, "prefetchCount", 10)
                .to(gate.database(), "t")
                .file())) {
      await().atMost(Duration.ofMinutes(1)).until(gate::holdsAWriter);
      int purged = rabbit.with(channel -> channel.queuePurge(queue)).getMessageCount();
      gate.open();

      running.result().succeeded();
      assertThat(purged).isBetween(360, 390);
      assertThat(gate.distinctIds()).isEqualTo(400 - purged);
    }
  }

  @Test
  void theExampleDeclaresAndBindsItsQueueAndFailsWhenThatIsDeleted() {
    String queue = Jobs.newName();
    TestDatabase shop =
        Engine.POSTGRESQL.with("create table orders (id bigint primary key, amount numeric(9,2))");
    try (Running running =
        new Running(
            Cli.CHECKOUT.resolve("chunjun-examples/jobs/orders-from-rabbitmq.json"),
            "-p",
            "broker=" + rabbit.uri(),
            "-p",
            "queue=" + queue,
            "-p",
            "target=" + shop.jdbcUrl(),
            "-p",
            "user=" + TestDatabase.USER,
            "-p",
            "password=" + TestDatabase.PASSWORD)) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() -> rabbit.consumers(queue) == 1);
      rabbit.with(
          channel -> {
            channel.basicPublish(
                "amq.topic", "orders.north", null, "{\"id\":1,\"amount\":19.99}".getBytes(UTF_8));
            return channel;
          });
      running.untilRows(shop, "select * from orders", "1|19.99");
      rabbit.with(channel -> channel.queueDelete(queue));

      running.result().failed("RabbitMQ has cancelled the reading of the queue " + queue);
    }
  }

  @Test
  void theStoreSamplesWithoutConsumingAndManagesQueues() {
    List<String> messages = List.of("{\"id\":1}", "broken", "{\"id\":2,\"name\":\"x\"}");
    String queue = rabbit.queue(messages);
    Store store = Jobs.store(new RabbitConnector(), "uri", rabbit.uri(), "queueName", queue);

    assertThat(store.test()).contains("found the queue " + queue);
    assertThat(store.describe(queue)).map(Column::name).containsExactly("id", "name");
    assertThat(store.count(queue)).isEqualTo(3);
    assertThat(rabbit.texts(queue)).isEqualTo(messages);

    rabbit.publish(queue, messages);
    store.clear(queue);
    assertThat(rabbit.ready(queue)).isZero();
    store.drop(queue);
    assertThatThrownBy(() -> store.count(queue))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("no queue");
    store.create(
        new Table(
            TableName.of(queue),
            "",
            false,
            List.of(),
            null,
            List.of(),
            List.of(),
            List.of(),
            null,
            -1,
            -1));
    assertThat(rabbit.ready(queue)).isZero();
  }

  @Test
  void insertsWithDifferentFiltersShareOneReadAndASecondReadIsRefused() {
    String queue = rabbit.queue(Jobs.ids(1, 100));
    String table = rabbit.table("queue-name", queue, "bounded", true, "prefetch-count", 5);
    String[] job = {
      "CREATE TABLE m (id INT, k STRING METADATA FROM 'routing-key') " + table,
      "CREATE TABLE again (id INT) " + table,
      Sql.table("t", "id INT", target, "t"),
      "INSERT INTO t SELECT id FROM m WHERE id <= 30",
      "INSERT INTO t SELECT id FROM again WHERE id > 30"
    };

    Sql.run(job).refused("reads " + queue + " twice");
    job[4] = "INSERT INTO t SELECT id FROM m WHERE id > 30 AND k <> ''";
    Sql.run(job).succeeded();

    assertThat(target.sql("select count(*), count(distinct id) from t")).isEqualTo("100|100");
  }

  @Test
  void equalBadMessagesCountEachInAQuery() {
    String queue = rabbit.queue(List.of("ERR", "ERR", "ERR"));

    Sql.run(
            "SET 'chunjun.dirty-data.max-rows' = '3'",
            "CREATE TABLE m (id INT) " + rabbit.table("queue-name", queue, "bounded", true),
            Sql.table("t", "id INT", target, "t"),
            "INSERT INTO t SELECT id FROM m")
        .failed("limit of 2");
  }

  @Test
  void anEditedQueryDoesNotDropRowsThatOnlyItsLedgerHas() {
    String queue = rabbit.queue(Jobs.ids(1, 3));
    TestDatabase strict =
        Engine.POSTGRESQL.with(
            "create table t (id int); create function shut() returns trigger language plpgsql as $$"
                + " begin raise 'shut' using errcode = '42501'; end $$; create trigger shut before"
                + " insert on t execute function shut()");
    Function<String, Path> query =
        select ->
            Sql.file(
                "CREATE TABLE m (id INT) " + rabbit.table("queue-name", queue),
                Sql.table("t", "id INT", strict, "t"),
                "INSERT INTO t " + select);
    Path first = query.apply("SELECT id FROM m");
    try (Running running = new Running(first)) {
      running.result().failed("shut");
    }
    strict.sql("drop trigger shut on t");

    try (Running edited = new Running(query.apply("SELECT id + 1 FROM m"))) {
      edited.result().refused("their queue no longer has");
    }

    try (Running running = new Running(first)) {
      running.untilRows(strict, "select count(distinct id) from t", "3");
    }
  }

  @Test
  void anEditedQueryDoesNotDropRowsThatOnlyItsStateHas() {
    String queue = rabbit.queue(Jobs.ids(1, 3));
    Function<Integer, Path> query =
        hours ->
            Sql.file(
                "CREATE TABLE m (id INT, seen AS PROCTIME()) " + rabbit.table("queue-name", queue),
                Sql.table("t", "id INT", target, "t"),
                "INSERT INTO t SELECT SUM(id) FROM m GROUP BY SESSION(seen, INTERVAL '"
                    + hours
                    + "' HOUR)");
    try (Running running = new Running(query.apply(1))) {
      await().atMost(Duration.ofMinutes(1)).until(() -> rabbit.ready(queue) == 0);
    }

    try (Running edited = new Running(query.apply(2))) {
      edited.result().refused("their queue no longer has");
    }
  }

  @Test
  void aStreamAndALookupAreRefused() {
    String queue = rabbit.queue(Jobs.ids(1, 1));
    rabbit
        .reader(rabbit.queue(List.of(), "x-queue-type", "stream"))
        .run()
        .refused("is a RabbitMQ stream");
    rabbit
        .reader(
            Jobs.newName(),
            "declareQueue",
            true,
            "queueArguments",
            Map.of("x-queue-type", "stream"))
        .run()
        .refused("is a RabbitMQ stream");
    Sql.run(
            "CREATE TABLE m (id INT) "
                + rabbit.table("queue-name", queue, "bounded", true, "lookup.cache-type", "all"),
            Sql.table("t", "id INT, seen AS PROCTIME()", target, "t"),
            Sql.printed("p", "id INT"),
            "INSERT INTO p SELECT m.id FROM t JOIN m FOR SYSTEM_TIME AS OF t.seen ON m.id = t.id")
        .refused("cannot be looked up in");

    assertThat(rabbit.take(queue))
        .singleElement()
        .matches(left -> !left.getEnvelope().isRedeliver());
  }

  @Test
  void tlsChecksTheCertificateAndTheHostName() {
    String queue = rabbit.queue(Jobs.ids(1, 1));
    JobBuilder job =
        Jobs.from(
            "rabbitmq",
            "host",
            "localhost",
            "port",
            rabbit.tlsPort,
            "ssl",
            true,
            "virtualHost",
            RabbitMq.VIRTUAL_HOST,
            "username",
            TestDatabase.USER,
            "password",
            TestDatabase.PASSWORD,
            "queueName",
            queue,
            "bounded",
            true);

    job.run().refused("certificate is not trusted");
    job.reading("caFile", Certificates.CERTIFICATE.toString(), "host", "127.0.0.1")
        .run()
        .refused("certificate is not trusted", "127.0.0.1");
    assertThat(job.reading("host", "localhost").run().succeeded().out()).isEqualTo("{\"id\":1}\n");
    String uri = rabbit.tlsUri();
    rabbit.reader(queue, "uri", uri).run().refused("certificate is not trusted");
  }

  @Test
  void mistakesAreRefused() throws IOException {
    rabbit.reader("absent").run().refused("no queue \"absent\"", "declareQueue");
    rabbit
        .reader("q", "exchange", "absent", "declareQueue", true)
        .run()
        .refused("no exchange 'absent'");
    rabbit
        .reader("q", "uri", rabbit.uri().replace("Marker", "Mistake"))
        .run()
        .refused("refuses the login");
    rabbit.reader("q", "uri", rabbit.uri() + "s").run().refused("vhost shops not found");
    rabbit.reader("q", "uri", rabbit.uri() + "?heartbeat=1").run().refused("no query");
    rabbit.reader("q", "username", "other").run().refused("Keep one of the two");
    rabbit.reader("q", "caFile", "ca.pem").run().refused("needs TLS");
    rabbit.reader("q", "routingKey", "k").run().refused("needs an exchange");
    rabbit.reader("q", "prefetchCount", 0).run().refused("1 to 65535");
    rabbit.reader("q", "useCorrelationId", true).run().refused("upsert");
    rabbit
        .reader("q", "uri", "amqp://127.0.0.1:" + Programs.freePort())
        .run()
        .refused("Cannot connect", "refused");
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      JobBuilder connectionTimeoutJob =
          rabbit.reader(
              "q", "uri", "amqp://127.0.0.1:" + silent.getLocalPort(), "connectionTimeout", 200);
      connectionTimeoutJob.run().refused("Cannot connect", "in time", "is 200 ms");
    }
  }
}
