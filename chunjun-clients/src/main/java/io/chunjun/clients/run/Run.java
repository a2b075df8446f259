package io.chunjun.clients.run;

import io.chunjun.clients.cluster.LocalCluster;
import io.chunjun.clients.cluster.Tally;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.row.Event;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/** One execution of a job or a sync: its counts and what it has told the user. */
public final class Run {
  private final Terminal terminal;
  private final LocalCluster cluster;
  private final Tally tally = new Tally();
  private final long startNanos = System.nanoTime();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<String> omissions = new LinkedHashSet<>();
  private List<SourceTable> sources = List.of();
  private List<TargetTable> targets = List.of();

  private boolean changing;
  private boolean printsRows;

  /** A copy that is ready to start. */
  public record Copy(
      Run run, String name, Source<Event, ?, ?> rows, SinkSide.Plan plan, int parallelism) {
    /** The same splits, for a sink that was planned again. */
    public Copy into(SinkSide.Plan replanned) {
      return new Copy(run, name, rows, replanned, parallelism);
    }

    /** Returns when every row is committed and accounted for. */
    public void start() {
      run.copy(this);
    }
  }

  public Run(Terminal terminal, LocalCluster cluster) {
    this.cluster = cluster;
    this.terminal = terminal;
  }

  public JobContext context(int channels, @Nullable ZoneId zone) {
    return new JobContext(channels, zone, this::note, omissions::add);
  }

  public void note(String sentence) {
    if (notes.add(sentence)) {
      terminal.tell("note: " + sentence);
    }
  }

  /** Says what is going on while no rows move. */
  public void showStep(String step) {
    if (terminal.isInteractive()) {
      terminal.show(List.of(step));
    }
  }

  /** Starts Flink in the background, while the caller plans. */
  public void warmUp() {
    cluster.warmUp();
  }

  /** Pairs the tables and plans the splits. It changes nothing in the target. */
  public Copy plan(String name, SourceSide source, SinkSide sink, int wanted) {
    SinkSide.Plan plan = sink.plan(source.tables());
    int parallelism = Math.min(wanted, plan.mostWriters());
    Source<Event, ?, ?> rows =
        source.source(parallelism, plan.targets().stream().map(TargetTable::order).toList());
    sources = source.tables();
    targets = plan.targets();
    printsRows = sink.printsRows();
    return new Copy(this, name, rows, plan, parallelism);
  }

  /** From here on the target may change, so a failure is no longer a refusal. */
  public void startChanging() {
    changing = true;
  }

  public boolean isChanging() {
    return changing;
  }

  /** Whether standard output carries rows, so that nothing else may go there. */
  public boolean printsRows() {
    return printsRows;
  }

  public Outcome outcome() {
    List<Outcome.OfTable> tables =
        IntStream.range(0, sources.size())
            .mapToObj(
                i ->
                    new Outcome.OfTable(
                        sources.get(i).label(),
                        targets.get(i).label(),
                        Outcome.Counts.of(count -> tally.of(i, count))))
            .toList();
    Duration time = Duration.ofNanos(System.nanoTime() - startNanos);
    return new Outcome(
        Outcome.Counts.of(tally::total), time, tables, List.copyOf(notes), List.copyOf(omissions));
  }

  private void copy(Copy copy) {
    Progress progress = new Progress(sources, tally);
    Runnable tick =
        terminal.isInteractive() && !printsRows
            ? () -> terminal.show(progress.lines())
            : () -> progress.periodicLine().ifPresent(terminal::tell);
    cluster.run(
        Secrets.mask(copy.name), copy.rows, copy.plan.sink(), copy.parallelism, tally, tick);
    for (Outcome.OfTable table : outcome().tables()) {
      Outcome.Counts counts = table.counts();
      if (counts.read() != counts.written() + counts.filtered() + counts.dirty()) {
        throw new JobFailedException(
            "Rows of "
                + table.source()
                + " are unaccounted for: "
                + counts
                + ". Do not trust the copy.");
      }
    }
  }
}
