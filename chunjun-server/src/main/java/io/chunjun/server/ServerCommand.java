package io.chunjun.server;

import io.chunjun.clients.cli.ClusterFlags;
import io.chunjun.clients.cli.Installation;
import io.chunjun.clients.cli.Subcommand;
import io.chunjun.clients.plugins.Repository;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionType;
import io.chunjun.server.discovery.Answers;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The command {@code server}. The server's libraries are on the class path only for this one. */
@CommandLine.Command(
    name = "server",
    description = "Serve the HTTP API and the web console.",
    sortOptions = false,
    footer = "%nThe token is CHUNJUN_TOKEN, or else in the file server/token of the state folder.")
public final class ServerCommand implements Subcommand {
  private static final String PARALLEL = "ADDAX_SERVER_PARALLEL";
  private static final int MOST_PARALLEL = 1_000;
  private static final int MOST_PORT = 65_535;

  /** {@code ANSWER} is for the server's own child processes. */
  enum Action {
    START,
    STOP,
    ANSWER
  }

  @CommandLine.Parameters(
      arity = "0..1",
      paramLabel = "start|stop",
      description = "What to do (default start).")
  Action action = Action.START;

  @CommandLine.Option(
      names = Daemon.FLAG,
      description = "Return once it listens, and leave it running.")
  boolean isDaemon;

  @CommandLine.Option(
      names = "--port",
      paramLabel = "N",
      description = "The port (default 10601); 0 takes a free one.")
  int port = 10_601;

  @CommandLine.Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "Where to listen (default 127.0.0.1).")
  String bind = "127.0.0.1";

  @CommandLine.Option(
      names = {"--parallel", "-p"},
      paramLabel = "N",
      description = "The most jobs at once. By default ADDAX_SERVER_PARALLEL, or 30.")
  @Nullable String parallel;

  @CommandLine.Option(
      names = "--job-memory",
      paramLabel = "SIZE",
      description = "The most heap of each job (default 1g).")
  String jobMemory = "1g";

  @CommandLine.Option(
      names = "--keep-runs",
      paramLabel = "N",
      description = "How many ended runs the history keeps (default 10000).")
  int keptRuns = 10_000;

  @CommandLine.Option(
      names = "--repository",
      paramLabel = "FOLDER | URL",
      description = "Where connectors are installed from. By default CHUNJUN_REPOSITORY.")
  @Nullable String repository;

  @CommandLine.Mixin ClusterFlags cluster = new ClusterFlags();

  @Override
  public int execute(Installation installation) {
    Home home = new Home(installation.state().resolve("server"));
    if (action == Action.ANSWER) {
      return Answers.give(installation);
    } else if (action == Action.STOP) {
      new Daemon(installation, home).stop();
    } else {
      Settings settings = settings(installation);
      if (isDaemon) {
        new Daemon(installation, home).start();
      } else {
        Server.serve(installation, home, settings);
      }
    }
    return DONE;
  }

  private Settings settings(Installation installation) {
    Findings findings = new Findings();
    Optional<Long> most =
        OptionType.wholeNumber(1, MOST_PARALLEL)
            .parse(
                Optional.ofNullable(parallel)
                    .or(() -> installation.variable(PARALLEL))
                    .orElse("30"),
                parallel == null ? PARALLEL : "--parallel",
                findings);
    OptionType.wholeNumber(0, MOST_PORT).parse(port, "--port", findings);
    OptionType.wholeNumber(1, Long.MAX_VALUE).parse(keptRuns, "--keep-runs", findings);
    if (!jobMemory.matches("(?i)[1-9]\\d{2,6}m|[1-9]\\d{0,3}g")) {
      findings.problem("--job-memory", "must be a size of 100m or more, such as 512m or 4g.");
    }
    findings.refuseIfAny();
    return new Settings(
        bind,
        port,
        most.orElseThrow().intValue(),
        jobMemory,
        keptRuns,
        Optional.ofNullable(repository)
            .or(() -> installation.variable(Repository.VARIABLE))
            .map(Repository::new),
        cluster.ofAttachedJobs());
  }
}
