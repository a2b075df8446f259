package io.chunjun.clients.cli;

import io.chunjun.clients.job.JobText;
import io.chunjun.clients.job.Web;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.error.RefusedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
    name = "check",
    description = "Check job files, and their logins, tables and columns, without moving rows.")
final class CheckCommand implements Subcommand {
  @CommandLine.Parameters(paramLabel = "JOB", arity = "1..*", description = "The jobs' files.")
  List<String> files = new ArrayList<>();

  @CommandLine.Option(
      names = "--offline",
      description = "Check only the files, and touch no network.")
  boolean offline;

  @CommandLine.Mixin JobFlags flags = new JobFlags();

  @Override
  public int execute(Installation installation) {
    Terminal terminal = installation.terminal();
    int exit = DONE;
    if (offline) {
      flags.leaveSecretsUnread(installation);
    }
    for (String file : files) {
      try {
        if (offline && Web.isUrl(file)) {
          throw new RefusedException("--offline touches no network. Download the job first.");
        }
        Run run = Run.silent(installation.host());
        ParsedJob job = new ParsedJob(JobText.read(file), flags, installation, run);
        if (offline) {
          job.checkOffline();
        } else {
          job.check();
        }
        judge(terminal, "ok ", file);
        run.outcome().notes().forEach(note -> terminal.print("  note: " + note));
      } catch (RefusedException e) {
        judge(terminal, "refused ", file);
        terminal.print(String.valueOf(e.getMessage()).indent(2).stripTrailing());
        exit = REFUSED;
      }
    }
    return exit;
  }

  private static void judge(Terminal terminal, String verdict, String job) {
    if (Web.isUrl(job)) {
      terminal.print(verdict + Web.shown(job));
    } else {
      terminal.print(verdict, Path.of(job));
    }
  }
}
