package io.chunjun.clients.run;

import static java.util.Objects.requireNonNull;

import io.chunjun.clients.cluster.LocalCluster;
import io.chunjun.core.connector.Journal;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.SplitPlan;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.restore.ActiveRun;
import io.chunjun.restore.Checkpoints;
import io.chunjun.restore.Intent;
import io.chunjun.restore.JobIdentity;
import io.chunjun.restore.LocalRun;
import io.chunjun.restore.RunBook;
import io.chunjun.restore.RunOpener;
import io.chunjun.restore.RunStatus;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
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
  public void copy(
      JobIdentity job, SourceSide source, SinkSide sink, SinkSide.Plan first, Stages stages) {
    endless = source.isEndless();
    printsRows = sink.printsRows();
    ephemeral = sink.state().isEmpty() && !follows;
    int parallelism = parallelism(source, first);
    ActiveRun active = open(job, source, sink, first, parallelism, stages);
    report(RunStatus.State.RUNNING);
    try {
      active.runScriptsBefore();
      stages.beforeLoad();
      // Scripts can change the tables, and recovery the write mode.
      SinkSide.Plan plan = sink.plan(source.tables());
      new Load(run, host, options, active, requireNonNull(local), this::report)
          .run(source, plan, parallelism, printsRows);
      active.runScriptsAfter();
      finish(active, stages);
    } catch (RuntimeException e) {
      if (ephemeral) {
        active.close();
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
  }

  private ActiveRun open(
      JobIdentity job,
      SourceSide source,
      SinkSide sink,
      SinkSide.Plan plan,
      int parallelism,
      Stages stages) {
    RunOpener.Launcher launcher =
        new RunOpener.Launcher() {
          @Override
          public void note(String sentence) {
            run.note(sentence);
          }

          @Override
          public List<SplitPlan> planNewRun() {
            stages.checkNewRun();
            return source.plan(
                parallelism, plan.targets().stream().map(TargetTable::order).toList());
          }

          @Override
          public void startChanging() {
            run.startChanging();
          }
        };
    Path savepoint = runId == null ? options.savepoint() : null;
    ActiveRun active =
        new RunOpener(job, source.tables(), plan.targets(), sink, host.state(), launcher)
            .open(intent(), runId, id -> savepoint == null || Checkpoints.belongsTo(savepoint, id));
    runId = active.id();
    if (follows && sink.state().isEmpty()) {
      run.note(
          "After a crash this job can print some rows again, as its output cannot keep the"
              + " ledger.");
    }
    return active;
  }

  private void finish(ActiveRun active, Stages stages) {
    try {
      stages.afterLoad();
    } catch (JobFailedException e) {
      if (!(e instanceof OutageException)) {
        active.close();
        abandoned = true;
      }
      throw e;
    }
    position = String.join(", ", active.book().positions());
    if (!position.isEmpty()) {
      run.note("The job has read up to " + position + ", and its next run goes on from there.");
    }
    if (!follows && !ephemeral) {
      report(RunStatus.State.FINISHING);
    }
    active.close();
    requireNonNull(local).checkpoints().clear();
  }

  private int parallelism(SourceSide source, SinkSide.Plan plan) {
    int tables = source.tables().size();
    int most = Math.min(plan.mostWriters(), LocalCluster.SLOTS);
    if (endless && tables > most) {
      throw new RefusedException(
          "An endless job needs a writer for each of its "
              + tables
              + " tables, and this one can have "
              + most
              + ". Split it into several jobs.");
    }
    return endless ? tables : Math.min(options.parallelism(), most);
  }

  private void report(RunStatus.State state) {
    requireNonNull(local).report(state, run.totals(), position);
  }

  private void report(String reached) {
    position = reached;
    report(RunStatus.State.RUNNING);
  }
}
