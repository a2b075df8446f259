package io.chunjun.connector.kit;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A real database server in a temporary folder, on a free loopback port. It ends with the JVM. */
public abstract class Server implements AutoCloseable {
  private static final Duration STARTS_WITHIN = Duration.ofMinutes(2);

  private final Path folder;
  private final int port = Programs.freePort();
  private final AtomicInteger databases = new AtomicInteger();
  private @Nullable Process process;
  private @Nullable ProcessBuilder command;

  Server() {
    try {
      folder = Files.createTempDirectory("chunjun-server-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  public final int port() {
    return port;
  }

  public final TestDatabase newDatabase() {
    String name = "db" + databases.incrementAndGet();
    administer("create database " + name).orThrow();
    return new Hosted(this, name);
  }

  @Override
  public final synchronized void close() {
    if (process != null) {
      stop(process);
      process.onExit().join();
      process = null;
    }
    Programs.run(new ProcessBuilder("rm", "-rf", folder.toString()), "").orThrow();
  }

  /** Ends all of the server's processes as kill -9 does. */
  public final synchronized void kill() {
    Process running = requireNonNull(process);
    // Stopped first, so that it starts no new child meanwhile.
    Programs.run(new ProcessBuilder("sh", "-c", "kill -STOP " + running.pid()), "");
    List<ProcessHandle> children = running.descendants().toList();
    children.forEach(ProcessHandle::destroyForcibly);
    running.destroyForcibly().onExit().join();
    children.forEach(child -> child.onExit().join());
  }

  /** Starts a killed server again, on its data and its port. */
  public final synchronized void restart() {
    start(requireNonNull(command));
  }

  abstract String scheme();

  abstract Programs.Result client(String database, String sql);

  abstract Programs.Result administer(String sql);

  abstract void stop(Process server);

  final Path folder() {
    return folder;
  }

  final synchronized void start(ProcessBuilder server) {
    command = server;
    File log = folder.resolve("server.log").toFile();
    try {
      Process started = server.redirectErrorStream(true).redirectOutput(log).start();
      process = started;
      await()
          .pollInterval(Duration.ofMillis(50))
          .atMost(STARTS_WITHIN)
          .until(() -> !started.isAlive() || administer("select 1").exit() == 0);
      if (!started.isAlive()) {
        throw new IllegalStateException("The server stopped: " + Files.readString(log.toPath()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Hosted(Server server, String name) implements TestDatabase {
    @Override
    public String connector() {
      return server.scheme();
    }

    @Override
    public String jdbcUrl() {
      return "jdbc:" + connector() + "://127.0.0.1:" + server.port + "/" + name;
    }

    @Override
    public String url() {
      return connector() + "://" + USER + ":" + PASSWORD + "@127.0.0.1:" + server.port + "/" + name;
    }

    @Override
    public Programs.Result attempt(String sql) {
      return server.client(name, sql);
    }
  }
}
