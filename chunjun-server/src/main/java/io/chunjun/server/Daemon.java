package io.chunjun.server;

import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.clients.cli.Installation;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.server.work.Launcher;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Starts the server in the background, and stops it wherever it was started. */
record Daemon(Installation installation, Home home) {
  static final String FLAG = "--daemon";

  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final String OUTPUT = "server.out";

  void start() {
    if (home.isLocked()) {
      throw Server.runningAlready(home);
    }
    List<String> command = new ArrayList<>(List.of("nohup", Launcher.script().toString()));
    installation.arguments().stream().filter(word -> !word.startsWith(FLAG)).forEach(command::add);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(home.resolve(OUTPUT).toFile());
    builder.environment().put("CHUNJUN_NO_BUILD", "1");
    Process server;
    try {
      server = builder.start();
    } catch (IOException e) {
      throw home.unusable(e);
    }
    Supplier<Optional<String>> address =
        () ->
            home.listener()
                .filter(listener -> listener.pid() == server.pid())
                .map(Home.Listener::address)
                .filter(text -> !text.isEmpty());
    waitFor(() -> !server.isAlive() || address.get().isPresent(), "started");
    if (!server.isAlive()) {
      throw new RefusedException(
          home.read(OUTPUT)
              .orElse("The server has ended at once.")
              .replaceFirst("(?m)^error: ", ""));
    }
    Server.greet(installation, home, address.get().orElseThrow());
  }

  void stop() {
    if (!home.isLocked()) {
      throw new RefusedException(
          "No server is running on "
              + home.folder()
              + ". Is CHUNJUN_STATE_DIR as it was for the server?");
    }
    home.listener()
        .flatMap(listener -> ProcessHandle.of(listener.pid()))
        .ifPresent(ProcessHandle::destroy);
    waitFor(() -> !home.isLocked(), "stopped");
    installation
        .terminal()
        .print("The server has stopped. Its next start goes on with any job that was running.");
  }

  private void waitFor(BooleanSupplier condition, String what) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new JobFailedException(
            "The server has not "
                + what
                + " after "
                + PATIENCE.toSeconds()
                + " seconds. It is safe to kill it.");
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }
}
