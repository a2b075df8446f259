package io.chunjun.clients.cli;

import static java.util.stream.Collectors.joining;

import io.chunjun.clients.cluster.Mode;
import io.chunjun.clients.job.JobText;
import io.chunjun.core.error.RefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags of ChunJun's launcher that have no counterpart among ours. */
final class ChunJunFlags {
  private static final String SHIPPED =
      "has no effect. The connectors that a job names are shipped from this installation.";

  @CommandLine.Option(
      names = {"-job", "--job"},
      paramLabel = "JOB",
      hidden = true)
  @Nullable String job;

  @CommandLine.Option(
      names = {"-jobType", "--jobType"},
      hidden = true)
  @Nullable String jobType;

  @CommandLine.Option(
      names = {"--runtime-mode", "-runMode"},
      paramLabel = "batch|streaming",
      description = "How Flink runs a SQL job; streaming by default.")
  @Nullable String runMode;

  @CommandLine.Option(
      names = {"-chunjunDistDir", "-remoteChunJunDistDir", "-pluginLoadMode"},
      hidden = true)
  List<String> pluginPlaces = new ArrayList<>();

  @CommandLine.Option(names = "-pj", hidden = true)
  @Nullable String unused;

  @CommandLine.Option(names = "-addShipfile", hidden = true)
  List<String> shipFiles = new ArrayList<>();

  /** Whether these are the arguments of ChunJun's launcher, which has no commands. */
  static boolean areIn(String... arguments) {
    return arguments.length > 0
        && arguments[0].startsWith("-")
        && Stream.of(arguments).anyMatch(argument -> argument.matches("--?(job|mode)(=.*)?"));
  }

  JobText typed(JobText text) {
    if (jobType != null && !jobType.matches("(?i)sync|sql")) {
      throw new RefusedException("-jobType must be sync or sql.");
    }
    return jobType == null
        ? text
        : new JobText(text.file(), text.text(), jobType.equalsIgnoreCase("sql"), text.clock());
  }

  /** The settings of Flink's that these flags stand for. */
  Map<String, String> settings(Mode mode, Consumer<String> notes) {
    Map<String, String> settings = new HashMap<>();
    if (runMode != null && !runMode.matches("(?i)batch|stream(ing)?")) {
      throw new RefusedException("-runMode must be batch or streaming.");
    } else if (runMode != null) {
      settings.put(
          "execution.runtime-mode", runMode.equalsIgnoreCase("batch") ? "BATCH" : "STREAMING");
    }
    if (!shipFiles.isEmpty() && mode == Mode.YARN_APPLICATION) {
      settings.put(
          "yarn.ship-files",
          JobFlags.paths(shipFiles).stream()
              .map(file -> file.toAbsolutePath().toString())
              .collect(joining(";")));
    } else if (!shipFiles.isEmpty()) {
      notes.accept(
          "-addShipfile has no effect. Files are shipped only to a YARN cluster of the job's own.");
    }
    if (!pluginPlaces.isEmpty()) {
      notes.accept("Each of -chunjunDistDir, -remoteChunJunDistDir and -pluginLoadMode " + SHIPPED);
    }
    if (unused != null) {
      notes.accept("-pj has no effect, as in ChunJun. Pass variables with -p.");
    }
    return settings;
  }
}
