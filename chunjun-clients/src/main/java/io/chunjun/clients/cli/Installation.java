package io.chunjun.clients.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.clients.cluster.Cluster;
import io.chunjun.clients.cluster.LocalCluster;
import io.chunjun.clients.job.JobText;
import io.chunjun.clients.run.Host;
import io.chunjun.clients.run.Lifecycle;
import io.chunjun.clients.terminal.LogFile;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.plugin.Connectors;
import io.chunjun.core.plugin.Jar;
import io.chunjun.restore.Intent;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the commands need from the process around them.
 *
 * @param product the jar with our own classes, which is shipped to clusters
 * @param state the folder for logs and other local state
 * @param cluster the one for the mode local or, in a supervised launcher, for any mode
 * @param arguments the command line that is being run
 * @param supervised null unless this launcher runs on a cluster
 */
public record Installation(
    Connectors connectors,
    Path product,
    Terminal terminal,
    Map<String, String> environment,
    Path state,
    LogFile log,
    Cluster cluster,
    Lifecycle lifecycle,
    List<String> arguments,
    @Nullable Supervised supervised) {
  private static final String CONNECTORS = "CHUNJUN_CONNECTORS";

  /**
   * What a launcher on a cluster was given; the intent replaces the command's unless it is
   * automatic.
   */
  public record Supervised(Handover handover, Intent intent) {}

  public static Installation of(
      Path connectorsFolder,
      Terminal terminal,
      Map<String, String> environment,
      LocalCluster cluster) {
    Path state = stateFolder(environment);
    return new Installation(
        Connectors.in(variable(environment, CONNECTORS).map(Path::of).orElse(connectorsFolder)),
        connectorsFolder.toAbsolutePath().resolveSibling("flink").resolve("chunjun-flink.jar"),
        terminal,
        environment,
        state,
        new LogFile(state.resolve("logs")),
        cluster,
        new Lifecycle(),
        List.of(),
        null);
  }

  /** On a cluster, the shipped jar from which these classes come. */
  public static Path ownJar() {
    return Jar.pathOf(Installation.class.getProtectionDomain().getCodeSource().getLocation());
  }

  public Host host() {
    return new Host(terminal, connectors, state, lifecycle);
  }

  public Path connectorsFolder() {
    return variable(CONNECTORS)
        .map(Path::of)
        .orElse(product.resolve("../../connectors"))
        .toAbsolutePath()
        .normalize();
  }

  /** The job that a command names, unless the server has given its text. */
  public JobText job(String place) {
    return environment.containsKey(Order.JOB)
        ? JobText.of(place, environment.getOrDefault(Order.JOB, "").getBytes(UTF_8))
        : JobText.read(place);
  }

  Optional<Handover> handover() {
    return Optional.ofNullable(supervised).map(Supervised::handover);
  }

  Installation running(String... command) {
    return new Installation(
        connectors,
        product,
        terminal,
        environment,
        state,
        log,
        cluster,
        lifecycle,
        List.of(command),
        supervised);
  }

  /** An environment variable, unless it is missing or empty. */
  public Optional<String> variable(String name) {
    return variable(environment, name);
  }

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  private static Path stateFolder(Map<String, String> environment) {
    String home = variable(environment, "HOME").orElseGet(() -> System.getProperty("user.home"));
    String xdg = variable(environment, "XDG_STATE_HOME").orElse(home + "/.local/state");
    return Path.of(variable(environment, "CHUNJUN_STATE_DIR").orElse(xdg + "/chunjun"))
        .toAbsolutePath();
  }
}
