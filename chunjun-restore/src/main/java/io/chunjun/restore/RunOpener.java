package io.chunjun.restore;

import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.RefusedException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Begins a run of a job, or takes up its unfinished one. Every refusal comes before any change. */
public final class RunOpener {
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(3);
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);

  /** What the opener needs from the launcher. */
  public interface Launcher {
    void note(String sentence);

    /** Cuts the tables for a new run. It may still refuse. */
    List<SplitPlan> planNewRun();

    /** Ends whatever a dead launcher has left running of the job with this key. */
    void endLeftovers(String key);

    /** Called if the target cannot keep the ledger, with the reason. It may refuse. */
    void checkWithoutLedger(String why);

    /** Null for a job whose place is in the ledger. */
    @Nullable Checkpointed checkpointed();

    /** Called before a new run is stored, for what must be in the ledger by then. */
    void beforeStoring();

    /**
     * Called last before a new run is stored, with its first table's position. It gives the final
     * plans.
     */
    default List<SplitPlan> subscribe(List<SplitPlan> plans, Optional<String> position) {
      return plans;
    }

    /** What a run that is to go on must have in common with this one, besides its columns. */
    default String way() {
      return "";
    }

    /** Null unless the job uses built-in dates. */
    @Nullable RunDates dates();

    /** Called once, when nothing can be refused any more. */
    void startChanging();
  }

  private final RunBook book;
  private final JobIdentity job;
  private final SinkSide sink;
  private final Path state;
  private final Launcher launcher;
  private final List<String> sourceLabels;
  private final List<RunRecord.OfTable> wanted = new ArrayList<>();

  public RunOpener(
      JobIdentity job,
      List<SourceTable> sources,
      List<TargetTable> targets,
      SinkSide sink,
      Path state,
      Launcher launcher) {
    this.job = job;
    this.sink = sink;
    this.state = state;
    this.launcher = launcher;
    this.sourceLabels = sources.stream().map(SourceTable::label).toList();
    lock(() -> sink.state().map(held -> held.tryLock(job.lockName())).orElse(true));
    sink.state().ifPresent(held -> held.takeOver(job.lockName()));
    this.book = new RunBook(job, sink.state().flatMap(TargetState::ledger), state);
    for (int i = 0; i < sources.size(); i++) {
      String shape =
          sources.get(i).label()
              + names(sources.get(i).columns())
              + names(targets.get(i).columns())
              + launcher.way();
      wanted.add(new RunRecord.OfTable(shape, targets.get(i).label(), SplitPlan.WHOLE, 0));
    }
  }

  public RunBook book() {
    return book;
  }

  /**
   * Opens the run.
   *
   * @param ownRun the run that this process was working on, if it is trying again
   * @param isWanted whether a run is the one that the user's savepoint belongs to
   */
  public ActiveRun open(Intent intent, @Nullable String ownRun, Predicate<String> isWanted) {
    launcher.endLeftovers(job.key());
    book.runKeys().stream()
        .filter(key -> !key.equals(job.key()) && !isLive(key))
        .forEach(launcher::endLeftovers);
    Set<String> labels = wanted.stream().map(RunRecord.OfTable::target).collect(Collectors.toSet());
    List<RunBook.Found> earlier =
        book.unfinished(labels::contains).stream()
            .filter(run -> run.key().equals(job.key()) || !isLive(run.key()))
            .toList();
    Optional<RunBook.Found> last =
        earlier.stream()
            .filter(run -> run.key().equals(job.key()))
            .findFirst()
            .or(() -> earlier.stream().filter(run -> !job.follows()).findFirst());
    if (ownRun != null
        && !job.follows()
        && earlier.stream().noneMatch(run -> run.record().id().equals(ownRun))
        && !sink.clearsTargets()
        && !sink.state().map(TargetState::isIdempotent).orElse(true)) {
      throw new RefusedException(
          "Another process has finished or forgotten this run. Check the target before you run the"
              + " job again.");
    }
    Positions positions = Positions.find(book, sink, intent, ownRun != null);
    if (!isWanted.test(last.map(run -> run.record().id()).orElse(""))) {
      throw new RefusedException(
          "The savepoint is not one of this job's unfinished run. Run without it, and the job finds"
              + " its own place.");
    }
    if (intent == Intent.RESUME
        && ownRun == null
        && last.isEmpty()
        && positions.byTable().isEmpty()
        && launcher.checkpointed() == null) {
      throw new RefusedException(
          "--resume: this job has no unfinished run and no position. Run it without.");
    }
    Optional<Recovery.Resumption> resumption =
        last.filter(run -> intent != Intent.FRESH)
            .flatMap(
                run ->
                    new Recovery(book, sink, wanted, launcher.checkpointed(), launcher::note)
                        .decide(run, intent, run.record().id().equals(ownRun), launcher.dates()));
    return resumption.isPresent()
        ? resume(resumption.get(), positions, ownRun == null)
        : begin(last, intent, positions, ownRun != null);
  }

  private ActiveRun begin(
      Optional<RunBook.Found> abandoned, Intent intent, Positions positions, boolean isOwn) {
    List<String> passed =
        isOwn
            ? List.of()
            : new OtherRoutes(book, sink, sourceLabels, wanted).check(intent, this::isLive);
    List<SplitPlan> planned = launcher.planNewRun();
    RunBook before = new RunBook(job, sink.state().flatMap(TargetState::ledger), state);
    Optional<String> obstacle = sink.state().flatMap(book::settleIn);
    obstacle.ifPresent(launcher::checkWithoutLedger);
    launcher.startChanging();
    obstacle
        .filter(why -> !sink.state().orElseThrow().mayRepeat())
        .ifPresent(
            why ->
                launcher.note(
                    "After a crash this job can go on only by upserting, or by starting over: "
                        + why
                        + "."));
    abandoned.ifPresent(run -> before.close(run.key()));
    abandoned.ifPresent(this::forgetLocally);
    Ledger ledger = book.ledger();
    book.close(job.key());
    positions.takeOver();
    launcher.beforeStoring();
    passed.forEach(id -> ledger.swap(job.passing(id), Ledger.ABSENT, Format.start().toString()));
    // These rows are about to be read again, and would be doubled by a replay.
    if (sink.clearsTargets() && (!job.follows() || intent == Intent.FRESH)) {
      ledger.remove(job.dirtyRows());
    } else if (!job.follows()) {
      abandoned.ifPresent(run -> ledger.remove(job.dirtyRows() + run.record().id() + "/"));
    }
    if (rewritesRows(intent)) {
      book.markOvertaken();
    }
    List<SplitPlan> plans =
        launcher.subscribe(
            planned, Optional.ofNullable(positions.byTable().get(0)).map(LaneRecord::position));
    List<RunRecord.OfTable> tables =
        IntStream.range(0, plans.size())
            .mapToObj(
                i ->
                    new RunRecord.OfTable(
                        wanted.get(i).shape(), wanted.get(i).target(), plans.get(i), 0))
            .toList();
    RunRecord record =
        new RunRecord(
            UUID.randomUUID().toString(),
            Instant.now(),
            RunRecord.Phase.BEFORE,
            0,
            false,
            tables,
            launcher.dates());
    ActiveRun run = new ActiveRun(book, sink, record, Ledger.ABSENT, positions.byTable());
    run.store(record);
    return run;
  }

  private ActiveRun resume(Recovery.Resumption how, Positions positions, boolean announces) {
    RunBook.Found found = how.run();
    RunRecord record = found.record();
    // A changed job that the user vouches for goes on under the run's own key.
    RunBook own =
        found.key().equals(job.key())
            ? book
            : new RunBook(
                job.withKey(found.key()), sink.state().flatMap(TargetState::ledger), state);
    launcher.startChanging();
    forgetLocally(found);
    positions.takeOver();
    if (announces) {
      launcher.note(
          "Going on with the unfinished run of "
              + record.started().truncatedTo(ChronoUnit.SECONDS)
              + ".");
    }
    ActiveRun run = new ActiveRun(own, sink, record, found.revision(), positions.byTable());
    if (!how.redo().isEmpty() && record.phase() != RunRecord.Phase.LOADING) {
      record = record.at(RunRecord.Phase.LOADING, 0);
      run.store(record);
    }
    List<RunRecord.OfTable> tables = new ArrayList<>(record.tables());
    for (int table : how.redo()) {
      TargetState targets = sink.state().orElseThrow();
      if (how.erase().contains(table)) {
        targets.erase(table);
      }
      RunRecord.OfTable stored = tables.get(table);
      tables.set(
          table,
          new RunRecord.OfTable(
              stored.shape(),
              stored.target(),
              stored.plan(),
              Math.max(0, run.baseline(targets, table))));
    }
    // The lanes go before the new counts come, so that a crash in between leaves the same doubt.
    for (int table : how.redo()) {
      own.ledger().remove(job.dirtyRowsOf(record.id(), table));
      own.ledger().remove(job.lanesOf(found.key()) + table + "/");
    }
    if (!how.redo().isEmpty()) {
      run.store(record.with(tables));
    }
    return run;
  }

  /** Whether a new run can put its rows in the place of an earlier run's. */
  private boolean rewritesRows(Intent intent) {
    return !sink.before().isEmpty()
        || intent == Intent.FRESH
        || sink.state().filter(TargetState::isIdempotent).isPresent();
  }

  /** The server frees a dead process's lock a moment after that has gone. */
  public static void lock(BooleanSupplier tryLock) {
    long deadline = System.nanoTime() + LOCK_PATIENCE.toNanos();
    while (!tryLock.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        String message =
            "This job is running already: the target has its lock. Stop that run, or wait for it.";
        throw new RefusedException(message, new OutageException(message));
      }
      Uninterruptibles.sleepUninterruptibly(BETWEEN_TRIES);
    }
  }

  /** A run of another version of the job has a local folder of its own. */
  private void forgetLocally(RunBook.Found run) {
    if (!run.key().equals(job.key())) {
      LocalRun.forget(state, run.key());
    }
  }

  /** Whether a process is running the job with this key. */
  public boolean isLive(String key) {
    return !LocalRun.isFree(state, key)
        || !sink.state().map(targets -> targets.tryLock(job.withKey(key).lockName())).orElse(true);
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(Column::name).collect(joining(",", "(", ")"));
  }
}
