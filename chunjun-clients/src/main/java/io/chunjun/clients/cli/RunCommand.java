package io.chunjun.clients.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chunjun.clients.check.Checklist;
import io.chunjun.clients.cluster.Mode;
import io.chunjun.clients.cluster.StoppedException;
import io.chunjun.clients.follow.FollowRequest;
import io.chunjun.clients.follow.Follower;
import io.chunjun.clients.job.ConfProp;
import io.chunjun.clients.job.Dates;
import io.chunjun.clients.job.ErrorLimit;
import io.chunjun.clients.job.JobText;
import io.chunjun.clients.job.Web;
import io.chunjun.clients.run.Copier;
import io.chunjun.clients.run.Host;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.clients.run.Publication;
import io.chunjun.clients.run.Report;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.run.RunOptions;
import io.chunjun.clients.sql.SqlJobs;
import io.chunjun.clients.sync.IfExists;
import io.chunjun.clients.verify.Verdict;
import io.chunjun.clients.verify.Verifier;
import io.chunjun.core.error.RefusedException;
import io.chunjun.restore.RunDates;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.ExecutionOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
    name = "run",
    description = "Run a SQL job, or a ChunJun, DataX, Addax or DataWorks job.")
final class RunCommand implements Subcommand, Copying {
  private static final String STATISTICS = "CHUNJUN_STATISTICS_URL";

  @CommandLine.Parameters(
      paramLabel = "JOB",
      arity = "0..1",
      description = "The job's file or URL.")
  @Nullable String file;

  @CommandLine.Mixin RunFlags flags = new RunFlags();
  @CommandLine.Mixin FollowFlags follow = new FollowFlags();

  @CommandLine.Option(
      names = "--if-exists",
      paramLabel = "POLICY",
      description = "When following: fail, append, upsert or replace, for a table that has rows.")
  @Nullable IfExists ifExists;

  @CommandLine.Mixin ChunJunFlags chunJun = new ChunJunFlags();
  @CommandLine.Mixin DataXFlags dataX = new DataXFlags();

  private @Nullable ParsedJob dated;
  private boolean keepsOtherRows;

  /** What status calls a job. */
  static String nameOf(Path file) {
    return file.toAbsolutePath().normalize().toString();
  }

  @Override
  public int execute(Installation installation) {
    flags.checkReportSpares(file());
    return flags.supervise(installation, this);
  }

  @Override
  public void copy(Installation installation, Run run) {
    dataX.check(flags.cluster.mode(), run::note);
    JobText text =
        installation
            .handover()
            .map(Handover::job)
            .orElseGet(() -> chunJun.typed(installation.job(file())));
    Optional<SyncJob> sync = SyncJob.of(text, flags.job);
    if (sync.isPresent()) {
      JobLog.open(installation, dataX, Optional.empty(), run);
      SyncCommand.of(sync.get(), text, flags, follow, ifExists).copy(installation, run);
    } else {
      copy(text, installation, run);
    }
  }

  private void copy(JobText text, Installation installation, Run run) {
    Mode mode = flags.cluster.mode();
    ParsedJob job = new ParsedJob(text, flags.job, installation, run);
    JobLog.open(installation, dataX, job.reporting().log(), run);
    Optional<FollowingJob> following = job.following();
    Optional<FollowRequest> request = following.map(this::request);
    checkFollowing(job, run);

    if (job.isDryRun()) {
      dryRun(installation, job);
      return;
    }
    int parallelism = flags.parallelism(job.parallelism());
    ConfProp properties =
        job.properties()
            .with(chunJun.settings(mode, run::note))
            .over(
                job.isPlanned() && mode == Mode.LOCAL
                    ? SqlJobs.localDefaults(parallelism)
                    : Map.of());
    Optional<String> receiver = installation.variable(STATISTICS);
    Publication publication =
        new Publication(
            job.reporting(),
            shortName(text, properties),
            properties.flink(),
            receiver,
            job.startLocation());
    publication.prepare(run);
    Report.Status status = Report.Status.FAILED;
    try {
      flags.launch(
          installation,
          run,
          new RunFlags.Wishes(
              name(),
              text,
              parallelism,
              job.rate(),
              job.errors(),
              properties,
              receiver.map(url -> Map.of(STATISTICS, url)).orElse(Map.of())),
          job::checkOffline,
          (options, copier) -> {
            following.ifPresent(
                whole ->
                    whole.connected(
                        (source, target) ->
                            Follower.run(source, target, request.orElseThrow(), copier.watcher())));
            if (dated == null) {
              dated = withKeptDates(installation, run, text, properties).orElse(job);
              dated.createTarget();
              if (flags.verifies) {
                dated.checkVerifiable(installation.host(), options);
              }
            }
            try (OpenJob open =
                dated.open(
                    properties,
                    job.isPlanned() ? options.fitted(parallelism, run::note) : parallelism)) {
              copy(open, properties, copier);
            }
          },
          options -> verify(installation, run, options));
      status = Report.Status.SUCCEEDED;
    } catch (StoppedException e) {
      status = Report.Status.STOPPED;
      throw e;
    } finally {
      if (run.isChanging()) {
        publication.send(run, status);
      }
    }
  }

