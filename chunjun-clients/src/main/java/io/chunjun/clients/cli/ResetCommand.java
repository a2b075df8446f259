package io.chunjun.clients.cli;

import io.chunjun.clients.follow.Follower;
import io.chunjun.clients.job.JobText;
import io.chunjun.clients.run.Host;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.sync.DatabaseSync;
import io.chunjun.clients.sync.DatabaseUrl;
import io.chunjun.clients.sync.FolderSync;
import io.chunjun.clients.sync.IfExists;
import io.chunjun.clients.sync.QueueSync;
import io.chunjun.clients.sync.TypeChoices;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.SourceHold;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.log.LogStart;
import io.chunjun.core.option.Findings;
import io.chunjun.restore.Checkpoints;
import io.chunjun.restore.Editions;
import io.chunjun.restore.JobIdentity;
import io.chunjun.restore.LocalRun;
import io.chunjun.restore.RunBook;
import io.chunjun.restore.RunRecord;
import io.chunjun.restore.Subscriptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine;

@CommandLine.Command(
    name = "reset",
    description =
        "Forget a job's or a sync's unfinished runs, positions and dirty rows. No copied row is"
            + " touched.",
    customSynopsis = "chunjun reset [-p NAME=VALUE]... JOB | SOURCE TARGET")
final class ResetCommand implements Subcommand {
  @CommandLine.Parameters(
      paramLabel = "JOB | SOURCE TARGET",
      arity = "1..2",
      description = "As for run or sync.")
  List<String> what = new ArrayList<>();

  @CommandLine.Option(
      names = "--name",
      paramLabel = "NAME",
      description = "That of a job which follows a whole database, if it has one.")
  String name = "";

  @CommandLine.Option(
      names = "--tables",
      split = ",",
      paramLabel = "NAME",
      description = "Those of a sync into a queue or into files.")
  List<String> tables = new ArrayList<>();

  @CommandLine.Option(
      names = "--source-option",
      paramLabel = "KEY=VALUE",
      description = "The same.")
  Map<String, String> sourceOptions = new LinkedHashMap<>();

  @CommandLine.Option(
      names = "--target-option",
      paramLabel = "KEY=VALUE",
      description = "The same.")
  Map<String, String> targetOptions = new LinkedHashMap<>();

  @CommandLine.Mixin JobFlags flags = new JobFlags();

  @Override
  public int execute(Installation installation) {
    int entries = what.size() == 1 ? resetFile(installation) : resetSync(installation, true);
    installation
        .terminal()
        .print(
            entries == 0
                ? "There was nothing to forget."
                : "Forgotten. The next run starts from the beginning.");
    return DONE;
  }

  private int resetFile(Installation installation) {
    JobText text = installation.job(what.get(0));
    Optional<SyncJob> file = SyncJob.of(text, flags);
    if (file.isEmpty()) {
      return resetJob(installation, text, Path.of(what.get(0)));
    }
    SyncJob sync = file.get();
    what = List.of(sync.source(), sync.target());
    name = sync.nameOr(name);
    tables = sync.both().tables;
    sourceOptions = sync.both().sourceOptions;
    targetOptions = sync.both().targetOptions;
    return resetSync(installation, false);
  }

  private int resetJob(Installation installation, JobText text, Path file) {
    Host host = installation.host();
    Run run = Run.silent(host);
    ParsedJob parsed = new ParsedJob(text, flags, installation, run);
    if (parsed.following().isPresent()) {
      AtomicInteger entries = new AtomicInteger();
      parsed
          .following()
          .get()
          .connected(
              (source, target) ->
                  entries.set(
                      resetFollower(source, target, FollowingJob.nameOf(name), installation)));
      return entries.get();
    }
    try (OpenJob job = parsed.open()) {
      int entries = reset(job, RunCommand.nameOf(file), run, installation);
      parsed
          .properties()
          .checkpointFolder()
          .ifPresent(folder -> Checkpoints.under(folder, job.work().identity()).clear());
      return entries;
    }
  }

