package io.chunjun.clients.cli;

import io.chunjun.clients.cluster.Mode;
import io.chunjun.clients.cluster.SessionCluster;
import io.chunjun.clients.cluster.StoppedException;
import io.chunjun.clients.job.ConfProp;
import io.chunjun.clients.job.JobText;
import io.chunjun.clients.run.Report;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.run.RunOptions;
import io.chunjun.clients.sql.SqlJobs;
import io.chunjun.clients.verify.Request;
import io.chunjun.clients.verify.Verdict;
import io.chunjun.clients.verify.Verifier;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.json.Json;
import io.chunjun.restore.Intent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
    name = "verify",
    description =
        "Compare a job's target with its source, or two databases, and repair what differs.",
    customSynopsis = "chunjun verify [OPTION]... JOB | SOURCE TARGET",
    sortOptions = false,
    footer = "%nExit codes: 0 equal, 1 differences are left or it has failed, 2 refused.")
final class VerifyCommand implements Subcommand {
  @CommandLine.Parameters(
      paramLabel = "JOB | SOURCE TARGET",
      arity = "1..2",
      description = "As for run or sync.")
  List<String> what = new ArrayList<>();

  @CommandLine.Option(
      names = "--repair",
      description = "Write the rows that differ, and compare them again.")
  boolean repairs;

  @CommandLine.Option(
      names = "--exclusive",
      description =
          "Nobody else writes rows that the job covers, so all that only the target has are extra.")
  boolean exclusive;

  @CommandLine.Option(
      names = "--name",
      paramLabel = "NAME",
      description = "That of the job which follows the source's log, if it has one.")
  String name = "";

  @CommandLine.Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description =
          "How long that job may stand still before it counts as stopped (default "
              + Request.PATIENCE_SECONDS
              + ").")
  int patienceSeconds = Request.PATIENCE_SECONDS;

  @CommandLine.Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "How many parts to compare at a time.")
  @Nullable Integer parallelism;

  @CommandLine.Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write the differences as JSON.")
  @Nullable Path report;

  @CommandLine.Mixin EndFlags both = new EndFlags();
  @CommandLine.Mixin JobFlags flags = new JobFlags();
  @CommandLine.Mixin ClusterFlags cluster = new ClusterFlags();

  @Override
  public int execute(Installation installation) {
    if (report != null) {
      Report.checkSpares("--report", report, what.get(0));
      Report.reserve("--report", report);
    }
    Run run = new Run(installation.host());
    try {
      Verdict verdict =
          what.size() == 1
              ? verifyFile(installation, run)
              : verifyDatabases(
                  new SyncJob(
                      what.get(0),
                      what.get(1),
                      Optional.empty(),
                      Optional.empty(),
                      both,
                      new TableFlags(),
                      new SyncLogFlags()),
                  installation,
                  run);
      installation.terminal().print(verdict.text());
      write(verdict.json(), run);
      return verdict.isEqual() ? DONE : FAILED;
    } catch (StoppedException e) {
      installation.terminal().tell("Stopped before all rows were compared.");
      write(new Json().with("status", "stopped"), run);
      return FAILED;
    } catch (RuntimeException e) {
      boolean isRefusal = e instanceof RefusedException && !run.isChanging();
      write(
          new Json()
              .with("status", isRefusal ? "refused" : "failed")
              .with("error", Secrets.mask(Failures.describe(e))),
          run);
      throw e instanceof RefusedException && !isRefusal
          ? new JobFailedException(String.valueOf(e.getMessage()), e)
          : e;
    }
  }

  private Verdict verifyFile(Installation installation, Run run) {
    both.checkUnused();
    JobText text = installation.job(what.get(0));
    return SyncJob.of(text, flags)
        .map(sync -> verifyDatabases(sync, installation, run))
        .orElseGet(
            () -> verifyJob(new ParsedJob(text, flags, installation, run), installation, run));
  }

  private Verdict verifyJob(ParsedJob job, Installation installation, Run run) {
    int tasks =
        RunFlags.parallelism(
            parallelism, Math.max(job.parallelism(), EndFlags.defaultParallelism()));
    ConfProp properties =
        job.properties().over(job.isPlanned() ? SqlJobs.localDefaults(tasks) : Map.of());
    return on(
        installation,
        run,
        properties,
        tasks,
        (placement, verifier) ->
            job.verify(
                installation.host(),
                new RunOptions(
                    "verify " + what.get(0),
                    "",
                    tasks,
                    Intent.AUTOMATIC,
                    null,
                    RateLimit.NONE,
                    properties.errorLimit().orElse(job.errors()),
                    properties,
                    placement.cluster(),
                    false),
                verifier,
                name));
  }

  private Verdict verifyDatabases(SyncJob sync, Installation installation, Run run) {
    EndFlags.Ends ends = sync.ends(installation, flags);
    int tasks = RunFlags.parallelism(parallelism, EndFlags.defaultParallelism());
    return on(
        installation,
        run,
        flags.properties(installation, Map.of(), List.of(), run::note),
        tasks,
        (placement, verifier) ->
            sync.both().verify(ends, sync.nameOr(name), verifier, run.context(tasks, null)));
  }

  private Verdict on(
      Installation installation,
      Run run,
      ConfProp properties,
      int tasks,
      BiFunction<Verifier.Placement, Verifier, Verdict> work) {
    Mode mode = cluster.mode();
    if (mode.isApplication()) {
      throw new RefusedException(
          "verify waits for its result, so it needs a session. Pass --address, or a session's"
              + " --mode.");
    }
    try (SessionCluster session =
        mode == Mode.LOCAL
            ? null
            : new SessionCluster(
                cluster.settings(installation, properties.flink()), installation.product(), "")) {
      Verifier.Placement placement =
          new Verifier.Placement(
              session == null ? installation.cluster() : session, properties.flink(), tasks);
      placement.cluster().warmUp(properties.flink());
      return work.apply(
          placement,
          new Verifier(
              run,
              installation.host(),
              placement,
              new Request(repairs, exclusive, false, Duration.ofSeconds(patienceSeconds))));
    }
  }

  private void write(Json json, Run run) {
    if (report != null) {
      Report.write(
          report, json.with("notes", run.outcome().notes().stream().map(Secrets::mask).toList()));
    }
  }
}
