package io.chunjun.clients.cli;

import io.chunjun.clients.cluster.LocalCluster;
import io.chunjun.clients.run.Host;
import io.chunjun.clients.run.Lifecycle;
import io.chunjun.clients.terminal.LogFile;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.plugin.Connectors;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What the commands need from the process around them.
 *
 * @param state the folder for logs and other local state
 */
public record Installation(
    Connectors connectors,
    Terminal terminal,
    Map<String, String> environment,
    Path state,
    LogFile log,
    LocalCluster cluster,
    Lifecycle lifecycle) {

  public static Installation of(
      Path connectorsFolder,
      Terminal terminal,
      Map<String, String> environment,
      LocalCluster cluster) {
    Path state = stateFolder(environment);
    return new Installation(
        Connectors.in(connectorsFolder),
        terminal,
        environment,
        state,
        new LogFile(state.resolve("logs")),
        cluster,
        new Lifecycle());
  }

  public Host host() {
    return new Host(terminal, cluster, connectors, state, lifecycle);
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