  private FollowRequest request(FollowingJob whole) {
    return whole.request(requireNonNullElse(flags.name, ""), follow, ifExists);
  }

  private void dryRun(Installation installation, ParsedJob job) {
    Checklist list =
        job.check(
            flags.parallelism(job.parallelism()),
            RunFlags.intent(flags.resume, flags.fresh),
            this::request);
    installation.terminal().print(list.text());
    if (list.hasFailed()) {
      throw new RefusedException("The job has failed its check.");
    }
  }

  private void copy(OpenJob open, ConfProp properties, Copier copier) {
    checkRunMode(open, properties);
    if (flags.verifies && open.work().isEndless()) {
      throw RunFlags.noEndToVerifyAt();
    }
    keepsOtherRows = !open.work().sink().clearsTargets();
    open.copy(copier);
  }

  private Verdict verify(Installation installation, Run run, RunOptions options) {
    Host host = installation.host();
    return requireNonNull(dated)
        .verify(host, options, Verifier.afterLoad(run, host, options, keepsOtherRows), "");
  }

  /** The job as it was when its unfinished run began, if its built-in dates were others. */
  private Optional<ParsedJob> withKeptDates(
      Installation installation, Run run, JobText text, ConfProp properties) {
    Dates dates = new Dates(text, flags.job.parameters.values);
    if (!dates.areUsed()) {
      return Optional.empty();
    }
    String origin = flags.job.origin(installation.handover().map(Handover::name).orElse(name()));
    Optional<LocalDateTime> kept =
        flags.fresh
            ? Optional.empty()
            : new KeptDates(
                    installation.host(),
                    RunDates.of(origin, text.clock()),
                    clock ->
                        new ParsedJob(
                                text.at(clock),
                                flags.job,
                                installation,
                                Run.silent(installation.host()))
                            .open(properties, 1),
                    flags.vouches(properties))
                .find();
    run.hasDates(RunDates.of(origin, kept.orElse(text.clock())));
    kept.ifPresent(
        clock -> run.note("The built-in dates stay those of " + clock + ", when the run began."));
    return kept.map(clock -> new ParsedJob(text.at(clock), flags.job, installation, run));
  }

  private static void checkRunMode(OpenJob open, ConfProp properties) {
    String asked = properties.flink().getOrDefault(ExecutionOptions.RUNTIME_MODE.key(), "");
    if (asked.equalsIgnoreCase("batch") && open.work().isEndless()) {
      throw new RefusedException(
          "The job's reader has no end, so it cannot run as a batch. Remove the run mode,"
              + " or give the reader an end.");
    }
  }

  private void checkFollowing(ParsedJob job, Run run) {
    if (flags.verifies && job.following().isPresent()) {
      throw RunFlags.noEndToVerifyAt();
    } else if (job.following().isEmpty() && (follow.isAnySet() || ifExists != null)) {
      throw new RefusedException(
          "The options for following need a job that reads a log into the table *.\n"
              + "See \"chunjun run --help\".");
    } else if (job.following().isPresent() && !job.errors().equals(ErrorLimit.NONE)) {
      run.note(
          "errorLimit has no effect. A job that writes all tables of a log stops at a bad row.");
    }
  }

  /** What a receiver of figures calls the job. */
  private String shortName(JobText text, ConfProp properties) {
    return Optional.ofNullable(flags.name)
        .or(properties::jobName)
        .orElse(text.file().replaceAll("^.*/|\\.\\w+$", ""));
  }

  private String name() {
    return Web.isUrl(file()) ? Web.shown(file()) : nameOf(Path.of(file()));
  }

  private String file() {
    if ((file == null) == (chunJun.job == null)) {
      throw new RefusedException("Name one JOB file.\nSee \"chunjun run --help\".");
    }
    return requireNonNullElse(file, chunJun.job);
  }
}
