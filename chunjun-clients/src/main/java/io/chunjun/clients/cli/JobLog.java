package io.chunjun.clients.cli;

import io.chunjun.clients.job.Reporting;
import io.chunjun.clients.run.Run;
import io.chunjun.clients.terminal.LogLevel;
import io.chunjun.core.option.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Sets the log up as the command line or, after that, the job asks. */
final class JobLog {
  private JobLog() {}

  static void open(Installation installation, DataXFlags flags, Optional<Options> ofJob, Run run) {
    if (flags.logFolder == null && flags.logLevel == null && ofJob.isEmpty()) {
      return;
    } else if (installation.supervised() != null) {
      run.note("The log's settings have no effect. A detached job writes to the cluster's log.");
      return;
    }
    Optional<Path> folder =
        Optional.ofNullable(flags.logFolder).or(() -> ofJob.flatMap(l -> l.find(Reporting.FOLDER)));
    LogLevel level =
        Optional.ofNullable(flags.logLevel)
            .or(() -> ofJob.map(log -> log.get(Reporting.LEVEL)))
            .orElse(LogLevel.INFO);
    try {
      installation
          .log()
          .configure(
              folder.orElse(null),
              level,
              ofJob.flatMap(log -> log.find(Reporting.LAYOUT)).orElse(null));
    } catch (IOException e) {
      run.note("The log stays in the state folder, as its own cannot be written (" + e + ").");
    }
    installation.terminal().copyTo(installation.log()::said);
  }
}
