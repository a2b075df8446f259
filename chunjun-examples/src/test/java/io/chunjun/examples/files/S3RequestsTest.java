package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.chunjun.connector.kit.FileServer;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.brokers.Certificates;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The options that shape the requests to a bucket, as a relay before S3Proxy sees those. */
@Tag("slow")
class S3RequestsTest {
  private final FileServer server = FileServer.shared(FileServer.Kind.S3);
  private final ServerFiles files = ServerFiles.of(server);
  private final Wiretap tap = Wiretap.before(server.port(0));
  private final JobBuilder job =
      JobBuilder.fromStream(ServerJobs.flat(files.options(files.root()).json()))
          .readerNamed("s3")
          .reading("endpoint", "http://127.0.0.1:" + tap.port());

  S3RequestsTest() throws IOException {
    for (int i = 1; i <= 5; i++) {
      files.write(files.root() + "/" + i + ".csv", (i + "\n").getBytes(UTF_8));
    }
  }

  @AfterEach
  void closeTheTap() throws IOException {
    tap.close();
  }

  @Test
  void requestsAreSignedForTheRegion() {
    assertAllRows(job.run());
    assertThat(sent("Authorization:")).allMatch(line -> line.contains("/us-east-1/s3/"));

    assertAllRows(job.reading("region", "eu-north-1").run());
    assertThat(sent("Authorization:")).allMatch(line -> line.contains("/eu-north-1/s3/"));
  }

  @Test
  void fetchSizeCutsAListIntoPages() {
    assertAllRows(job.run());
    assertThat(sent("GET ")).noneMatch(line -> line.contains("continuation-token"));

    assertAllRows(job.reading("fetchSize", 2).run());
    assertThat(sent("GET ").stream().filter(line -> line.contains("continuation-token")).distinct())
        .hasSize(2)
        .allMatch(line -> line.matches(".*max-keys=2\\D.*"));
  }

  @Test
  void theBucketStandsInThePathOrBeforeTheHost() throws IOException {
    // With this file, the job asks no name server.
    Path hosts =
        Cli.file(
            ".txt",
            "127.0.0.1 localhost lake.localhost "
                + InetAddress.getLocalHost().getHostName()
                + "\n");
    Map<String, String> environment = Map.of("CHUNJUN_JAVA_OPTS", "-Djdk.net.hosts.file=" + hosts);
    job.reading("endpoint", "http://localhost:" + tap.port(), "pathStyleAccessEnabled", false);

    // This S3Proxy looks for the bucket only in the path.
    Cli.launch(environment, "run", job.file()).refused();
    assertThat(sent("Host:")).containsOnly("Host: lake.localhost:" + tap.port());

    // Beside accessId, the default is the other way round.
    job.reading("accessId", FileServer.USER, "accessKey", FileServer.PASSWORD, "secretKey", "");
    job.reading("pathStyleAccessEnabled", true);
    assertAllRows(Cli.launch(environment, "run", job.file()));
    assertThat(sent("Host:")).containsOnly("Host: localhost:" + tap.port());
  }

  @Test
  void aKeyStoreLetsAJobThroughAGatewayThatAsksForACertificate()
      throws IOException, GeneralSecurityException {
    try (Wiretap gateway = Wiretap.askingForCertificates(server.port(0), Certificates.server())) {
      job.reading("endpoint", "https://localhost:" + gateway.port());

      job.reading("caFile", Certificates.CERTIFICATE.toString()).run().refused();
      assertThat(gateway.takeLines()).isEmpty();
      assertAllRows(job.reading(Certificates.options()).run());
      job.reading("keyStorePassword", ServerJobs.WRONG).run().refused("is not its password");
    }
  }

  /** The job's process is told of a stand-in for the metadata service, and so asks no real one. */
  @Test
  void anInstanceRoleGetsItsKeyFromTheMetadataService() throws IOException {
    HttpServer metadata = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    metadata.createContext("/", S3RequestsTest::answerAsTheMetadataService);
    metadata.start();
    try {
      Map<String, String> environment =
          Map.of(
              "AWS_EC2_METADATA_SERVICE_ENDPOINT",
                  "http://127.0.0.1:" + metadata.getAddress().getPort(),
              "AWS_EC2_METADATA_DISABLED", "false",
              "AWS_ACCESS_KEY_ID", "");
      job.reading("accessKey", "", "secretKey", "");

      Cli.launch(environment, "run", job.file()).refused("is missing", "useInstanceRole");
      assertAllRows(Cli.launch(environment, "run", job.reading("useInstanceRole", true).file()));
      assertThat(sent("X-Amz-Security-Token:")).containsOnly("X-Amz-Security-Token: of-the-role");
    } finally {
      metadata.stop(0);
    }
  }

  private static void answerAsTheMetadataService(HttpExchange exchange) throws IOException {
    String answer =
        switch (exchange.getRequestURI().getPath()) {
          case "/latest/api/token" -> "a-token";
          case "/latest/meta-data/iam/security-credentials/" -> "loader";
          default ->
              """
              {"AccessKeyId": "%s", "SecretAccessKey": "%s", "Token": "of-the-role", "Expiration": "%s"}
              """
                  .formatted(
                      FileServer.USER,
                      FileServer.PASSWORD,
                      Instant.now().plus(Duration.ofHours(6)));
        };
    try (exchange) {
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(answer.getBytes(UTF_8));
    }
  }

  private List<String> sent(String start) {
    List<String> lines = tap.takeLines().stream().filter(line -> line.startsWith(start)).toList();
    assertThat(lines).isNotEmpty();
    return lines;
  }

  private static void assertAllRows(Cli.Result result) {
    assertThat(result.succeeded().out().lines()).containsOnlyOnce("1", "2", "3", "4", "5");
  }
}
