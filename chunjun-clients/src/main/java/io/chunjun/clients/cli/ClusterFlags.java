package io.chunjun.clients.cli;

import io.chunjun.clients.cluster.ClusterSettings;
import io.chunjun.clients.cluster.Mode;
import io.chunjun.core.error.RefusedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Which cluster a command is about. */
public final class ClusterFlags {
  @CommandLine.Option(
      names = {"--mode", "-mode"},
      paramLabel = "MODE",
      description =
          "local (default), standalone, yarn-session, yarn-application, kubernetes-session or"
              + " kubernetes-application.")
  @Nullable String mode;

  @CommandLine.Option(
      names = "--address",
      paramLabel = "HOST:PORT",
      description = "A standalone cluster's REST address.")
  @Nullable String address;

  @CommandLine.Option(
      names = {"--flink-conf-dir", "-flinkConfDir"},
      paramLabel = "DIR",
      description =
          "The folder of the cluster's config.yaml. By default FLINK_CONF_DIR, or conf in"
              + " FLINK_HOME.")
  @Nullable Path flinkConf;

  @CommandLine.Option(
      names = {"--flink-lib-dir", "-flinkLibDir"},
      paramLabel = "DIR",
      description = "Flink's lib folder, for YARN and Kubernetes. By default lib in FLINK_HOME.")
  @Nullable Path flinkLib;

  @CommandLine.Option(
      names = {"--hadoop-conf-dir", "-hadoopConfDir"},
      paramLabel = "DIR",
      description =
          "Hadoop's settings, for YARN. By default HADOOP_CONF_DIR, or etc/hadoop in HADOOP_HOME.")
  @Nullable Path hadoopConf;

  /** An address alone means a standalone cluster. */
  Mode mode() {
    Mode unlessNamed = address == null ? Mode.LOCAL : Mode.STANDALONE;
    Mode chosen = mode == null ? unlessNamed : Mode.parse(mode);
    if (address != null && chosen != Mode.STANDALONE) {
      throw new RefusedException("--address belongs to the mode standalone, not " + chosen + ".");
    }
    return chosen;
  }

  /** bin/chunjun has put the lib folder's flink-dist and Hadoop's folder on the class path. */
  ClusterSettings settings(Installation installation, Map<String, String> flink) {
    if (mode().isYarn() && hadoopConf != null && !Files.isDirectory(hadoopConf)) {
      throw new RefusedException("-hadoopConfDir: there is no folder " + hadoopConf + ".");
    }
    Path folder =
        Optional.ofNullable(flinkConf)
            .or(() -> installation.variable("FLINK_CONF_DIR").map(Path::of))
            .or(
                () ->
                    Optional.ofNullable(flinkLib)
                        .map(lib -> lib.toAbsolutePath().normalize().resolveSibling("conf"))
                        .filter(beside -> Files.exists(beside.resolve("config.yaml"))))
            .or(
                () ->
                    installation
                        .variable("FLINK_HOME")
                        .map(home -> Path.of(home, "conf"))
                        .filter(Files::isDirectory))
            .orElse(null);
    return ClusterSettings.of(mode(), folder, address, flink);
  }

  /** The arguments by which a command in any folder runs there and waits; none for no cluster. */
  public List<String> ofAttachedJobs() {
    if (mode().isApplication()) {
      throw new RefusedException(
          "The server watches its jobs, so it needs a session. Pass --address, or a session's"
              + " --mode.");
    } else if (mode() == Mode.LOCAL) {
      return List.of();
    }
    List<String> arguments = new ArrayList<>();
    arguments.add("--mode=" + mode());
    arguments.add("--conf-prop={\"chunjun.cluster.execution-mode\": \"attached\"}");
    Optional.ofNullable(address).ifPresent(given -> arguments.add("--address=" + given));
    Optional.ofNullable(flinkConf)
        .ifPresent(given -> arguments.add("--flink-conf-dir=" + given.toAbsolutePath()));
    Optional.ofNullable(flinkLib)
        .ifPresent(given -> arguments.add("--flink-lib-dir=" + given.toAbsolutePath()));
    Optional.ofNullable(hadoopConf)
        .ifPresent(given -> arguments.add("--hadoop-conf-dir=" + given.toAbsolutePath()));
    return arguments;
  }

  /** The flags that name the same cluster again. */
  String repeated() {
    if (address != null) {
      return "--address " + address;
    }
    return "--mode "
        + mode()
        + (flinkConf == null ? "" : " -flinkConfDir " + flinkConf)
        + (flinkLib == null ? "" : " -flinkLibDir " + flinkLib)
        + (hadoopConf == null ? "" : " -hadoopConfDir " + hadoopConf)
        + (mode() == Mode.STANDALONE ? "" : " -confProp ...");
  }
}
