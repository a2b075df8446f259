package io.chunjun.examples.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Numbers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataSourcesTest {
  private static final String JOB =
      """
      {"steps": [
        {"category": "reader", "parameter": {"datasource": "shop", "table": "t", "column": ["*"]%s}},
        {"category": "writer", "parameter": {"datasource": "mart", "table": "t", "column": ["*"]}}]}
      """;

  @Test
  void secretsComeFromTheEnvironmentOrAFileAndStayOutOfTheState() throws IOException {
    TestDatabase source = Numbers.source(Engine.MARIADB, "primary key", 20);
    TestDatabase target = Numbers.gated(Engine.POSTGRESQL, "", 15);
    Path home = Cli.newPath("");
    Path folder = Files.createDirectories(home.resolve(".config/chunjun"));
    Files.writeString(folder.resolve("mart.secret"), TestDatabase.PASSWORD + "\r\n");
    Files.writeString(
        folder.resolve("datasources.yaml"),
        """
        shop:
          url: %s
          username: etl
          password: {env: SHOP_PASSWORD}
          options: {splitSize: 5}
        mart:
          url: %s
          username: etl
          password: {file: mart.secret}
          options: {splitSize: 1, session: ["set application_name = 'mart'"]}
        unused: {url: 'sqlite:x', password: {env: NOT_SET}}
        """
            .formatted(source.jdbcUrl(), target.jdbcUrl()));
    target.sql("alter table t add check (current_setting('application_name') = 'mart')");
    Path state = Cli.newPath("");
    Map<String, String> without = Map.of("HOME", home.toString());
    Map<String, String> with =
        Map.of(
            "HOME",
            home.toString(),
            "SHOP_PASSWORD",
            TestDatabase.PASSWORD,
            "CHUNJUN_STATE_DIR",
            state.toString());
    Path job = Cli.file(".json", JOB.formatted(""));

    Cli.runWith(without, "check", "--offline", job).succeeded();
    Cli.runWith(without, "run", job)
        .refused(
            "steps[0].parameter.datasource",
            "datasources.yaml:4: shop.password",
            "SHOP_PASSWORD is not set");
    Cli.runWith(with, "run", job).failed();
    assertThat(target.count("t")).as("the splits before the bad row").isEqualTo(10);
    try (Stream<Path> files = Files.walk(state)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(file)
                      .content(StandardCharsets.ISO_8859_1)
                      .doesNotContain(TestDatabase.PASSWORD));
    }
    target.sql("delete from gate");
    Cli.runWith(with, "run", job).succeeded();
    Numbers.assertEachOnce(target, 20);

    Cli.runWith(with, "sync", "shop", "mart", "--tables", "t", "--if-exists", "append").succeeded();
    assertThat(target.count("t")).isEqualTo(40);
    assertThat(Cli.runWith(with, "reset", "shop", "mart").succeeded().out())
        .contains("nothing to forget");
    Cli.runWith(with, "sync", "shpo", "mart").refused("SOURCE", "\"shop\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          shoq: {url: 'sqlite:a'}                          | ``                       | Did you mean "shoq"
          shop: {url: 'sqlite:a', pasword: Tr0ub4dorMarker} | ``                      | .yaml:1: shop.pasword: unknown
          shop: {url: 'sqlite:a', password: '${P}'}        | ``                       | {env: NAME}
          shop: {url: {env: URL}}                          | ``                       | must be written out
          shop: {url: 'nodb:a'}                            | ``                       | shop.url is not a database URL
          shop: {type: nodb}                               | ``                       | shop.type: is no connector
          shop: {url: 'sqlite:a', options: {sesion: x}}    | ``                       | :2: steps[0].parameter.datasource[shop].options.sesion
          shop: {url: 'sqlite:a'}                          | , "jdbcUrl": "jdbc:sqlite:b" | steps[0].parameter.jdbcUrl: contradicts
          shop: {url: 'sqlite:a', username: a}             | , "username": "b"        | steps[0].parameter.username: contradicts
          """)
  void aMistakeIsNamed(String entry, String more, String message) {
    Path sources = Cli.file(".yaml", entry + "\nmart: {url: 'sqlite:b'}");
    Cli.runWith(
            Map.of("CHUNJUN_DATASOURCES", sources.toString()),
            "check",
            "--offline",
            Cli.file(".json", JOB.formatted(more)))
        .refused(message);
  }

  @Test
  void aReaderOfLogsTakesWhatItNeedsOfOne() {
    Path sources = Cli.file(".yaml", "shop: {url: 'mysql://127.0.0.1:1/shop', username: etl}");
    Function<JobBuilder, Cli.Result> check =
        job -> Cli.run("check", "--offline", job.file(), "--datasources", sources);
    JobBuilder cdc =
        JobBuilder.fromStream(
                "datasource", "shop", "databaseList", "shop", "tableList", "shop.t", "column", "*")
            .readerNamed("mysqlcdc");

    check
        .apply(JobBuilder.fromStream("datasource", "shop", "cat", "insert").readerNamed("binlog"))
        .succeeded();
    check.apply(cdc).succeeded();
    check.apply(cdc.reading("port", 2)).refused("port: contradicts");
  }

  @Test
  void anyConnectorCanHaveOne() throws IOException {
    try (Receiver api = new Receiver(200, "[{\"id\": 7}]")) {
      Path sources =
          Cli.file(
              ".json",
              "{api: {type: 'http', url: '"
                  + api.url("/rows")
                  + "', username: 'etl', password: {env: 'P'}}}");
      Path job =
          JobBuilder.fromStream(
                  "datasource", "api", "column", List.of("id"), "decode", "json", "cycles", 1)
              .readerNamed("http")
              .file();

      assertThat(
              Cli.runWith(Map.of("P", "opensesame1"), "run", job, "--datasources", sources)
                  .succeeded()
                  .out())
          .isEqualTo("7\n");
      assertThat(api.requests.get(0).login()).isEqualTo("Basic ZXRsOm9wZW5zZXNhbWUx");
      Cli.runWith(Map.of("HOME", Cli.newPath("").toString()), "run", job).refused("--datasources");
    }
  }
}
