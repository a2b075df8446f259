package io.chunjun.clients.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.restore.LocalRun;
import io.chunjun.restore.RunStatus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(name = "stop", description = "Stop a run on this machine, with a savepoint.")
final class StopCommand implements Subcommand {
  private static final long SECONDS_TO_STOP = 60;

  @CommandLine.Parameters(
      paramLabel = "RUN",
      arity = "0..1",
      description = "A job's file, or a run's id. Not needed if only one is running.")
  @Nullable String wanted;

  @Override
  public int execute(Installation installation) {
    List<RunStatus> live =
        StatusCommand.matching(installation, wanted).stream()
            .filter(status -> status.liveProcess().isPresent())
            .toList();
    if (live.size() != 1) {
      throw new RefusedException(
          live.isEmpty()
              ? "No such run is running. See \"chunjun status\"."
              : "Several runs are running. Name one: "
                  + live.stream().map(StatusCommand::idOf).collect(joining(", "))
                  + ".");
    }
    RunStatus run = live.get(0);
    run.liveProcess().ifPresent(ProcessHandle::destroy);

    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS_TO_STOP);
    while (!LocalRun.isFree(installation.state(), run.key())) {
      if (System.nanoTime() - deadline > 0) {
        throw new JobFailedException(
            "The run has not stopped after "
                + SECONDS_TO_STOP
                + " seconds. It is safe to kill it.");
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
    installation
        .terminal()
        .print("Stopped " + StatusCommand.idOf(run) + ". Run the same command again to go on.");
    return DONE;
  }
}
