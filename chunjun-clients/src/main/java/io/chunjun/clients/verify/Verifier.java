package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import io.chunjun.clients.cluster.Cluster;
import io.chunjun.clients.cluster.Submission;
import io.chunjun.clients.cluster.Tally;
import io.chunjun.clients.run.Host;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.run.RunOptions;
import io.chunjun.clients.sql.SqlJobs;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.flink.Count;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Compares a pairing's rows in Flink jobs, repairs them if that is asked, and compares them again.
 */
public final class Verifier {
  /** A local cluster has network buffers for so many readers as it is. */
  private static final int FEW_READERS = 4;

  private static final Duration BETWEEN_PLAIN_LINES = Duration.ofSeconds(5);

  private final Run run;
  private final Host host;
  private final Placement placement;
  private final Request request;

  /** Where the jobs run, and with which of Flink's settings. */
  public record Placement(Cluster cluster, Map<String, String> settings, int parallelism) {}

  public Verifier(Run run, Host host, Placement placement, Request request) {
    this.run = run;
    this.host = host;
    this.placement = placement;
    this.request = request;
  }

  /** For the end of a run, on its cluster. */
  public static Verifier afterLoad(Run run, Host host, RunOptions options, boolean keptOtherRows) {
    return new Verifier(
        run,
        host,
        new Placement(options.cluster(), options.properties().flink(), options.parallelism()),
        Request.afterLoad(keptOtherRows));
  }

  Run run() {
    return run;
  }

  Request request() {
    return request;
  }

  List<Verdict.OfTable> verify(Pairing pairing) {
    if (request.repairs() && pairing.target().repairs().isEmpty()) {
      throw new RefusedException(
          "--repair: the target's rows cannot be changed one by one. Write it anew.");
    } else if (pairing.pairs().isEmpty()) {
      return List.of();
    }
    try (Planning planning = new Planning(pairing, request, placement.parallelism(), run::note);
        Readers readers = new Readers(planning.inputs())) {
      List<Method> methods = planning.methods(readers);
      run.startChanging();
      Map<Integer, Suspects> suspects =
          narrow(readers, methods, IntStream.range(0, methods.size()).boxed().toList());
      List<Verdict.OfTable> tables = new ArrayList<>();
      Findings found = compare(planning, readers, methods, suspects, request.repairs());
      Findings left = again(planning, readers, methods, suspects, found);
      for (int i = 0; i < methods.size(); i++) {
        Pairing.Pair pair = pairing.pairs().get(i);
        tables.add(
            new Verdict.OfTable(
                pair.sources().stream()
                    .map(table -> pairing.arriving().get(table).label())
                    .toList(),
                planning.inputs().comparisons().get(i).label(),
                methods.get(i).name(),
                requireNonNull(suspects.get(i)).rows(),
                found.of(i),
                left.of(i),
                ""));
      }
      return tables;
    }
  }

  /**
   * It writes again only while that helps, so a row that the target alters is not written twice.
   */
  private Findings again(
      Planning planning,
      Readers readers,
      List<Method> methods,
      Map<Integer, Suspects> first,
      Findings found) {
    Findings last = found;
    while (last.repaired() > 0) {
      Findings earlier = last;
      Map<Integer, Suspects> suspects =
          new HashMap<>(
              Maps.filterKeys(first, comparison -> earlier.of(comparison).differences() > 0));
      // A repaired row can be in another bucket than its source's.
      suspects.putAll(
          narrow(
              readers,
              methods,
              suspects.keySet().stream()
                  .filter(comparison -> methods.get(comparison) instanceof Method.Buckets)
                  .toList()));
      last = compare(planning, readers, methods, suspects, false);
      if (last.differences() > 0 && last.differences() < earlier.differences()) {
        last = compare(planning, readers, methods, suspects, true);
      }
    }
    return last;
  }

  private Map<Integer, Suspects> narrow(
      Readers readers, List<Method> methods, List<Integer> comparisons) {
    List<Gathering.Part<Narrowing.Partial>> parts =
        comparisons.stream()
            .flatMap(comparison -> methods.get(comparison).narrowing().stream())
            .toList();
    return parts.isEmpty()
        ? Map.of()
        : gather("Summing", readers, new Gathering<>(readers.inputs(), parts, new Narrowing()))
            .suspects();
  }

  private Findings compare(
      Planning planning,
      Readers readers,
      List<Method> methods,
      Map<Integer, Suspects> all,
      boolean repairs) {
    Map<Integer, Suspects> suspects = Maps.filterValues(all, each -> !each.isEmpty());
    List<Gathering.Part<Fetch.Rows>> parts =
        suspects.entrySet().stream()
            .flatMap(each -> methods.get(each.getKey()).fetching(each.getValue(), readers).stream())
            .toList();
    return parts.isEmpty()
        ? new Findings()
        : gather(
            "Comparing",
            readers,
            new Gathering<>(
                readers.inputs(),
                parts,
                new Settling(planning.settling(suspects.keySet(), repairs))));
  }

  private <M extends Serializable, R extends Serializable> R gather(
      String step, Readers readers, Gathering<M, R> job) {
    // No connection of the launcher's idles through the job.
    readers.close();
    Cluster cluster = placement.cluster();
    int parallelism =
        Math.max(
            1,
            Math.min(Math.min(placement.parallelism(), job.parts().size()), cluster.freeSlots()));
    Map<String, String> settings =
        new HashMap<>(
            cluster.isLocal() && parallelism > FEW_READERS
                ? SqlJobs.localDefaults(placement.parallelism())
                : Map.of());
    settings.putAll(placement.settings());
    Tally tally = new Tally();
    Stopwatch sinceLine = Stopwatch.createStarted();
    Map<String, Object> accumulators =
        cluster.runForResult(
            new Submission(
                "verify", "", job.pipeline(parallelism), settings, host.connectors().used(), null),
            tally,
            () -> {
              String line =
                  step
                      + ": "
                      + tally.total(Count.WRITTEN)
                      + " of "
                      + Figures.count(job.parts().size(), "part");
              run.showStep(line);
              if (!host.terminal().isInteractive()
                  && sinceLine.elapsed().compareTo(BETWEEN_PLAIN_LINES) > 0) {
                sinceLine.reset().start();
                host.terminal().tell(line);
              }
              return !host.lifecycle().isStopRequested();
            });
    tally.warnings().forEach(run::note);
    return job.resultIn(accumulators);
  }
}
