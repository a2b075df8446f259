package io.chunjun.examples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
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

  @Test
  void verify() {
    long rows = Race.scaled(10_000_000);
    try (Servers servers = new Servers()) {
      TestDatabase source = Sales.fill(Sales.create(servers.mariaDb.newDatabase()), rows);
      TestDatabase target = Sales.create(servers.postgres.newDatabase());
      String expected = Sales.expected(target, rows);
      List<double[]> rounds = new ArrayList<>();
      for (int round = 0; round < Race.ROUNDS; round++) {
        Sales.clear(target);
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
      assertThat(Sales.checksum(target)).isEqualTo(expected);
      System.out.printf(
          Locale.ROOT,
          "%,d rows: copy %.1f s, verify %.1f s, ratio %.2f; %,.0f bytes on the network, %.3f%% of"
              + " the rows'. Medians of %d rounds. Repairing 2 rows: %.1f s, %,.0f bytes.%n",
          rows,
          Race.median(rounds, round -> round[0]),
          Race.median(rounds, round -> round[1]),
          Race.median(rounds, round -> round[2]),
          Race.median(rounds, round -> round[3]),
          Race.median(rounds, round -> round[4]),
          Race.ROUNDS,
          repair[0],
          repair[1]);
    }
  }

  /** The seconds, and the bytes on the loopback device. A copy sends each row over it twice. */
  private static double[] measured(Object... command) {
    long bytes = loopbackBytes();
    return new double[] {Usage.of(Race.inSmallHeap(command)).seconds(), loopbackBytes() - bytes};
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
