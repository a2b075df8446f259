package io.chunjun.clients.run;

import static java.util.stream.Collectors.joining;

import io.chunjun.clients.cluster.Tally;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.flink.Count;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Describes a running copy: rows, rate, percentage and time left, in all and by table. */
final class Progress {
  private static final Duration BETWEEN_PLAIN_LINES = Duration.ofSeconds(5);
  private static final int MOST_TABLES_SHOWN = 6;

  private final List<SourceTable> tables;
  private final Tally tally;
  private final LongSupplier nanoClock;
  private final long startNanos;
  private final long readBefore;
  private Duration lastPlainLine = Duration.ZERO;

  Progress(List<SourceTable> tables, Tally tally) {
    this(tables, tally, System::nanoTime);
  }

  Progress(List<SourceTable> tables, Tally tally, LongSupplier nanoClock) {
    this.tables = tables;
    this.tally = tally;
    this.nanoClock = nanoClock;
    this.readBefore = tally.total(Count.READ);
    this.startNanos = nanoClock.getAsLong();
  }

  /** Lines are redrawn in place only on a real terminal that has no other use. */
  void showOn(Terminal terminal, boolean mayRedraw) {
    if (terminal.isInteractive() && mayRedraw) {
      terminal.show(lines());
    } else {
      periodicLine().ifPresent(terminal::tell);
    }
  }

  /** The total, then each table that is being copied. */
  List<String> lines() {
    return Stream.concat(Stream.of(total()), activeTables().map(line -> "  " + line)).toList();
  }

  /** The same on one line, every few seconds. */
  Optional<String> periodicLine() {
    if (elapsed().minus(lastPlainLine).compareTo(BETWEEN_PLAIN_LINES) < 0) {
      return Optional.empty();
    }
    lastPlainLine = elapsed();
    return Optional.of(Stream.concat(Stream.of(total()), activeTables()).collect(joining("; ")));
  }

  /** The mean of a source's readers. Nothing unless the job follows its source. */
  OptionalLong lagMillis() {
    return IntStream.range(0, Math.max(1, tables.size()))
        .mapToLong(this::caughtUpMillis)
        .filter(caughtUp -> caughtUp > 0)
        .map(caughtUp -> Math.max(0, System.currentTimeMillis() - caughtUp))
        .max();
  }

  /**
   * A reader is counted after its time, and read before it, so a new one never looks years late.
   */
  private long caughtUpMillis(int table) {
    long readers = Math.max(1, tally.of(table, Count.FOLLOWERS));
    return tally.of(table, Count.CAUGHT_UP) / readers;
  }

  private String total() {
    long read = tally.total(Count.READ);
    Duration time = elapsed();
    String line = Figures.count(read, "row") + ", " + Figures.rate(read - readBefore, time);
    OptionalLong lag = lagMillis();
    if (lag.isPresent()) {
      return String.format(Locale.ROOT, "%s, lag %.1f s", line, lag.getAsLong() / 1000.0);
    }
    if (read == readBefore || tables.stream().anyMatch(table -> table.estimatedRows() < 0)) {
      return line;
    }
    long expected = IntStream.range(0, tables.size()).mapToLong(this::expected).sum();
    long millisLeft =
        (long) ((double) time.toMillis() * Math.max(0, expected - read) / (read - readBefore));
    return line
        + ", "
        + percent(read, expected)
        + ", "
        + Figures.duration(Duration.ofMillis(millisLeft))
        + " left";
  }

  private Stream<String> activeTables() {
    return IntStream.range(0, tables.size())
        .filter(
            i ->
                tally.of(i, Count.READ)
                    > tally.of(i, Count.WRITTEN)
                        + tally.of(i, Count.FILTERED)
                        + tally.of(i, Count.DIRTY))
        .limit(MOST_TABLES_SHOWN)
        .mapToObj(
            i -> {
              long read = tally.of(i, Count.READ);
              String share =
                  tables.get(i).estimatedRows() < 0 ? "" : ", " + percent(read, expected(i));
              return tables.get(i).label() + ": " + Figures.count(read, "row") + share;
            });
  }

  private long expected(int table) {
    return Math.max(tables.get(table).estimatedRows(), tally.of(table, Count.READ));
  }

  /** Estimates can be low, so a running copy never claims to be complete. */
  private static String percent(long part, long whole) {
    return Math.min(99, 100 * part / Math.max(1, whole)) + "%";
  }

  private Duration elapsed() {
    return Duration.ofNanos(nanoClock.getAsLong() - startNanos);
  }
}
