package io.chunjun.clients.run;

import static java.util.Objects.requireNonNull;

import io.chunjun.clients.cluster.Cluster;
import io.chunjun.clients.cluster.StoppedException;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.connector.Subscription;
import io.chunjun.core.connector.TargetState;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.restore.ActiveRun;
import io.chunjun.restore.Announcements;
import io.chunjun.restore.Checkpointed;
import io.chunjun.restore.Checkpoints;
import io.chunjun.restore.Editions;
import io.chunjun.restore.Intent;
import io.chunjun.restore.JobIdentity;
import io.chunjun.restore.LocalRun;
import io.chunjun.restore.RunBook;
import io.chunjun.restore.RunDates;
import io.chunjun.restore.RunOpener;
import io.chunjun.restore.RunStatus;
import io.chunjun.restore.Subscriptions;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a job through its run: claim, open, scripts, load, scripts, close.
 *
 * <p>Invariant: a run is marked as finishing here before its ledger entry goes, and the mark goes
 * only as the process exits. So a run that is killed in between is not taken for a new one.
 */
public final class Copier {
  private final Run run;
  private final Host host;
  private final RunOptions options;
  private @Nullable LocalRun local;
  private @Nullable Watcher watcher;
  private @Nullable String runId;
  private boolean follows;
  private boolean endless;
  private boolean printsRows;
  private boolean ephemeral;
  private boolean abandoned;
  private String position = "";

  Copier(Run run, Host host, RunOptions options) {
    this.run = run;
    this.host = host;
    this.options = options;
  }

  /** Takes the job's local lock. Returns false if its last run had only its exit left to do. */
  public boolean claim(JobIdentity job, Supplier<Optional<Ledger>> ledger) {
    if (local == null) {
      local = LocalRun.claim(host.state(), job.key(), options.name());
    }
    follows = job.follows();
    if (options.intent() == Intent.FINISH
        && runId == null
        && ledger
            .get()
            .filter(found -> new RunBook(job, Optional.of(found), host.state()).runKeys().isEmpty())
            .isPresent()) {
      run.startChanging();
      run.note("The run had finished when its launcher was lost.");
      return false;
    }
    Optional<Journal.Totals> finished =
        local.finishedUnannounced().filter(totals -> intent() != Intent.FRESH);
    if (finished.isPresent()) {
      run.startChanging();
      new RunBook(job, ledger.get(), host.state()).close(job.key());
      if (runId == null) {
        run.note("The last run had finished when it was killed, so there is nothing left to copy.");
        run.count(
            List.of(new SourceTable(options.name(), List.of(), -1)),
            List.of(""),
            List.of(finished.get()));
      }
    }
    return finished.isEmpty();
  }

  /** For a job that follows a log into many tables, and so has no run of this kind. */
  public Watcher watcher() {
    if (watcher == null) {
      watcher = new Watcher(run, host, options, this);
    }
    return watcher;
  }

  void claimEndless(JobIdentity job) {
    if (local == null) {
      local = LocalRun.claim(host.state(), job.key(), options.name());
    }
    follows = true;
    endless = true;
  }

  void beginEndless() {
    runId = "";
    report(RunStatus.State.RUNNING);
  }

  /** The user's word holds until this process has a run of its own. */
  public Intent intent() {
    if (runId != null) {
      return options.intent() == Intent.RESUME ? Intent.RESUME : Intent.AUTOMATIC;
    }
    return options.savepoint() == null ? options.intent() : Intent.RESUME;
  }

  /** The unfinished runs into any of these targets that this command would take into account. */
  public List<RunBook.Found> unfinished(
      JobIdentity job, Optional<Ledger> ledger, Predicate<String> isTarget) {
    return intent() == Intent.FRESH
        ? List.of()
        : new RunBook(job, ledger, host.state()).unfinished(isTarget);
  }

  /** Returns when every row is committed and accounted for. The job must be claimed. */
  public void copy(Work work, Stages stages) {
    endless = work.isEndless();
    printsRows = work.sink().printsRows();
    ephemeral = work.isEphemeral();
    if (endless) {
      work.sink().state().ifPresent(TargetState::checkEndless);
    }
    Opening opening = new Opening(work, stages);
    ActiveRun active = opening.open();
    Optional.ofNullable(run.dates()).ifPresent(dates -> dates.note(host.state()));
    run.locations().opened(active.book());
    report(RunStatus.State.RUNNING);
    try {
      stages.announce(new Announcements(active.book()));
      active.runScriptsBefore();
      stages.beforeLoad();
      new Load(run, host, opening.attempt, active, this::report).run(work, printsRows);
      active.runScriptsAfter();
      finish(work, active, stages, opening.attempt.checkpoints());
    } catch (RuntimeException e) {
      if (e instanceof StoppedException) {
        run.locations().stopped(active.book());
      }
      abandoned |=
          !OutageException.isBehind(e)
              && work.subscriptions().stream().anyMatch(Subscription::isTemporary);
      if (ephemeral || abandoned) {
        active.close();
        Optional.ofNullable(opening.attempt.checkpoints()).ifPresent(Checkpoints::clear);
      }
      if (abandoned && !work.subscriptions().isEmpty()) {
        new Subscriptions(active.book(), work.subscriptions()).abandon();
      }
      throw e;
    }
  }

  /**
   * Rows that are printed cannot be taken back, so a one-off job that prints is not tried again.
   */
  boolean mayRetry() {
    return !ephemeral;
  }

  boolean isResumable() {
    return runId != null && !ephemeral && !abandoned;
  }

  boolean isEndless() {
    return endless;
  }

