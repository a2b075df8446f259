package io.chunjun.examples.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What the peers that run on Java share. */
final class Peers {
  private Peers() {}

  static Path jars(String peer) {
    Path folder = Cli.CHECKOUT.resolve("chunjun-examples/target/peers").resolve(peer);
    assertThat(folder).as("The jars that bin/bench fetches").isDirectory();
    return folder;
  }

  /** With the same collector as ours, which is the quickest on few cores. */
  static ProcessBuilder java(Stream<String> classPath, String... arguments) {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin/java").toString(),
            "-XX:+UseSerialGC",
            "-Duser.timezone=UTC",
            "-cp",
            classPath.collect(joining(File.pathSeparator)));
    java.command().addAll(List.of(arguments));
    return java.directory(Cli.SCRATCH.toFile());
  }

  /** With the flags that make its driver quick. */
  static String url(TestDatabase database) {
    return database.jdbcUrl()
        + (Sales.isMariaDb(database)
            ? "?rewriteBatchedStatements=true&sslMode=DISABLED"
            : "?reWriteBatchedInserts=true");
  }
}
