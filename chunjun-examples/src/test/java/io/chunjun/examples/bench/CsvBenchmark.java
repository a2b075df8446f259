package io.chunjun.examples.bench;

import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A CSV file into PostgreSQL, beside psql. */
class CsvBenchmark {
  @AutoClose private final Postgres postgres = new Postgres();
  private final TestDatabase target = Sales.create(postgres.newDatabase());
  private final Path file = Cli.newPath(".csv");

  @Test
  void csvIntoPostgres() throws IOException {
    String expected = Sales.expected(target, Race.scaled(7_200_000));
    target.sql("\\copy sale to '" + file + "' csv header");
    Path job =
        JobBuilder.fromStream("path", file.toString(), "skipHeader", true)
            .readerNamed("file")
            .to(target, "sale")
            .file();

    new Race(
            "CSV of " + Race.count(Files.size(file) / 1_000_000) + " MB",
            () -> Sales.clear(target),
            () -> Sales.checksum(target))
        .with(Race.OURS, () -> Race.inSmallHeap("run", job))
        .with(Race.OURS + ", two channels", () -> Race.inSmallHeap("run", job, "--parallelism", 2))
        .with("psql", () -> Pipes.fromCsv(file, target, "sale"))
        .run(expected);
    Files.delete(file);
  }
}
