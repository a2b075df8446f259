package io.chunjun.clients.cli;

import io.chunjun.clients.sync.DatabaseUrl;
import io.chunjun.clients.verify.DatabaseVerification;
import io.chunjun.clients.verify.Verdict;
import io.chunjun.clients.verify.Verifier;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What says more of a SOURCE and a TARGET than their URLs do. */
final class EndFlags {
  /** More would load a production source harder than anyone expects of a default. */
  private static final int MOST_BY_DEFAULT = 4;

  @CommandLine.Option(
      names = "--tables",
      split = ",",
      paramLabel = "NAME",
      description = "Only these tables; * stands for any text.")
  List<String> tables = new ArrayList<>();

  @CommandLine.Option(
      names = "--source-option",
      paramLabel = "KEY=VALUE",
      description = "A reader option, such as splitSize=50000.")
  Map<String, String> sourceOptions = new LinkedHashMap<>();

  @CommandLine.Option(
      names = "--target-option",
      paramLabel = "KEY=VALUE",
      description = "A writer option, such as zeroDateAsNull=true.")
  Map<String, String> targetOptions = new LinkedHashMap<>();

  @CommandLine.Option(
      names = "--source-password-file",
      paramLabel = "FILE",
      description = "A file whose first line is the source's password.")
  @Nullable Path sourcePasswordFile;

  @CommandLine.Option(
      names = "--target-password-file",
      paramLabel = "FILE",
      description = "The same, for the target.")
  @Nullable Path targetPasswordFile;

  /** Two databases, with their options checked. */
  record Ends(DatabaseUrl from, Options reading, DatabaseUrl to, Options writing) {}

  static int defaultParallelism() {
    return Math.min(MOST_BY_DEFAULT, Runtime.getRuntime().availableProcessors());
  }

  /** Refuses them beside a job file, which has all that itself. */
  void checkUnused() {
    if (!tables.isEmpty()
        || !sourceOptions.isEmpty()
        || !targetOptions.isEmpty()
        || sourcePasswordFile != null
        || targetPasswordFile != null) {
      throw new RefusedException(
          "--tables, and the options and password files of a source or a target, need SOURCE and"
              + " TARGET. A job has its own.");
    }
  }

  DatabaseUrl source(Installation installation, String text, JobFlags flags) {
    return SyncCommand.url(installation, "SOURCE", text, sourcePasswordFile, flags);
  }

  Ends ends(Installation installation, DatabaseUrl from, String target, JobFlags flags) {
    Findings findings = new Findings();
    DatabaseUrl to = SyncCommand.url(installation, "TARGET", target, targetPasswordFile, flags);
    Ends ends =
        new Ends(
            from,
            from.reading(sourceOptions, "--source-option", findings),
            to,
            to.writing(targetOptions, "--target-option", findings));
    findings.refuseIfAny();
    installation.connectors().use(from.connector(), ends.reading);
    installation.connectors().use(to.connector(), ends.writing);
    return ends;
  }

  /** {@code name} is that of a job which follows the source's log. */
  Verdict verify(Ends ends, String name, Verifier verifier, JobContext context) {
    DatabaseUrl to = ends.to;
    // Files are read by a reader's options, of which a writer's share the names.
    Options ofTarget =
        to.access().writesFolders() ? to.reading(targetOptions, "", new Findings()) : ends.writing;
    try (Database source =
            ends.from.access().openSource(ends.from.address(), ends.reading, context);
        Database target = to.access().openSource(to.address(), ofTarget, context)) {
      return new DatabaseVerification(
              source, target, tables, name, FitPolicy.from(ends.writing, null))
          .run(verifier, () -> to.access().openTarget(to.address(), ends.writing, context));
    }
  }
}
