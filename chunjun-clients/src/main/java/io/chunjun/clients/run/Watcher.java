package io.chunjun.clients.run;

import com.google.common.collect.Sets;
import io.chunjun.clients.cluster.Submission;
import io.chunjun.clients.cluster.Tally;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.flink.Count;
import io.chunjun.restore.Intent;
import io.chunjun.restore.JobIdentity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Runs the Flink jobs of a command that follows a log, one after another, and reports on them. */
public final class Watcher {
  private static final long NANOS_BETWEEN_REPORTS = TimeUnit.SECONDS.toNanos(2);

  private final Run run;
  private final Host host;
  private final RunOptions options;
  private final Copier copier;

  /** What this process has committed, by source and target. */
  private final Map<List<String>, Journal.Totals> totals = new LinkedHashMap<>();

  private final Set<Path> shownFiles = new HashSet<>();
  private String key = "";
  private String position = "";
  private long reportedAtNanos = System.nanoTime();
  private boolean begun;

  Watcher(Run run, Host host, RunOptions options, Copier copier) {
    this.run = run;
    this.host = host;
    this.options = options;
    this.copier = copier;
  }

  /** Takes the job's local lock. */
  public void claim(JobIdentity job) {
    if (options.savepoint() != null) {
      throw new RefusedException(
          "A job that follows a log has its position in the target. Run it without a savepoint.");
    }
    key = job.key();
    copier.claimEndless(job);
  }

  public void endLeftovers() {
    options.cluster().endLeftovers(key);
  }

  public Intent intent() {
    return copier.intent();
  }

  /** Whether what the command asks for only once is still to be done. */
  public boolean isFirst() {
    return !begun && options.intent() != Intent.FINISH;
  }

  public void startChanging() {
    begun = true;
    run.startChanging();
    copier.beginEndless();
  }

  public void checkStop() {
    host.lifecycle().pause(Duration.ZERO);
  }

  public int parallelism() {
    return options.parallelism();
  }

  /** How many of so many tasks can run at a time. */
  public int fitted(int most) {
    return options.fitted(Math.min(most, options.parallelism()), run::note);
  }

  public RateLimit rate() {
    return options.rate();
  }

  public Path fileOf(String name) {
    return host.state().resolve(name);
  }

  /** Says what has just happened. */
  public void tell(String sentence) {
    host.terminal().tell(sentence);
  }

  public void warn(String sentence) {
    tell("warning: " + sentence);
  }

  /** Says it once. */
  public void note(String sentence) {
    run.note(sentence);
  }

  /** Names a file, once. */
  public void point(String text, Path file) {
    if (shownFiles.add(file)) {
      host.terminal().tell("note: " + text, file);
    }
  }

  public void showStep(String step) {
    run.showStep(step);
  }

  public void isAt(String shown) {
    position = shown;
  }

  /** Returns when the job has finished. There is one target for each table. */
  public void run(Submission.Pipeline pipeline, List<SourceTable> tables, List<String> targets) {
    List<SourceTable> counted = new ArrayList<>(tables);
    List<List<String>> pairs = new ArrayList<>();
    IntStream.range(0, tables.size())
        .forEach(i -> pairs.add(List.of(tables.get(i).label(), targets.get(i))));
    for (List<String> earlier : Sets.difference(totals.keySet(), Set.copyOf(pairs))) {
      pairs.add(earlier);
      counted.add(new SourceTable(earlier.get(0), List.of(), 0));
    }
    Tally tally =
        run.count(
            counted,
            pairs.stream().map(pair -> pair.get(1)).toList(),
            pairs.stream().map(pair -> totals.getOrDefault(pair, Journal.Totals.ZERO)).toList());
    Progress progress = new Progress(counted, tally);
    checkStop();
    try {
      options
          .cluster()
          .run(
              new Submission(
                  options.name(),
                  key,
                  pipeline,
                  options.properties().flink(),
                  host.connectors().used(),
                  null),
              tally,
              () -> tick(progress, tally));
    } finally {
      for (int i = 0; i < pairs.size(); i++) {
        totals.put(
            pairs.get(i),
            new Journal.Totals(
                tally.of(i, Count.WRITTEN),
                tally.of(i, Count.FILTERED),
                0,
                tally.of(i, Count.BYTES)));
      }
      report(tally);
    }
  }

  private boolean tick(Progress progress, Tally tally) {
    run.show(progress, true);
    if (System.nanoTime() - reportedAtNanos > NANOS_BETWEEN_REPORTS) {
      report(tally);
    }
    return !host.lifecycle().isStopRequested();
  }

  private void report(Tally tally) {
    reportedAtNanos = System.nanoTime();
    position = tally.positions().isEmpty() ? position : tally.positions();
    copier.report(position);
  }
}
