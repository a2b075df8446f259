package io.chunjun.clients.cli;

import io.chunjun.clients.cluster.Cluster;
import io.chunjun.clients.cluster.ClusterSettings;
import io.chunjun.clients.job.JobText;
import io.chunjun.clients.run.Lifecycle;
import io.chunjun.clients.terminal.LogFile;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.plugin.Connectors;
import io.chunjun.core.plugin.Jar;
import io.chunjun.restore.Intent;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A command, with all that it took from the machine on which it was typed, for a launcher on a
 * cluster.
 *
 * @param id the same for the same command
 * @param job null for a sync
 * @param environment only the passwords, and the data sources that the command uses
 */
public record Handover(
    String id,
    String name,
    List<String> arguments,
    @Nullable JobText job,
    Map<String, String> environment,
    List<Jar> userJars,
    ClusterSettings cluster)
    implements Serializable {
  /** Runs the command in this process, on the cluster given, and returns its exit code. */
  public int execute(
      Cluster on, Terminal terminal, Path state, Lifecycle lifecycle, Intent intent) {
    environment.values().forEach(Secrets::register);
    Installation installation =
        new Installation(
            Connectors.visibleTo(Handover.class.getClassLoader()),
            Path.of(""),
            terminal,
            environment,
            state,
            new LogFile(state.resolve("logs")),
            on,
            lifecycle,
            List.of(),
            new Installation.Supervised(this, intent));
    return Main.execute(installation, arguments.toArray(String[]::new));
  }

  @Override
  public String toString() {
    return name;
  }
}
