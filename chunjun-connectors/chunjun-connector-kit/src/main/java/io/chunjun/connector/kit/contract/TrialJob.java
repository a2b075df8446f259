package io.chunjun.connector.kit.contract;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.core.flink.CrashPoint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/** One job file of a test, and its runs. A failure quotes what the last run has printed. */
final class TrialJob {
  private static final Duration PATIENCE =
      Duration.ofSeconds(Long.getLong("chunjun.kit.seconds", 120));

  private final Launcher launcher;
  private final Path state;
  private final Path file;
  private final List<String> secrets;
  private Launcher.@Nullable Execution last;
  private boolean leavesState;

  TrialJob(Launcher launcher, Path state, Path file, List<String> secrets) {
    this.launcher = launcher;
    this.state = state;
    this.file = file;
    this.secrets = secrets;
  }

  /** Runs it to its end, and returns what it has printed. */
  String run() {
    return command(0, "run");
  }

  /** Asserts that it is refused in a few lines, and returns them. */
  String refusal(String... flags) {
    String output = command(2, "run", flags);
    assertThat(output.lines().count()).as(output).isLessThanOrEqualTo(25);
    return output;
  }

  String command(int exit, String name, String... flags) {
    launch(null, name, flags);
    return ended(exit);
  }

  /** Runs the command {@code target} on it. */
  String target(int exit, String... words) {
    last =
        launcher.start(
            state,
            null,
            Stream.of(List.of("target"), List.of(words), List.of(file.toString()))
                .flatMap(List::stream)
                .toList());
    return ended(exit);
  }

  void start(@Nullable CrashPoint crash) {
    leavesState = true;
    // A JSON job has no SET, and some of its readers commit at checkpoints.
    launch(crash, "run", "-confProp", "{\"execution.checkpointing.interval\": 200}");
  }

  /** Runs it until it crashes, doing something again and again meanwhile. */
  String crash(CrashPoint point, Runnable meanwhile) {
    start(point);
    waitFor(
        "a crash " + point,
        () -> {
          meanwhile.run();
          return !isAlive();
        });
    assertThat(output()).as("The job must reach the crash").contains(point.announcement());
    assertThat(requireNonNull(last).exit()).as(output()).isNotZero();
    return cleanOutput();
  }

  /** Waits while it runs. */
  void until(String what, Callable<Boolean> condition) {
    waitFor(what, () -> !isAlive() || condition.call());
    assertThat(isAlive()).as("The job ended before %s:%n%s", what, output()).isTrue();
  }

  /** Stops a job that has no end. */
  String stop() {
    requireNonNull(last).stop();
    return ended(0);
  }

  /** Ends its run, and has the systems forget it. */
  void discard() {
    if (isAlive()) {
      requireNonNull(last).stop();
      waitFor("its end", () -> !isAlive());
    }
    if (leavesState) {
      command(0, "reset");
    }
  }

  private void launch(@Nullable CrashPoint crash, String name, String... flags) {
    last =
        launcher.start(
            state,
            crash,
            Stream.concat(Stream.of(name, file.toString()), Stream.of(flags)).toList());
  }

  private String ended(int exit) {
    waitFor("its end", () -> !isAlive());
    assertThat(requireNonNull(last).exit())
        .as("The exit code after:%n%s", output())
        .isEqualTo(exit);
    return cleanOutput();
  }

  private String cleanOutput() {
    String output = output();
    assertThat(output).doesNotContain("\tat ");
    assertThat(secrets.stream().anyMatch(output::contains)).as("A secret is printed").isFalse();
    return output;
  }

  private void waitFor(String what, Callable<Boolean> condition) {
    try {
      await()
          .pollInSameThread()
          .dontCatchUncaughtExceptions()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(40))
          .atMost(PATIENCE)
          .until(condition);
    } catch (ConditionTimeoutException e) {
      throw new AssertionError("Waited in vain for " + what + ". The job printed:\n" + output(), e);
    }
  }

  private boolean isAlive() {
    return last != null && last.isAlive();
  }

  private String output() {
    return requireNonNull(last).output();
  }
}
