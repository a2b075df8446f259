package io.chunjun.clients.cli;

import static java.util.stream.Collectors.joining;

import io.chunjun.clients.check.Checklist;
import io.chunjun.clients.check.JobCheck;
import io.chunjun.clients.follow.FollowCheck;
import io.chunjun.clients.job.JobText;
import io.chunjun.clients.job.Web;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.sync.DatabaseSync;
import io.chunjun.clients.sync.FolderSync;
import io.chunjun.clients.sync.SyncCheck;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.Finding;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.json.Json;
import io.chunjun.restore.Intent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
    name = "check",
    description = "Check job files or a sync against their databases, without writing anything.",
    customSynopsis = "chunjun check [OPTION]... JOB... | SOURCE TARGET",
    sortOptions = false)
final class CheckCommand implements Subcommand {
  @CommandLine.Parameters(
      paramLabel = "JOB... | SOURCE TARGET",
      arity = "1..*",
      description = "The jobs' files, or the two ends of a sync.")
  List<String> files = new ArrayList<>();

  @CommandLine.Option(
      names = "--offline",
      description = "Check only the files, and touch no network.")
  boolean offline;

  @CommandLine.Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "For how many readers the splits are planned.")
  @Nullable Integer parallelism;

  @CommandLine.Option(
      names = "--name",
      paramLabel = "NAME",
      description = "That of a job which follows a log, if it has one.")
  String name = "";

  @CommandLine.Option(names = "--resume", description = "Check as for a run with this flag.")
  boolean resume;

  @CommandLine.Option(names = "--fresh", description = "The same.")
  boolean fresh;

  @CommandLine.Option(names = "--json", description = "Print each result as a line of JSON.")
  boolean json;

  @CommandLine.Mixin JobFlags flags = new JobFlags();
  @CommandLine.Mixin EndFlags both = new EndFlags();
  @CommandLine.Mixin TableFlags creating = new TableFlags();
  @CommandLine.Mixin SyncLogFlags log = new SyncLogFlags();

  @Override
  public int execute(Installation installation) {
    log.checkUse();
    if (namesDatabases()) {
      String ends =
          files.stream()
              .map(end -> SyncCommand.shown(end).replace(":@", "@"))
              .collect(joining(" "));

      SyncJob sync =
          new SyncJob(
              files.get(0), files.get(1), Optional.empty(), Optional.empty(), both, creating, log);
      return report(
          installation,
          ends,
          verdict -> installation.terminal().print(verdict + ends),
          run -> checkSync(sync, installation, run));
    }
    both.checkUnused();
    if (creating.isAnySet() || log.follows || files.stream().anyMatch(JobText::isDatabaseUrl)) {
      throw new RefusedException(
          "Name job files alone, or one SOURCE and one TARGET with the options of a sync.\n"
              + "See \"chunjun check --help\".");
    } else if (offline) {
      flags.leaveSecretsUnread(installation);
    }
    return files.stream()
        .mapToInt(
            file ->
                report(
                    installation,
                    Web.isUrl(file) ? Web.shown(file) : file,
                    verdict -> judge(installation.terminal(), verdict, file),
                    run -> checkJob(installation, run, file)))
        .max()
        .orElseThrow();
  }

  /** A word that is a file, a job's URL or ends as a job's file does is none. */
  private boolean namesDatabases() {
    return files.size() == 2
        && (files.stream().anyMatch(JobText::isDatabaseUrl)
            || files.stream()
                .noneMatch(
                    word ->
                        Web.isUrl(word)
                            || Files.exists(Path.of(word))
                            || word.matches("(?is)[^:]*(\\.(json|ya?ml|sql)|/[^:]*)")));
  }

  private Checklist checkJob(Installation installation, Run run, String file) {
    if (offline && Web.isUrl(file)) {
      throw new RefusedException("--offline touches no network. Download the job first.");
    }
    JobText text = installation.job(file);
    Optional<SyncJob> sync = SyncJob.of(text, flags);
    if (sync.isPresent() && offline) {
      if (!sync.get().writesQueue(installation, flags)) {
        sync.get().ends(installation, flags);
      }
      return new Checklist();
    } else if (sync.isPresent()) {
      return checkSync(sync.get(), installation, run);
    }
    ParsedJob job = new ParsedJob(text, flags, installation, run);
    if (offline) {
      job.checkOffline();
      return new Checklist();
    }
    return job.check(
        RunFlags.parallelism(parallelism, job.parallelism()),
        RunFlags.intent(resume, fresh),
        whole -> whole.request(name, log.shared, null));
  }

  private Checklist checkSync(SyncJob sync, Installation installation, Run run) {
    if (offline) {
      throw new RefusedException(
          "--offline checks job files. A sync has only its databases to check.");
    } else if (sync.writesQueue(installation, flags)) {
      throw new RefusedException(
          "A queue has no tables to check against. Check a job file with its writer.");
    }
    EndFlags.Ends ends = sync.ends(installation, flags);
    DatabaseSync.Request request = sync.creating().request(sync.both().tables, ends);
    int readers =
        RunFlags.parallelism(parallelism, sync.parallelism().orElse(EndFlags.defaultParallelism()));
    JobContext context = run.contextOfEndless(readers, null);
    Intent intent = RunFlags.intent(resume, fresh);
    Checklist list = new Checklist();
    if (ends.to().access().writesFolders() && !sync.log().follows) {
      FolderSync folders =
          new FolderSync(ends.from(), ends.reading(), ends.to(), ends.writing(), request);
      folders.check();
      list.attempt(
          Finding.Topic.CONNECTION,
          () -> {
            try (OpenJob job = folders.open(context)) {
              new JobCheck(list, run, readers).of(job);
            }
          });
      return list;
    }
    try (Database source =
            open(
                list,
                "source " + SyncCommand.shown(ends.from().address().url()),
                () ->
                    ends.from()
                        .access()
                        .openSource(ends.from().address(), ends.reading(), context));
        Database target =
            open(
                list,
                "target " + SyncCommand.shown(ends.to().address().url()),
                () ->
                    ends.to().access().openToCheck(ends.to().address(), ends.writing(), context))) {
      if (source != null && target != null) {
        list.attempt(
            Finding.Topic.TABLE,
            sync.log().follows
                ? new FollowCheck(
                        list,
                        source,
                        target,
                        sync.log().request(sync.nameOr(name), request),
                        run.idleWatcher(readers, intent))
                    ::run
                : new SyncCheck(list, source, target, request, context, intent)::run);
      }
    }
    return list;
  }

  /** Null if it cannot be reached. */
  private static @Nullable Database open(Checklist list, String end, Supplier<Database> opener) {
    Database database = list.ask(Finding.Topic.CONNECTION, opener).orElse(null);
    if (database != null && !list.attempt(Finding.Topic.CONNECTION, database.catalog()::identity)) {
      database.close();
      return null;
    } else if (database != null) {
      list.pass(Finding.Topic.CONNECTION, end);
    }
    return database;
  }

  private int report(
      Installation installation,
      String job,
      Consumer<String> heading,
      Function<Run, Checklist> check) {
    Terminal terminal = installation.terminal();
    Run run = Run.silent(installation.host());
    Checklist list = new Checklist();
    String refusal = "";
    try {
      list = check.apply(run);
    } catch (RefusedException e) {
      refusal = String.valueOf(e.getMessage());
    }
    boolean isOk = refusal.isEmpty() && !list.hasFailed();
    List<String> notes = isOk ? run.outcome().notes() : List.of();
    if (json) {
      terminal.printAsItIs(
          new Json()
              .with("job", job)
              .with("ok", isOk)
              .with("reasons", Secrets.mask(refusal).lines().toList())
              .with("items", list.json())
              .with("notes", notes.stream().map(Secrets::mask).toList())
              .toString());
    } else {
      heading.accept(isOk ? "ok " : "refused ");
      Stream.concat(
              Stream.of(refusal.indent(2).stripTrailing(), list.text()),
              notes.stream().map(note -> "  note: " + note))
          .filter(text -> !text.isEmpty())
          .forEach(terminal::print);
    }
    return isOk ? DONE : REFUSED;
  }

  private static void judge(Terminal terminal, String verdict, String job) {
    if (Web.isUrl(job)) {
      terminal.print(verdict + Web.shown(job));
    } else {
      terminal.print(verdict, Path.of(job));
    }
  }
}
