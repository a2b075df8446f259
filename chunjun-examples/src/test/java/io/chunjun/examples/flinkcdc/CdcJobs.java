package io.chunjun.examples.flinkcdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes SQL jobs on Flink CDC. Options are given as alternating keys and values. */
public final class CdcJobs {
  static final String[] QUICKLY = {"--conf-prop", "{\"execution.checkpointing.interval\": 300}"};
  static final String KEY = ", PRIMARY KEY (id) NOT ENFORCED";

  private CdcJobs() {}

  public static int port(TestDatabase database) {
    return URI.create(database.url()).getPort();
  }

  /** Declares the source's table {@code t} as {@code s}. */
  public static String source(String columns, TestDatabase source, Object... options) {
    Stream<Object> own =
        source.connector().equals("mysql")
            ? Stream.of("connector", "mysql-cdc")
            : Stream.of(
                "connector", "postgres-cdc", "schema-name", "public", "slot.name", slot(source));
    Stream<Object> shared =
        Stream.of(
            "hostname",
            "127.0.0.1",
            "port",
            port(source),
            "username",
            TestDatabase.USER,
            "password",
            TestDatabase.PASSWORD,
            "database-name",
            source.name(),
            "table-name",
            "t");
    return "CREATE TABLE s ("
        + columns
        + ") "
        + Sql.with(Stream.of(own, shared, Stream.of(options)).flatMap(each -> each).toArray());
  }

  static String slot(TestDatabase source) {
    return "cdc_" + source.name();
  }

  /** Copies the table {@code t}, whose key is {@code id}. */
  public static Path copy(
      String columns, TestDatabase source, TestDatabase target, Object... options) {
    return Sql.file(
        source(columns + KEY, source, options),
        Sql.table("o", columns + KEY, target, "t"),
        "INSERT INTO o SELECT * FROM s");
  }

  static JobBuilder json(TestDatabase source) {
    return JobBuilder.fromStream()
        .readerNamed("mysqlcdc")
        .reading(
            "host",
            "127.0.0.1",
            "port",
            port(source),
            "username",
            TestDatabase.USER,
            "password",
            TestDatabase.PASSWORD,
            "databaseList",
            List.of(source.name()),
            "tableList",
            List.of(source.name() + ".t"),
            "column",
            List.of("*"));
  }

  static Background start(Path job, Object... flags) {
    return new Background(
        Stream.of(Stream.of("run", job), Stream.of(QUICKLY), Stream.of(flags))
            .flatMap(each -> each)
            .toArray());
  }

  /** Waits until a query gives the same on both, and shows the difference if it never does. */
  static void converges(Background job, TestDatabase source, TestDatabase target, String query) {
    shows(job, target, query, source.sql(query));
  }

  static void shows(Background job, TestDatabase target, String query, String expected) {
    try {
      job.until(() -> target.sql(query).equals(expected));
    } catch (org.awaitility.core.ConditionTimeoutException e) {
      assertThat(target.sql(query)).isEqualTo(expected);
    }
  }

  static void assertNoPasswordInLogs() throws IOException {
    try (Stream<Path> files = Files.walk(Cli.SCRATCH.resolve("state/logs"))) {
      for (Path log : files.filter(Files::isRegularFile).toList()) {
        assertThat(log).content(UTF_8).doesNotContain(TestDatabase.PASSWORD);
      }
    }
  }
}
