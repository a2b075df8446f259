package io.chunjun.clients.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.clients.cluster.Tally;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.flink.Count;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final AtomicLong nanos = new AtomicLong();
  private final Tally tally = new Tally();

  @Test
  void showsRowsRatePercentAndTimeLeftInAllAndByTable() {
    Progress progress = progress(1_000, 9_000);
    tally.watch(0, Count.READ, () -> 1_000);
    tally.watch(0, Count.WRITTEN, () -> 1_000);
    tally.watch(1, Count.READ, () -> 500);
    tally.watch(1, Count.READ, () -> 1_000);
    nanos.set(Duration.ofSeconds(50).toNanos());
    assertThat(progress.lines())
        .containsExactly("2,500 rows, 50 rows/s, 25%, 2 min 30 s left", "  t1: 1,500 rows, 16%");
  }

  @Test
  void claimsNothingThatItCannotKnow() {
    Progress unknown = progress(-1, 10);
    Progress underestimated = progress(10);
    tally.watch(0, Count.READ, () -> 20);
    nanos.set(Duration.ofSeconds(1).toNanos());
    assertThat(unknown.lines()).containsExactly("20 rows, 20 rows/s", "  t0: 20 rows");
    assertThat(underestimated.lines().get(0)).contains("99%");
  }

  @Test
  void theLagIsTheMeanOfTheReaders() {
    long now = System.currentTimeMillis();
    for (long hours : new long[] {1, 3}) {
      tally.watch(0, Count.CAUGHT_UP, () -> now - Duration.ofHours(hours).toMillis());
      tally.watch(0, Count.FOLLOWERS, () -> 1);
    }
    assertThat(Duration.ofMillis(progress(-1).lagMillis().orElseThrow()).toHours()).isEqualTo(2);
  }

  @Test
  void plainLinesComeEveryFewSeconds() {
    Progress progress = progress(10);
    assertThat(
            IntStream.rangeClosed(1, 11)
                .filter(
                    second -> {
                      nanos.set(Duration.ofSeconds(second).toNanos());
                      return progress.periodicLine().isPresent();
                    }))
        .containsExactly(5, 10);
  }

  @Test
  void aTerminalRedrawsInPlaceAndShowsDataHarmlessly() {
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    PrintStream stream = new PrintStream(screen, true, UTF_8);
    Terminal terminal = Terminal.interactive(stream, stream);
    terminal.show(List.of("one", "two"));
    screen.reset();
    terminal.tell("value \u001b[2J");
    assertThat(screen.toString(UTF_8)).isEqualTo("\u001b[2A\r\u001b[Jvalue \\x1b[2J\n");
  }

  private Progress progress(long... estimates) {
    List<SourceTable> tables =
        IntStream.range(0, estimates.length)
            .mapToObj(i -> new SourceTable("t" + i, List.of(), estimates[i]))
            .toList();
    return new Progress(tables, tally, nanos::get);
  }
}
