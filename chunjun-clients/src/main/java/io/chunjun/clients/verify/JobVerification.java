package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.chunjun.clients.run.Host;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.clients.run.SplitWork;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.ReadBack;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.transform.Steps;
import io.chunjun.restore.Announcements;
import io.chunjun.restore.Origins;
import io.chunjun.restore.RunBook;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Compares what a job's reader gives, after its transformers, with what its writer's tables have.
 */
public record JobVerification(OpenJob job, Host host) {
  /** Refuses a job that cannot be verified. It reads no rows. */
  public void check() {
    SplitWork work = work();
    SourceSide source = work.source();
    if (source.subscription().isPresent()
        || work.identity().hasOffsets()
        || (source.isEndless() && source.following().isEmpty())) {
      throw new RefusedException(
          "The job reads a log or a queue, which does not say what its target should hold now."
              + " Verify the two databases, or a job that reads the tables.");
    }
    checkTargets(work.sink().readBack());
  }

  public Verdict run(Verifier verifier) {
    Stopwatch watch = Stopwatch.createStarted();
    check();
    // The guard overlooks a cursor's own run, and a job that may not use the ledger.
    if (verifier.request().repairs() && !job.tryLock()) {
      throw new RefusedException(
          "The job is running, and a repair could undo its newer changes. Stop it, or let it"
              + " finish.");
    }
    SplitWork work = work();
    SinkSide sink = work.sink();
    boolean hasCursor = work.keepsPosition();
    SourceSide source =
        hasCursor
            ? work.source()
                .upTo(positions())
                .orElseThrow(
                    () ->
                        new RefusedException(
                            "The job goes on by a position, and its reader cannot read the rows up"
                                + " to that again."))
            : work.source();
    // A row that the job is yet to deliver would then be there twice.
    String obstacle =
        hasCursor && sink.state().filter(TargetState::isIdempotent).isEmpty()
            ? "the job has a cursor and does not upsert, so its next run could write the row again"
            : "";
    if (!sink.after().isEmpty()) {
      verifier.run().note("What the job's postSql does to the rows shows as differences.");
    }
    List<Target> targets =
        IntStream.range(0, work.tables().size())
            .mapToObj(
                table ->
                    new Target(
                        sink.readBack().get(table),
                        work.originOf(table),
                        sink.clearsTargets(),
                        obstacle,
                        Optional.empty()))
            .toList();
    return new Verdict(
        verify(
            verifier,
            source,
            work.steps(),
            work.tables(),
            targets,
            hasCursor ? Announcements.nameOf(work.identity()) : ""),
        verifier.request(),
        watch.elapsed());
  }

  /**
   * Where one source table goes.
   *
   * @param earlier its database before the source's rows were computed, if they are already
   */
  record Target(
      ReadBack back,
      Origins.Origin origin,
      boolean isCleared,
      String obstacle,
      Optional<Occupancy> earlier) {}

  static void checkTargets(List<ReadBack> targets) {
    if (targets.isEmpty()) {
      throw new RefusedException(
          "The job's writer has no table that can be read back by key. For files, verify the source"
              + " against their folder.");
    }
  }

  /** One target for each source table. The databases have their turns one after another. */
  static List<Verdict.OfTable> verify(
      Verifier verifier,
      SourceSide source,
      Steps steps,
      List<SourceTable> arriving,
      List<Target> targets,
      String ownRun) {
    Map<String, Map<TableName, List<Integer>>> byPlace =
        IntStream.range(0, targets.size())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    table -> targets.get(table).back.place(),
                    LinkedHashMap::new,
                    Collectors.groupingBy(
                        table -> targets.get(table).back.written().table().name(),
                        LinkedHashMap::new,
                        Collectors.toList())));
    // In several databases, one name stands for several tables, and each has the record of all.
    Map<TableName, Set<Origins.Origin>> origins =
        targets.stream()
            .collect(
                Collectors.groupingBy(
                    target -> target.back.written().table().name(),
                    Collectors.mapping(Target::origin, Collectors.toSet())));
    List<Verdict.OfTable> verdicts = new ArrayList<>();
    for (Map<TableName, List<Integer>> tables : byPlace.values()) {
      List<Pairing.Pair> pairs = new ArrayList<>();
      for (List<Integer> sources : tables.values()) {
        Target first = targets.get(sources.get(0));
        if (sources.stream()
                .map(table -> targets.get(table).back.written().listed())
                .distinct()
                .count()
            > 1) {
          throw new RefusedException(
              "The job writes different columns of "
                  + first.back.written().table().name()
                  + " in different statements. Verify each by itself.");
        }
        pairs.add(
            new Pairing.Pair(
                sources,
                List.copyOf(requireNonNull(origins.get(first.back.written().table().name()))),
                first.back.written(),
                first.isCleared ? Pairing.Claim.CLEARED : Pairing.Claim.OWN_ROWS,
                first.obstacle));
      }
      Target any = targets.get(pairs.get(0).sources().get(0));
      try (Database database = any.back.database().get()) {
        verdicts.addAll(
            verifier.verify(
                new Pairing(
                    source,
                    steps,
                    arriving,
                    any.back.policy(),
                    database,
                    pairs,
                    ownRun,
                    any.earlier,
                    null)));
      }
    }
    return verdicts;
  }

  /** Reading them needs fewer rights than the job does. */
  private List<Optional<String>> positions() {
    RunBook book = job.book(host);
    List<Optional<String>> states = book.states();
    if (book.isInTarget() || states.stream().anyMatch(Optional::isPresent)) {
      return states;
    }
    try (Database target = work().sink().readBack().get(0).database().get()) {
      return new RunBook(work().identity(), target.ledgerToRead(), host.state()).states();
    }
  }

  private SplitWork work() {
    return (SplitWork) job.work();
  }
}
