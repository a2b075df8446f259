package io.chunjun.examples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Whole-process times from a CSV file into PostgreSQL, beside psql. It checks every copy but
 * asserts no time. Its name keeps it out of the tests; bin/bench runs it.
 */
class CsvBenchmark {
  private static final int ROUNDS = 3;

  private final TestDatabase target = Postgres.shared().newDatabase();
  private final Path file = Cli.newPath(".csv");

  @Test
  void csvIntoPostgres() throws IOException {
    long rows = Long.getLong("bench.rows", 2_000_000);
    target.sql(Sales.TABLE + Sales.FILL.replace("ROWS", "" + rows));
    target.sql("\\copy sale to '" + file + "' csv header");
    String expected = target.sql(Sales.CHECKSUM);
    Path job =
        JobBuilder.fromStream("path", file.toString(), "skipHeader", true)
            .readerNamed("file")
            .to(target, "sale")
            .file();
    List<double[]> rounds = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      double psql =
          seconds(() -> target.sql("\\copy sale from '" + file + "' csv header"), expected);
      double one = seconds(() -> ours(job, 1), expected);
      double two = seconds(() -> ours(job, 2), expected);
      rounds.add(new double[] {psql, one, one / psql, two, two / psql});
    }
    System.out.printf(
        Locale.ROOT,
        "%,d rows in %,d bytes: psql %.1f s; one channel %.1f s, ratio %.2f; two %.1f s, ratio"
            + " %.2f. Medians of %d rounds.%n",
        rows,
        Files.size(file),
        CopyBenchmark.median(rounds, 0),
        CopyBenchmark.median(rounds, 1),
        CopyBenchmark.median(rounds, 2),
        CopyBenchmark.median(rounds, 3),
        CopyBenchmark.median(rounds, 4),
        ROUNDS);
    Files.delete(file);
  }

  private static void ours(Path job, int parallelism) {
    Cli.launch(Map.of("CHUNJUN_JAVA_OPTS", "-Xmx512m"), "run", job, "--parallelism", parallelism)
        .succeeded();
  }

  private double seconds(Runnable load, String expected) {
    target.sql("truncate sale; checkpoint");
    long start = System.nanoTime();
    load.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    assertThat(target.sql(Sales.CHECKSUM)).isEqualTo(expected);
    return seconds;
  }
}