  private int reset(OpenJob job, String origin, Run run, Installation installation) {
    RunBook book = job.book(installation.host());
    if (!job.tryLock()) {
      throw new RefusedException("This job is running. Stop it first.");
    }
    Subscriptions subscriptions = new Subscriptions(book, job.work().subscriptions());
    Set<String> names = subscriptions.names();
    int notes = run.outcome().notes().size();
    boolean hasRun = !book.runKeys().isEmpty();
    int entries = forget(book, installation) + subscriptions.end(names);
    book.tidy(job.work().sink());
    entries +=
        new Editions(subscriptions, flags.origin(origin), job.work().targets(), run::note)
            .reset(names, key -> !LocalRun.isFree(installation.state(), key));
    for (SourceHold hold : job.work().holds()) {
      entries += hold.release(hasRun) ? 1 : 0;
    }
    run.outcome().notes().stream()
        .skip(notes)
        .forEach(note -> installation.terminal().tell("note: " + note));
    return entries;
  }

  private int resetSync(Installation installation, boolean isTyped) {
    DatabaseUrl from = SyncCommand.url(installation, "SOURCE", what.get(0), null, flags);
    Optional<QueueSync.Target> queue = SyncCommand.queue(installation, what.get(1), null, flags);
    if (queue.isPresent()) {
      Run run = Run.silent(installation.host());
      QueueSync sync =
          QueueSync.of(
              from,
              from.readingAsText(sourceOptions),
              tables,
              new LogStart.Now(),
              queue.get(),
              new SyncEnds(installation, flags)
                  .queueOptions(what.get(1), queue.get(), targetOptions));
      try (OpenJob job = sync.open(run.context(1, null))) {
        return reset(job, SyncCommand.nameOf(from, queue.get(), tables), run, installation);
      }
    }
    DatabaseUrl to = SyncCommand.url(installation, "TARGET", what.get(1), null, flags);
    if (to.access().writesFolders()) {
      return resetFolders(installation, from, to);
    } else if (isTyped
        && (!tables.isEmpty() || !sourceOptions.isEmpty() || !targetOptions.isEmpty())) {
      throw new RefusedException(
          "Only a sync into a queue or into files is known by its tables and options. Leave them"
              + " out.");
    }
    JobContext context = new Run(installation.host()).context(1, null);
    try (Database source =
            from.access()
                .openSource(from.address(), from.reading(Map.of(), "", new Findings()), context);
        Database target =
            to.access()
                .openTarget(to.address(), to.writing(Map.of(), "", new Findings()), context)) {
      RunBook book =
          new RunBook(
              JobIdentity.ofDatabases(source.identity(), target.identity(), ""),
              target.ledger(),
              installation.state());
      List<TableName> stages =
          book.unfinished(name -> true).stream()
              .flatMap(run -> run.record().tables().stream().map(RunRecord.OfTable::target))
              .filter(
                  name ->
                      name.startsWith(Catalog.OWN_TABLE_PREFIX)
                          && target.catalog().describe(name).isPresent())
              .distinct()
              .map(TableName::of)
              .toList();
      int entries = forget(book, installation);
      target.catalog().drop(stages);
      return entries + resetFollower(source, target, name, installation);
    }
  }

  private int resetFolders(Installation installation, DatabaseUrl from, DatabaseUrl to) {
    Findings findings = new Findings();
    FolderSync sync =
        new FolderSync(
            from,
            from.reading(sourceOptions, "--source-option", findings),
            to,
            to.writing(targetOptions, "--target-option", findings),
            new DatabaseSync.Request(
                tables, IfExists.APPEND, new TypeChoices(Map.of(), Map.of()), FitPolicy.EXACT, ""));
    findings.refuseIfAny();
    Run run = Run.silent(installation.host());
    try (OpenJob job = sync.open(run.context(1, null))) {
      return reset(job, "sync", run, installation);
    }
  }

  private static int resetFollower(
      Database source, Database target, String job, Installation installation) {
    forgetLocally(Set.of(Follower.identity(source, target, job).key()), installation);
    return Follower.reset(source, target, job, installation.terminal()::tell) ? 1 : 0;
  }

  private static int forget(RunBook book, Installation installation) {
    Set<String> keys = new HashSet<>(book.runKeys());
    keys.add(book.job().key());
    forgetLocally(keys, installation);
    return book.reset();
  }

  private static void forgetLocally(Set<String> keys, Installation installation) {
    if (!keys.stream().allMatch(key -> LocalRun.isFree(installation.state(), key))) {
      throw new RefusedException("This job is running. Stop it first.");
    }
    keys.forEach(key -> LocalRun.forget(installation.state(), key));
  }
}
