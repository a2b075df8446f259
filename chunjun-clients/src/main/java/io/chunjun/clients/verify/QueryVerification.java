package io.chunjun.clients.verify;

import com.google.common.base.Stopwatch;
import io.chunjun.clients.run.Host;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.run.RunOptions;
import io.chunjun.clients.run.Work;
import io.chunjun.clients.terminal.Figures;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.ReadBack;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.transform.Steps;
import io.chunjun.restore.RunStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Runs a job's queries without writing, and compares their results with what its tables have.
 *
 * @param opener plans the job, with each of its sinks replaced by what the given function makes of
 *     it
 */
public record QueryVerification(
    Function<UnaryOperator<SinkSide>, OpenJob> opener, Host host, RunOptions options) {
  /** Refuses a job that cannot be verified. It reads no rows. */
  public void check() {
    open(new QueryResults()).close();
  }

  public Verdict run(Verifier verifier) {
    Stopwatch watch = Stopwatch.createStarted();
    QueryResults results = new QueryResults();
    try (OpenJob job = open(results)) {
      Map<String, Occupancy> earlier =
          verifier.request().repairs() ? occupancies(results) : Map.of();
      Run query = Run.silent(host);
      verifier.run().startChanging();
      try {
        query.retrying(options.forOwnOutput(), Duration.ZERO, job::copy);
      } finally {
        query.end(RunStatus.State.FINISHED);
      }
      long dirty = query.outcome().total().dirty();
      List<Verdict.OfTable> verdicts = new ArrayList<>();
      if (dirty > 0) {
        verdicts.add(
            Verdict.OfTable.uncompared(
                "query", Figures.count(dirty, "dirty row"), "they do not fit their tables"));
      }
      List<JobVerification.Target> targets =
          IntStream.range(0, results.results().size())
              .mapToObj(
                  table ->
                      new JobVerification.Target(
                          results.readBack(table),
                          job.work().originOf(table),
                          results.results().get(table).real().clearsTargets(),
                          dirty > 0 ? "the query has dirty rows, whose keys are not known" : "",
                          Optional.ofNullable(earlier.get(results.readBack(table).place()))))
              .toList();
      verdicts.addAll(
          JobVerification.verify(verifier, results, Steps.NONE, results.tables(), targets, ""));
      return new Verdict(verdicts, verifier.request(), watch.elapsed());
    }
  }

  private static Map<String, Occupancy> occupancies(QueryResults results) {
    Map<String, Occupancy> byPlace = new HashMap<>();
    for (int table = 0; table < results.results().size(); table++) {
      ReadBack back = results.readBack(table);
      if (!byPlace.containsKey(back.place())) {
        try (Database database = back.database().get()) {
          byPlace.put(back.place(), Occupancy.of(database));
        }
      }
    }
    return byPlace;
  }

  private OpenJob open(QueryResults results) {
    if (!options.cluster().isLocal()) {
      throw new RefusedException(
          "A query's result is kept on this machine while it is compared. Verify this job without a"
              + " cluster.");
    }
    OpenJob job = opener.apply(results::inPlaceOf);
    Work work = job.work();
    if (work.isEndless() || !work.isEphemeral() || !work.subscriptions().isEmpty()) {
      job.close();
      throw new RefusedException(
          "Only a query that ends, has no cursor, log or queue, and writes through our own"
              + " connectors can be run again for comparing. Verify the two databases.");
    }
    return job;
  }
}
