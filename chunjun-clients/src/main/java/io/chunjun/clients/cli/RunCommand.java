package io.chunjun.clients.cli;

import io.chunjun.clients.job.Job;
import io.chunjun.clients.job.JobFile;
import io.chunjun.clients.run.OpenJob;
import io.chunjun.clients.run.RunOptions;
import io.chunjun.core.error.RefusedException;
import java.nio.file.Path;
import picocli.CommandLine;

@CommandLine.Command(name = "run", description = "Run a ChunJun or DataX job file.")
final class RunCommand implements Subcommand {
  @CommandLine.Parameters(paramLabel = "JOB", description = "The job's JSON file.")
  Path file = Path.of("");

  @CommandLine.Mixin ParameterFlags parameters = new ParameterFlags();
  @CommandLine.Mixin RunFlags flags = new RunFlags();

  /** What status calls a job. */
  static String nameOf(Path file) {
    return file.toAbsolutePath().normalize().toString();
  }

  @Override
  public int execute(Installation installation) {
    if (flags.reportsTo(file)) {
      throw new RefusedException("--report names the job file itself. Name another file.");
    }
    return flags.supervise(
        installation,
        run -> {
          Job job = JobFile.read(file, parameters.values, installation.connectors());
          job.notes().forEach(run::note);
          RunOptions options =
              flags.options(run, nameOf(file), job.parallelism(), job.rate(), job.errors());
          if (job.dryRun()) {
            new OpenJob(job, run).close();
            return;
          }
          run.retrying(
              options,
              flags.patience(),
              copier -> {
                try (OpenJob open = new OpenJob(job, run)) {
                  open.copy(copier);
                }
              });
        });
  }
}
