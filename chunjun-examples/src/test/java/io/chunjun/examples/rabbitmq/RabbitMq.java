package io.chunjun.examples.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import io.chunjun.examples.brokers.Certificates;
import io.chunjun.examples.brokers.Daemon;
import io.chunjun.examples.brokers.Jobs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Debian's RabbitMQ on free loopback ports, with a name server of its own. */
final class RabbitMq extends RabbitClient implements AutoCloseable {
  static final String VIRTUAL_HOST = "shop";
  private static final Supplier<RabbitMq> SHARED = Suppliers.memoize(() -> new RabbitMq(""));

  final int port;
  final int tlsPort = Programs.freePort();
  final Daemon node;
  private final Daemon names;

  RabbitMq(String settings) {
    this(settings, Programs.freePort());
  }

  private RabbitMq(String settings, int port) {
    super(
        "amqp://%s:%s@127.0.0.1:%d/%s"
            .formatted(TestDatabase.USER, TestDatabase.PASSWORD, port, VIRTUAL_HOST));
    this.port = port;
    int namesPort = Programs.freePort();
    names =
        new Daemon(
            new ProcessBuilder(
                Programs.find("epmd", "rabbitmq-server").toString(),
                "-address",
                "127.0.0.1",
                "-port",
                "" + namesPort),
            namesPort);
    Path home = Cli.newPath("");
    assertThat(home.toFile().mkdir()).isTrue();
    Path configuration =
        Cli.file(
            ".conf",
            """
            listeners.tcp.1 = 127.0.0.1:%d
            listeners.ssl.1 = 127.0.0.1:%d
            ssl_options.cacertfile = %s
            ssl_options.certfile = %3$s
            ssl_options.keyfile = %s
            default_user = %s
            default_pass = %s
            default_vhost = %s
            disk_free_limit.absolute = 1MB
            %s
            """
                .formatted(
                    port,
                    tlsPort,
                    Certificates.CERTIFICATE,
                    Certificates.KEY,
                    TestDatabase.USER,
                    TestDatabase.PASSWORD,
                    VIRTUAL_HOST,
                    settings));
    ProcessBuilder server =
        new ProcessBuilder("/usr/lib/rabbitmq/bin/rabbitmq-server").directory(home.toFile());
    Map<String, String> variables = server.environment();
    variables.put("HOME", home.toString());
    variables.put("ERL_EPMD_PORT", "" + namesPort);
    // The script then becomes the server, in the place of waiting for it.
    variables.put("RUNNING_UNDER_SYSTEMD", "true");
    variables.put("RABBITMQ_NODENAME", "rabbit@localhost");
    variables.put("RABBITMQ_DIST_PORT", "" + Programs.freePort());
    variables.put("RABBITMQ_CONFIG_FILE", configuration.toString());
    variables.put("RABBITMQ_LOGS", "-");
    Stream.of(
            "MNESIA_BASE",
            "LOG_BASE",
            "ENABLED_PLUGINS_FILE",
            "CONF_ENV_FILE",
            "ADVANCED_CONFIG_FILE")
        .forEach(name -> variables.put("RABBITMQ_" + name, home.resolve(name).toString()));
    variables.put(
        "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS",
        "-kernel inet_dist_use_interface {127,0,0,1} -start_epmd false +S 1 +sbwt none +sbwtdcpu"
            + " none +sbwtdio none");
    node = new Daemon(server, port);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> node.log().contains("Server startup complete"));
  }

  static RabbitMq shared() {
    return SHARED.get();
  }

  JobBuilder reader(String queue, Object... options) {
    return Jobs.from("rabbitmq", "uri", uri(), "queueName", queue, "format", "json")
        .reading(options);
  }

  String tlsUri() {
    return uri().replace("amqp:", "amqps:").replace("127.0.0.1:" + port, "localhost:" + tlsPort);
  }

  JobBuilder writer(JobBuilder job, Object... options) {
    return job.writerNamed("rabbitmq").writing("uri", uri()).writing(options);
  }

  /** Under ChunJun's names. */
  String table(Object... options) {
    return Sql.with(
        Jobs.join(
            new Object[] {
              "connector",
              "rabbitmq-x",
              "host",
              "127.0.0.1",
              "port",
              port,
              "username",
              TestDatabase.USER,
              "password",
              TestDatabase.PASSWORD,
              "virtual-host",
              VIRTUAL_HOST,
              "format",
              "json"
            },
            options));
  }

  @Override
  public void close() {
    node.close();
    names.close();
  }
}
