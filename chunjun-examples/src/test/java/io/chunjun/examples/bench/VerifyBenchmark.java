package io.chunjun.examples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/**
 * Whole-process times of verifying equal rows, beside those of copying them, and the bytes that
 * each has the servers send. It asserts no figure.
 */
class VerifyBenchmark {
  private static final int ROUNDS = 3;

  @Test
  void verify() {
    long rows = Long.getLong("bench.rows", 2_000_000);
    try (MariaDb mariaDb = new MariaDb("--innodb-buffer-pool-size=3G")) {
      TestDatabase source = mariaDb.newDatabase();
      TestDatabase target = Postgres.shared().newDatabase();
      CopyBenchmark.fill(source, target, rows);
      List<double[]> rounds = new ArrayList<>();
      for (int round = 0; round < ROUNDS; round++) {
        target.sql("truncate sale; checkpoint");
        double[] copy = measured("sync", source.url(), target.url());
        // The first read of new rows also marks them as committed, whoever makes it.
        target.sql("vacuum analyze sale; checkpoint");
        double[] verify = measured("verify", source.url(), target.url());
        rounds.add(
            new double[] {
              copy[0], verify[0], verify[0] / copy[0], verify[1], 100 * verify[1] / (copy[1] / 2)
            });
      }
      target.sql(
          "update sale set total = total + 1 where id = 1234; delete from sale where id = "
              + rows / 2);
      double[] repair = measured("verify", source.url(), target.url(), "--repair");
      assertThat(target.sql(CopyBenchmark.SUMS)).isEqualTo(source.sql(CopyBenchmark.SUMS));
      System.out.printf(
          Locale.ROOT,
          "%,d rows: copy %.1f s, verify %.1f s, ratio %.2f; %,.0f bytes on the network, %.3f%% of"
              + " the rows'. Medians of %d rounds. Repairing 2 rows: %.1f s, %,.0f bytes.%n",
          rows,
          CopyBenchmark.median(rounds, 0),
          CopyBenchmark.median(rounds, 1),
          CopyBenchmark.median(rounds, 2),
          CopyBenchmark.median(rounds, 3),
          CopyBenchmark.median(rounds, 4),
          ROUNDS,
          repair[0],
          repair[1]);
    }
  }

  /** The seconds, and the bytes on the loopback device. A copy sends each row over it twice. */
  private static double[] measured(Object... command) {
    long bytes = loopbackBytes();
    long start = System.nanoTime();
    Cli.launch(CopyBenchmark.SMALL_HEAP, command).succeeded();
    return new double[] {(System.nanoTime() - start) / 1e9, loopbackBytes() - bytes};
  }

  private static long loopbackBytes() {
    try {
      return Long.parseLong(
          Files.readString(Path.of("/sys/class/net/lo/statistics/tx_bytes")).strip());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
