package io.chunjun.examples.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Programs;
import io.chunjun.examples.Cli;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A JobManager and TaskManagers as processes of their own, with only what Flink's distribution has
 * on their class path.
 */
public final class FlinkCluster implements AutoCloseable {
  private static final Pattern NOT_FLINKS =
      Pattern.compile(
          "(chunjun|guava|failureaccess|jackson|picocli|flink-rpc-akka\\.|flink-table-planner\\.).*");
  private static final int SLOTS = 3;

  private final Path folder = Cli.newPath("");
  private final int port = Programs.freePort();
  private final List<Path> lib;
  private final Process jobManager;
  private final List<Process> taskManagers = new ArrayList<>();
  private final HttpClient http = HttpClient.newHttpClient();

  /** The jars are those that a user has put into its lib folder. */
  public FlinkCluster(int size, Path... ownJars) throws IOException {
    this(size, UnaryOperator.identity(), ownJars);
  }

  private FlinkCluster(int size, UnaryOperator<String> edit, Path... ownJars) throws IOException {
    lib = Stream.concat(flinkJars().stream(), Stream.of(ownJars)).toList();
    Files.createDirectories(folder);
    Files.writeString(
        folder.resolve("config.yaml"),
        edit.apply(
            """
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            rest.port: %d
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.rpc.port: %d
            jobmanager.bind-host: 127.0.0.1
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            taskmanager.numberOfTaskSlots: %d
            taskmanager.load-balance.mode: SLOTS
            taskmanager.cpu.cores: 1
            taskmanager.memory:
              task: {heap.size: 256m, off-heap.size: 0m}
              framework: {heap.size: 128m, off-heap.size: 128m}
              managed.size: 256m
              network: {min: 64m, max: 64m}
              jvm-metaspace.size: 256m
              jvm-overhead: {min: 192m, max: 192m}
            heartbeat: {interval: 500ms, timeout: 20s}
            io.tmp.dirs: %4$s
            web.tmpdir: %4$s
            execution.checkpointing.dir: file://%4$s/checkpoints
            """
                .formatted(port, Programs.freePort(), SLOTS, folder)));
    jobManager = start("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
    grow(size);
  }

  /** One TaskManager, and no folder for checkpoints. */
  static FlinkCluster withoutCheckpoints() throws IOException {
    return new FlinkCluster(1, text -> text.replaceFirst("execution.checkpointing.dir.*", ""));
  }

  static List<Path> flinkJars() throws IOException {
    try (Stream<Path> jars = Files.list(Cli.CHECKOUT.resolve("target/dist/lib"))) {
      return Stream.concat(
              jars.filter(jar -> !NOT_FLINKS.matcher(jar.getFileName().toString()).matches()),
              Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                  .filter(jar -> jar.matches(".*flink-(rpc-akka|table-planner)-loader.*"))
                  .map(Path::of))
          .toList();
    }
  }

  public String address() {
    return "127.0.0.1:" + port;
  }

  Path folder() {
    return folder;
  }

  List<Path> lib() {
    return lib;
  }

  List<Process> processes() {
    return Stream.concat(Stream.of(jobManager), taskManagers.stream()).toList();
  }

  /** Returns once there are so many TaskManagers, all idle. */
  void grow(int size) throws IOException {
    while (taskManagers.size() < size) {
      taskManagers.add(start("org.apache.flink.runtime.taskexecutor.TaskManagerRunner"));
    }
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(get("/overview"))
                    .contains(
                        "\"taskmanagers\":" + size,
                        "\"slots-available\":" + size * SLOTS,
                        "\"jobs-running\":0"));
  }

  /** As kill -9, to the TaskManager on which a task of this name last started. */
  void killTaskManagerOf(String task) throws IOException {
    String latest = "";
    Process victim = null;
    for (Process each : taskManagers) {
      String start =
          Files.readAllLines(logOf(each)).stream()
              .filter(line -> line.contains(task) && line.endsWith("to RUNNING."))
              .reduce("", (earlier, later) -> later);
      if (start.compareTo(latest) > 0) {
        latest = start;
        victim = each;
      }
    }
    requireNonNull(victim, task).destroyForcibly().onExit().join();
    taskManagers.remove(victim);
  }

  public String get(String path) throws IOException {
    HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + address() + path)).build();
    return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join().body();
  }

  /** As Flink's own "stop" command, for the one running job. The savepoint goes into the folder. */
  void stopWithSavepoint(Path into) throws IOException {
    String id = get("/jobs").replaceFirst("(?s).*\"id\":\"(\\w+)\",\"status\":\"RUNNING\".*", "$1");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address() + "/jobs/" + id + "/stop"))
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "{\"targetDirectory\": \"" + into.toUri() + "\"}"))
            .build();
    assertThat(http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join().body())
        .contains("request-id");
  }

  /** What all processes have logged, the dead ones too. */
  String logs() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".log")).toList()) {
        text.append(Files.readString(file));
      }
    }
    return text.toString();
  }

  @Override
  public void close() {
    processes().forEach(process -> process.destroyForcibly().onExit().join());
  }

  private Path logOf(Process process) {
    return folder.resolve(process.pid() + ".log");
  }

  /** Soft references are cleared at once, so that a collection shows what is really kept. */
  private Process start(String main) throws IOException {
    Path log = folder.resolve(UUID.randomUUID() + ".starting");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-Djava.io.tmpdir=" + folder,
                "-Djava.util.logging.SimpleFormatter.format=%1$tQ %5$s%6$s%n",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-cp",
                lib.stream().map(Path::toString).collect(joining(File.pathSeparator)),
                main,
                "--configDir",
                folder.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Files.move(log, logOf(process));
    return process;
  }
}
