package io.chunjun.clients.cli;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.clients.follow.FollowRequest;
import io.chunjun.clients.follow.Follower;
import io.chunjun.clients.job.ConfProp;
import io.chunjun.clients.job.DataSource;
import io.chunjun.clients.job.ErrorLimit;
import io.chunjun.clients.job.JobText;
import io.chunjun.clients.job.Variables;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.sync.DatabaseSync;
import io.chunjun.clients.sync.DatabaseUrl;
import io.chunjun.clients.sync.FolderSync;
import io.chunjun.clients.sync.IfExists;
import io.chunjun.clients.sync.QueueSync;
import io.chunjun.clients.verify.Verifier;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.RateLimit;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
    name = "sync",
    description =
        "Copy a whole database, creating the tables that are missing, and follow its log.",
    sortOptions = false,
    footer = "%nA password can also come from CHUNJUN_SOURCE_PASSWORD or CHUNJUN_TARGET_PASSWORD.")
final class SyncCommand implements Subcommand, Copying {
  @CommandLine.Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description =
          "SCHEME://user:password@host:port/database, SCHEME:path, a JDBC URL or a data source's"
              + " name.")
  String source = "";

  @CommandLine.Parameters(
      index = "1",
      paramLabel = "TARGET",
      description = "The same for the copy or, with --follow, QUEUE://host:port/prefix.")
  String target = "";

  @CommandLine.Mixin EndFlags both = new EndFlags();

  @CommandLine.Mixin TableFlags creating = new TableFlags();
  @CommandLine.Mixin SyncLogFlags log = new SyncLogFlags();

  @CommandLine.Mixin RunFlags flags = new RunFlags();

  /** That of its file, if it has one. */
  private @Nullable JobText text;

  /** A file's sync, with the flags of {@code run}, which win over the file. */
  static SyncCommand of(
      SyncJob job, JobText text, RunFlags flags, FollowFlags follow, @Nullable IfExists ifExists) {
    SyncCommand command = new SyncCommand();
    command.text = text;
    command.source = job.source();
    command.target = job.target();
    command.both = job.both();
    command.creating = job.creating();
    command.log = job.log();
    command.log.shared = follow;
    command.flags = flags;
    if (ifExists != null) {
      command.creating.ifExists = OptionType.spelling(ifExists.name());
    }
    flags.name = Optional.ofNullable(flags.name).or(job::name).orElse(null);
    flags.parallelism = Optional.ofNullable(flags.parallelism).or(job::parallelism).orElse(null);
    return command;
  }

  @Override
  public int execute(Installation installation) {
    return flags.supervise(installation, this);
  }

  @Override
  public void copy(Installation installation, Run run) {
    log.checkUse();

    if (flags.verifies && log.follows) {
      throw RunFlags.noEndToVerifyAt();
    }
    DatabaseUrl from = both.source(installation, source, flags.job);
    Optional<QueueSync.Target> queue =
        queue(installation, target, both.targetPasswordFile, flags.job);
    if (queue.isPresent()) {
      copyToQueue(installation, run, from, queue.get());
      return;
    }
    EndFlags.Ends ends = both.ends(installation, from, target, flags.job);
    DatabaseUrl to = ends.to();
    Options reading = ends.reading();
    Options writing = ends.writing();
    String name = "sync " + shown(from.address().url()) + " " + shown(to.address().url());
    ConfProp properties = properties(installation, run);
    int parallelism = parallelism();
    JobContext context =
        log.follows ? run.contextOfEndless(parallelism, null) : run.context(parallelism, null);
    Map<String, String> passwords = passwords(from.address().password(), to.address().password());
    DatabaseSync.Request request = creating.request(both.tables, ends);
    FollowRequest following =
        log.follows ? log.request(requireNonNullElse(flags.name, ""), request) : null;
    FolderSync folders = new FolderSync(from, reading, to, writing, request);
    boolean writesFolders = following == null && to.access().writesFolders();
    if (writesFolders) {
      folders.check();
    }
    flags.launch(
        installation,
        run,
        new RunFlags.Wishes(
            name, text, parallelism, RateLimit.NONE, ErrorLimit.NONE, properties, passwords),
        () -> {},
        (options, copier) -> {
          if (writesFolders) {
            try (OpenJob job = folders.open(context)) {
              job.copy(copier);
            }
            return;
          }
          try (Database sourceDatabase =
                  from.access().openSource(from.address(), reading, context);
              Database targetDatabase = to.access().openTarget(to.address(), writing, context)) {
            if (following == null) {
              DatabaseSync.run(sourceDatabase, targetDatabase, request, run, copier, context);
            } else {
              Follower.run(sourceDatabase, targetDatabase, following, copier.watcher());
            }
          }
        },
        options ->
            both.verify(
                ends,
                "",
                Verifier.afterLoad(
                    run,
                    installation.host(),
                    options,
                    request.ifExists() == IfExists.APPEND || request.ifExists() == IfExists.UPSERT),
                context));
  }

  private void copyToQueue(
      Installation installation, Run run, DatabaseUrl from, QueueSync.Target to) {
    log.checkUseForQueue(creating.isAnySet());
    Map<String, String> reading = from.readingAsText(both.sourceOptions);
    reading.putIfAbsent("ignoreCascades", "" + log.shared.ignoresCascades);
    QueueSync sync =
        QueueSync.of(
            from,
            reading,
            both.tables,
            log.start(),
            to,
            new SyncEnds(installation, flags.job).queueOptions(target, to, both.targetOptions));
    installation.connectors().use(to.queue(), sync.writing());
    ConfProp properties = properties(installation, run);
    int parallelism = parallelism();
    String name = nameOf(from, to, both.tables);
    flags.launch(
        installation,
        run,
        new RunFlags.Wishes(
            name,
            text,
            parallelism,
            RateLimit.NONE,
            ErrorLimit.NONE,
            properties,
            passwords(from.address().password(), to.url().password())),
        () -> {},
        (options, copier) -> {
          try (OpenJob job = sync.open(run.contextOfEndless(parallelism, null))) {
            job.copy(copier);
          }
        },
        options -> {
          throw RunFlags.noEndToVerifyAt();
        });
  }

  private ConfProp properties(Installation installation, Run run) {
    ConfProp properties = flags.job.properties(installation, Map.of(), List.of(), run::note);
    if (!properties.errorLimit().orElse(ErrorLimit.NONE).equals(ErrorLimit.NONE)) {
      throw new RefusedException("A sync allows no bad rows. Copy such a table with a job file.");
    }
    return properties;
  }

  private int parallelism() {
    return flags.parallelism(EndFlags.defaultParallelism());
  }

  /** A sync into a queue is one job for each list of tables. */
  static String nameOf(DatabaseUrl from, QueueSync.Target to, List<String> tables) {
    return String.join(
            " ", "sync", shown(from.address().url()), to.url().toString(), String.join(",", tables))
        .strip();
  }

  static String shown(String url) {
    return Secrets.withoutPasswords(url).replaceAll("^jdbc:|[?;].*", "");
  }

  private static Map<String, String> passwords(
      @Nullable String ofSource, @Nullable String ofTarget) {
    Map<String, String> passwords = new HashMap<>();
    Optional.ofNullable(ofSource)
        .ifPresent(password -> passwords.put("CHUNJUN_SOURCE_PASSWORD", password));
    Optional.ofNullable(ofTarget)
        .ifPresent(password -> passwords.put("CHUNJUN_TARGET_PASSWORD", password));
    return passwords;
  }

  static Optional<QueueSync.Target> queue(
      Installation installation, String text, @Nullable Path passwordFile, JobFlags flags) {
    SyncEnds ends = new SyncEnds(installation, flags);
    Optional<DataSource> named = ends.named("TARGET", text);
    if (named.isPresent()) {
      return ends.queue(named.get(), password(installation, "TARGET", passwordFile));
    }
    return QueueSync.Target.parse(
        text,
        value -> Variables.inText(value, "TARGET", flags.parameters.values),
        password(installation, "TARGET", passwordFile),
        installation.connectors());
  }

  static DatabaseUrl url(
      Installation installation,
      String role,
      String text,
      @Nullable Path passwordFile,
      JobFlags flags) {
    Optional<DataSource> named = new SyncEnds(installation, flags).named(role, text);
    if (named.isPresent()) {
      return named
          .get()
          .database(password(installation, role, passwordFile), installation.connectors());
    }
    return DatabaseUrl.parse(
        role,
        text,
        value -> Variables.inText(value, role, flags.parameters.values),
        password(installation, role, passwordFile),
        installation.connectors());
  }

  private static @Nullable String password(
      Installation installation, String role, @Nullable Path file) {
    Optional<String> password =
        file == null || installation.supervised() != null
            ? installation.variable("CHUNJUN_" + role + "_PASSWORD")
            : Optional.of(firstLine(file));
    password.ifPresent(Secrets::register);
    return password.orElse(null);
  }

  private static String firstLine(Path file) {
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      return requireNonNullElse(lines.readLine(), "").replaceFirst("^\uFEFF", "");
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot read the password file " + file + " as UTF-8 text (" + e + ").", e);
    }
  }
}
