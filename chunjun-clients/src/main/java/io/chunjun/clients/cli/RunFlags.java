package io.chunjun.clients.cli;

import io.chunjun.clients.job.Settings;
import io.chunjun.clients.run.Outcome;
import io.chunjun.clients.run.Report;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.run.Summary;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.error.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The options that {@code run} and {@code sync} share, and the ending that they share. */
final class RunFlags {
  /** Where a job runs. */
  enum Mode {
    LOCAL
  }

  @CommandLine.Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "How many splits to copy at a time.")
  @Nullable Integer parallelism;

  @CommandLine.Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write the status and counts as JSON.")
  @Nullable Path report;

  @CommandLine.Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "Where to run: local, in this process.")
  Mode mode = Mode.LOCAL;

  int parallelismOr(int absent) {
    int chosen = parallelism == null ? absent : parallelism;
    if (chosen < 1 || chosen > Settings.MOST_PARALLELISM) {
      throw new RefusedException(
          "--parallelism must be from 1 to " + Settings.MOST_PARALLELISM + ".");
    }
    return chosen;
  }

  boolean reportsTo(Path file) {
    try {
      return report != null && Files.isSameFile(report, file);
    } catch (IOException oneIsMissing) {
      return false;
    }
  }

  /** Does the work, then gives the summary, the report and the exit code. */
  int supervise(Installation installation, Consumer<Run> work) {
    Terminal terminal = installation.terminal();
    if (report != null) {
      Report.reserve(report);
    }
    Run run = new Run(terminal, installation.cluster());
    try {
      work.accept(run);
    } catch (RuntimeException | OutOfMemoryError e) {
      return fail(installation, run, e);
    }
    Outcome outcome = run.outcome();
    String summary =
        outcome.tables().isEmpty()
            ? "The checks passed; no rows were moved."
            : Summary.ofSuccess(outcome);
    if (run.printsRows()) {
      terminal.tell(summary);
    } else {
      terminal.print(summary);
    }
    writeReport(Report.Status.SUCCEEDED, outcome, null);
    return Subcommand.DONE;
  }

  private int fail(Installation installation, Run run, Throwable failure) {
    String message = Failures.describe(failure);
    installation.terminal().tell("error: " + message);
    if (failure instanceof RefusedException && !run.isChanging()) {
      writeReport(Report.Status.REFUSED, run.outcome(), message);
      return Subcommand.REFUSED;
    }
    installation.terminal().tell(Summary.ofFailure(run.outcome()));
    Failures.log(installation, failure);
    writeReport(Report.Status.FAILED, run.outcome(), message);
    return Subcommand.FAILED;
  }

  private void writeReport(Report.Status status, Outcome outcome, @Nullable String error) {
    if (report != null) {
      Report.write(report, status, outcome, error);
    }
  }
}
