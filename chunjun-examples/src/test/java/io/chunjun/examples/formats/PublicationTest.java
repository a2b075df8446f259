package io.chunjun.examples.formats;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.core.json.Json;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The receivers are stand-ins for a push gateway and for Addax's statistics server. */
class PublicationTest {
  private final TestDatabase source = Numbers.source(Engine.SQLITE, "primary key", 7);
  private final TestDatabase target = Numbers.gated(Engine.SQLITE, "", 99);
  private final JobBuilder job = JobBuilder.from(source, "t").to(target, "t");

  @Test
  void statisticsArePostedWithoutSecrets() throws IOException {
    try (Receiver server = new Receiver(200, "ok")) {
      job.reading("where", "v <> '${token}'");
      Cli.run("run", reportingTo(server), "--name", "nightly", "-p", "token=a\"b-42").succeeded();
      target.sql("insert into gate values (3)");
      Cli.runWith(
              Map.of("CHUNJUN_STATISTICS_URL", server.url("/all")),
              "run",
              job.file(),
              "-p",
              "token=a\"b-42")
          .failed();

      Json sent = Json.parse(server.requests.get(0).body());
      assertThat(
              Stream.of("jobName", "status", "totalReadRecords", "totalErrorRecords")
                  .map(sent::text))
          .containsExactly("nightly", "succeeded", "7", "0");
      assertThat(sent.number("endTimeStamp"))
          .isBetween(sent.number("startTimeStamp"), Instant.now().getEpochSecond());
      assertThat(sent.object("jobContent").toString())
          .contains("sqlitereader", "v <> '***'")
          .doesNotContain(TestDatabase.PASSWORD);
      assertThat(server.requests.get(1).path()).isEqualTo("/all");
      assertThat(Json.parse(server.requests.get(1).body()).text("status")).isEqualTo("failed");
    }
  }

  @ParameterizedTest
  @CsvSource({"500, status 500", "0, no answer within 1 s"})
  void aReceiverCannotFailTheJob(int status, String warning) throws IOException {
    try (Receiver server = new Receiver(status, "")) {
      assertThat(Cli.run("run", reportingTo(server)).succeeded().all())
          .contains("warning: The statistics were not delivered", warning);
      Numbers.assertEachOnce(target, 7);
    }
  }

  @Test
  void aGatewayGetsCountsAndPositions() throws IOException {
    try (Receiver gateway = new Receiver(202, "")) {
      job.reading("increColumn", "id", "startLocation", "2")
          .setting("metricPluginConf", object("pluginName", "promethus"));
      String flink =
          "{'metrics.reporter.promgateway.host': '127.0.0.1', 'metrics.reporter.promgateway.port': "
              + gateway.port()
              + ", 'metrics.reporter.promgateway.jobName': 'a b'}";
      job.run("-confProp", flink).succeeded();
      source.sql(Numbers.insert(8, 9));
      job.setting(
              "metricPluginConf",
              object("pluginProp", object("hostUrl", gateway.url("/"), "jobName", "own")))
          .run()
          .succeeded();

      assertThat(gateway.requests)
          .extracting(Receiver.Request::path)
          .containsExactly("/metrics/job/a%20b", "/metrics/job/own");
      assertThat(gateway.requests.get(0).body())
          .contains(
              "_chunjun_numWrite 5\n",
              "_startLocation{location=\"2\"} 2\n",
              "_endLocation{location=\"7\"} 7\n");
      assertThat(gateway.requests.get(1).body())
          .contains("_startLocation{location=\"7\"} 7\n", "_endLocation{location=\"9\"} 9\n");
    }
  }

  @Test
  @Tag("slow")
  void aTableGetsThemAndNoPositionOfAFailedRun() {
    TestDatabase metrics =
        Engine.MARIADB.with(
            "create table own (id int auto_increment primary key, metric_name varchar(99),"
                + " metric_value varchar(99))");
    Function<String, JobBuilder> into =
        table ->
            job.reading("increColumn", "id")
                .setting(
                    "metricPluginConfig",
                    object(
                        "pluginName",
                        "mysql",
                        "pluginProp",
                        object(
                            "jdbcUrl",
                            metrics.jdbcUrl().replace(metrics.name(), "other"),
                            "database",
                            metrics.name(),
                            "table",
                            table,
                            "username",
                            TestDatabase.USER,
                            "password",
                            TestDatabase.PASSWORD,
                            "properties",
                            object("connectTimeout", 9000))));

    into.apply("made").run("--name", "nightly").succeeded();
    source.sql(Numbers.insert(98, 99));
    into.apply("own").run().failed();

    assertThat(
            metrics.sql(
                "select job_name, metric_value from made where metric_name in ('endLocation',"
                    + " 'numWrite')"))
        .isEqualTo("nightly|7\nnightly|7");
    assertThat(metrics.sql("select metric_name from own"))
        .contains("numWrite")
        .doesNotContain("Location");
    job.setting("metricPluginConfig", object("pluginName", "mysql")).run().refused("jdbcUrl");
  }

  private Path reportingTo(Receiver server) throws IOException {
    return Cli.file(
        ".json",
        "{core: {server: {address: '"
            + server.url("/report")
            + "', timeout: 1}},"
            + Files.readString(job.file()).substring(1));
  }
}
