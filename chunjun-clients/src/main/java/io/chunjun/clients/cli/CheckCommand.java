package io.chunjun.clients.cli;

import io.chunjun.clients.job.Job;
import io.chunjun.clients.job.JobFile;
import io.chunjun.clients.run.OpenJob;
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
  @CommandLine.Parameters(paramLabel = "JOB", arity = "1..*", description = "The jobs' JSON files.")
  List<Path> files = new ArrayList<>();

  @CommandLine.Option(
      names = "--offline",
      description = "Check only the files, and touch no network.")
  boolean offline;

  @CommandLine.Mixin ParameterFlags parameters = new ParameterFlags();

  @Override
  public int execute(Installation installation) {
    Terminal terminal = installation.terminal();
    int exit = DONE;
    for (Path file : files) {
      try {
        Job job = JobFile.read(file, parameters.values, installation.connectors());
        if (!offline) {
          new OpenJob(job, new Run(installation.host())).close();
        }
        terminal.print("ok ", file);
        job.notes().forEach(note -> terminal.print("  note: " + note));
      } catch (RefusedException e) {
        terminal.print("refused ", file);
        terminal.print(String.valueOf(e.getMessage()).indent(2).stripTrailing());
        exit = REFUSED;
      }
    }
    return exit;
  }
}