  boolean printsRows() {
    return printsRows;
  }

  void end(RunStatus.State state) {
    LocalRun claimed = local;
    if (claimed == null) {
      return;
    }
    if (state == RunStatus.State.FINISHED && !follows) {
      host.lifecycle().atExit(claimed::delete);
    } else if (ephemeral || abandoned) {
      claimed.delete();
    } else if (runId != null && claimed.finishedUnannounced().isEmpty()) {
      report(state);
    }
    host.lifecycle().atExit(claimed::close);
    RunDates dates = run.dates();
    if (dates != null && (state == RunStatus.State.FINISHED || ephemeral)) {
      host.lifecycle().atExit(() -> dates.forget(host.state()));
    }
  }

  private void finish(
      Work work, ActiveRun active, Stages stages, @Nullable Checkpoints checkpoints) {
    try {
      stages.afterLoad();
    } catch (JobFailedException e) {
      if (!(e instanceof OutageException)) {
        active.close();
        abandoned = true;
      }
      throw e;
    }
    position = String.join(", ", work.finish(active, run.totals()));
    run.locations().finished(position);
    if (!position.isEmpty()) {
      run.note("The job has read up to " + position + ", and its next run goes on from there.");
    }
    if (!follows && !ephemeral) {
      report(RunStatus.State.FINISHING);
    }
    active.close();
    active.book().tidy(work.sink());
    Optional.ofNullable(checkpoints).ifPresent(Checkpoints::clear);
  }

  /** Null on a cluster that has no folder for them. */
  private @Nullable Checkpoints checkpoints(JobIdentity job) {
    Cluster cluster = options.cluster();
    return options
        .properties()
        .checkpointFolder()
        .or(cluster::checkpointFolder)
        .map(folder -> Checkpoints.under(folder, job))
        .orElseGet(() -> cluster.isLocal() ? requireNonNull(local).checkpoints() : null);
  }

  private void report(RunStatus.State state) {
    requireNonNull(local).report(state, run.totals(), position);
  }

  void report(String reached) {
    position = reached;
    report(RunStatus.State.RUNNING);
  }

  /** The launcher's part in opening a run. */
  private final class Opening implements RunOpener.Launcher {
    private final Work work;
    private final Stages stages;
    private final RunOpener opener;
    private final Work.Attempt attempt;

    Opening(Work work, Stages stages) {
      this.work = work;
      this.stages = stages;
      this.opener =
          new RunOpener(
              work.identity(), work.tables(), work.targets(), work.sink(), host.state(), this);
      this.attempt =
          new Work.Attempt(
              options,
              intent(),
              runId == null,
              opener.book(),
              checkpoints(work.identity()),
              run::note);
    }

    ActiveRun open() {
      boolean stateless = work.sink().state().isEmpty();
      // A job that keeps nothing of ours has only its savepoint to go by.
      String savepoint =
          runId == null && !(stateless && checkpointed() != null) ? options.savepoint() : null;
      ActiveRun active =
          opener.open(
              intent(), runId, id -> savepoint == null || Checkpoints.belongsTo(savepoint, id));
      runId = active.id();
      active.book().tidy(work.sink());
      TargetState.Membership membership =
          new TargetState.Membership(
              work.identity().route(),
              runId,
              UUID.randomUUID().toString(),
              work.keepsPosition() || work.isEndless());
      work.sink().state().ifPresent(state -> state.joins(membership));
      work.opened(attempt, active);
      if (work.keepsPosition() && stateless) {
        run.note(
            options.cluster().isLocal()
                ? "After a crash this job can print some rows again, as its output cannot keep the"
                    + " ledger."
                : "On a cluster this job keeps no position for its next run, as its output cannot"
                    + " keep the ledger.");
      }
      return active;
    }

    @Override
    public String way() {
      return work.way();
    }

    @Override
    public void note(String sentence) {
      run.note(sentence);
    }

    @Override
    public List<SplitPlan> planNewRun() {
      stages.checkNewRun();
      new Subscriptions(attempt.book(), work.subscriptions()).check();
      return work.planNewRun(attempt);
    }

    @Override
    public void endLeftovers(String key) {
      options.cluster().endLeftovers(key);
    }

    /** A cluster's tasks cannot reach the state folder. */
    @Override
    public void checkWithoutLedger(String why) {
      if (!options.cluster().isLocal()
          && (options.supervised() || work.keepsPosition() || options.errors().rows() > 0)) {
        throw new RefusedException(
            "On a cluster, a job that is detached, has a cursor or allows bad rows needs the ledger"
                + " in its target, but "
                + why
                + ".\nGrant that right, or run the job locally.");
      }
    }

    @Override
    public @Nullable Checkpointed checkpointed() {
      return work.checkpointed(attempt);
    }

    @Override
    public @Nullable RunDates dates() {
      return run.dates();
    }

    @Override
    public void beforeStoring() {
      work.beforeStoring();
    }

    @Override
    public List<SplitPlan> subscribe(List<SplitPlan> plans, Optional<String> position) {
      if (work.subscriptions().isEmpty()) {
        return plans;
      }
      Editions editions =
          new Editions(
              new Subscriptions(attempt.book(), work.subscriptions()),
              options.origin(),
              work.targets(),
              run::note);
      if (position.isEmpty()) {
        editions.endEarlier(attempt.intent(), opener::isLive);
      }
      List<SplitPlan> begun = work.subscribe(attempt, plans, position);
      editions.record();
      return begun;
    }

    @Override
    public void startChanging() {
      run.startChanging();
    }
  }
}
