package io.chunjun.examples.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.chunjun.examples.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Installing connectors from a plugin repository. */
class RepositoryTest {
  private static final String JAR = "chunjun-connector-stream.jar";

  private final Path repository = repositoryWith("stream");
  private final Path installed = folderWith();
  private final Map<String, String> own =
      Map.of(
          "CHUNJUN_CONNECTORS", installed.toString(), "CHUNJUN_REPOSITORY", repository.toString());

  static Path folderWith(String... connectors) {
    try {
      Path folder = Files.createDirectory(Cli.newPath(""));
      for (String connector : connectors) {
        String jar = "chunjun-connector-" + connector + ".jar";
        Files.copy(Cli.CHECKOUT.resolve("target/dist/connectors/" + jar), folder.resolve(jar));
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path repositoryWith(String... connectors) {
    Path folder = folderWith(connectors);
    Cli.run("connectors", "index", folder).succeeded();
    return folder;
  }

  @Test
  void aConnectorIsInstalledFromAFolder() {
    Cli.runWith(own, "connectors", "stream").refused("no connector");
    Cli.runWith(own, "connectors", "install", "streem").refused("streem", "stream");

    Cli.runWith(own, "connectors", "install", "stream").succeeded();

    assertThat(Cli.runWith(own, "connectors", "stream").succeeded().out()).contains("streamreader");
  }

  @Test
  void aConnectorIsInstalledFromAUrl() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/plugins/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            Files.copy(
                repository.resolve(
                    exchange.getRequestURI().getPath().substring("/plugins/".length())),
                exchange.getResponseBody());
          }
        });
    server.start();
    try {
      Cli.runWith(
              own,
              "connectors",
              "install",
              "stream",
              "--repository",
              "http://127.0.0.1:" + server.getAddress().getPort() + "/plugins/")
          .succeeded();
    } finally {
      server.stop(0);
    }

    assertThat(installed.resolve(JAR)).hasSameBinaryContentAs(repository.resolve(JAR));
    Cli.runWith(own, "connectors", "install", "stream", "--repository", "http://plugins.invalid/")
        .refused("https://");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"sha256\":\"|\"sha256\":\"0|checksum",
        "\"file\":\"|\"file\":\"../|NAME.jar",
        "\"version\":\"|\"version\":\"9|is for version",
        "\"format\":1|\"format\":2|newer format",
        "{|<|not an index"
      })
  void whatDoesNotMatchItsIndexIsNotInstalled(String part, String changed, String cause)
      throws IOException {
    Path index = repository.resolve("index.json");
    Files.writeString(index, Files.readString(index).replace(part, changed));

    Cli.runWith(own, "connectors", "install", "stream").refused(cause);

    assertThat(installed).isEmptyDirectory();
  }

  @Test
  void theBuildIndexesItsConnectors() {
    Cli.runWith(
            own,
            "connectors",
            "install",
            "rdbms",
            "--repository",
            Cli.CHECKOUT.resolve("target/dist/connectors"))
        .succeeded();

    assertThat(installed.resolve("chunjun-connector-rdbms.jar")).isRegularFile();
  }
}
