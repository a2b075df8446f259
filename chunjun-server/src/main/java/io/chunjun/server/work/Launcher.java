package io.chunjun.server.work;

import com.fasterxml.jackson.databind.JsonNode;
import io.chunjun.clients.cli.Installation;
import io.chunjun.clients.cli.Order;
import io.chunjun.restore.LocalRun;
import io.chunjun.restore.RunStatus;
import io.chunjun.server.Home;
import io.chunjun.server.Settings;
import io.chunjun.server.Wire;
import io.chunjun.server.store.Script;
import io.chunjun.server.store.Source;
import io.chunjun.server.store.Sources;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts commands of the product as child processes. The server itself loads no connector and reads
 * no job, so nothing that these do can take it down.
 */
public final class Launcher {
  public static final String TOKEN = "CHUNJUN_TOKEN";
  public static final String KEY = "CHUNJUN_KEY";

  private static final Logger LOG = LoggerFactory.getLogger(Launcher.class);

  private final Installation installation;
  private final Home work;
  private final Settings settings;
  private final Sources sources;

  public Launcher(Installation installation, Home home, Settings settings, Sources sources) {
    this.installation = installation;
    // A job's name has its folder in it, so that must not change from start to start.
    this.work = new Home(home.resolve("work"));
    this.settings = settings;
    this.sources = sources;
    work.create();
  }

  public static Path script() {
    return Path.of(System.getProperty("chunjun.home"), "bin", "chunjun");
  }

  /** The process of this mark, if it lives. Its number may be another's by now. */
  static Optional<ProcessHandle> find(long pid, String mark) {
    return pid == 0
        ? Optional.empty()
        : ProcessHandle.of(pid)
            .filter(
                process ->
                    process.info().commandLine().orElse("").contains(Order.PROPERTY + "=" + mark));
  }

  /** The process does nothing until it is given its order. */
  Process start(String mark, List<String> arguments, Consumer<ProcessBuilder> redirects)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(script().toString()).directory(work.folder().toFile());
    builder.command().addAll(arguments);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeAll(List.of(TOKEN, KEY));
    environment.put("CHUNJUN_NO_BUILD", "1");
    environment.put("CHUNJUN_STATE_DIR", installation.state().toString());
    environment.put("CHUNJUN_CONNECTORS", installation.connectorsFolder().toString());
    environment.put(
        "CHUNJUN_JAVA_OPTS",
        installation.variable("CHUNJUN_JAVA_OPTS").orElse("")
            + " -Xmx"
            + settings.jobMemory()
            + " -D"
            + Order.PROPERTY
            + "="
            + mark);
    redirects.accept(builder);
    Process process = builder.start();
    try {
      // If the machine's memory runs out, Linux then ends the largest job, and no server.
      Files.writeString(Path.of("/proc/" + process.pid() + "/oom_score_adj"), "1000");
    } catch (IOException e) {
      LOG.debug("This system has no such setting", e);
    }
    return process;
  }

  /** {@code draft} takes the place of the stored data source of its name. */
  Order order(Script script, Optional<Source> draft) {
    Map<String, String> secrets = new HashMap<>();
    Map<String, JsonNode> entries = new LinkedHashMap<>();
    Stream.concat(sources.all().stream(), draft.stream())
        .forEach(source -> entries.put(source.name(), source.forJob(secrets)));
    return new Order(
        script.text(), script.parameters(), Wire.write(entries), secrets, script.masked());
  }

  /**
   * For a process that was killed after its report of success. Its mark would otherwise make the
   * job's next run take itself for that one, and copy nothing.
   */
  void forgetFinished(long pid) {
    LocalRun.all(installation.state()).stream()
        .filter(
            run -> run.state() == RunStatus.State.FINISHING && run.process().startsWith(pid + " "))
        .forEach(run -> LocalRun.forget(installation.state(), run.key()));
  }

  /** A process that has ended meanwhile tells why by its output. */
  static void give(Process process, Order order) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(order.bytes());
    } catch (IOException e) {
      LOG.info("A child process has not taken its order", e);
    }
  }
}
