package io.chunjun.examples.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Programs;
import io.chunjun.examples.Cli;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a whole process has cost, as GNU time tells it. The servers' work is not in it. */
record Usage(double seconds, double cpuSeconds, double peakMegabytes) {
  private static final Duration LONGEST = Duration.ofMinutes(30);

  /** Runs a program to its end, which must be a success. */
  static Usage of(ProcessBuilder program) {
    return measure(
        program,
        (time, output) ->
            assertThat(
                    time.onExit()
                        .orTimeout(LONGEST.toSeconds(), TimeUnit.SECONDS)
                        .join()
                        .exitValue())
                .as(output::get)
                .isZero());
  }

  /** Runs a program that has no end, until a condition holds. */
  static Usage until(ProcessBuilder program, Callable<Boolean> isDone) {
    return measure(
        program,
        (time, output) -> {
          await()
              .atMost(LONGEST)
              .pollInterval(Duration.ofMillis(50))
              .until(() -> !time.isAlive() || isDone.call());
          assertThat(time.isAlive()).as(output::get).isTrue();
        });
  }

  private static Usage measure(ProcessBuilder program, BiConsumer<Process, Supplier<String>> wait) {
    File figures = Cli.newPath(".txt").toFile();
    File output = Cli.newPath(".txt").toFile();
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.find("time", "time").toString(),
                "-qf",
                "%e %U %S %M",
                "-o",
                figures.getPath()));
    command.addAll(program.command());
    try {
      Process time =
          program
              .command(command)
              .redirectInput(new File("/dev/null"))
              .redirectErrorStream(true)
              .redirectOutput(output)
              .start();
      try {
        wait.accept(time, () -> contentOf(output));
      } finally {
        time.descendants().forEach(ProcessHandle::destroyForcibly);
        time.onExit().join();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    double[] told =
        Stream.of(contentOf(figures).strip().split(" ")).mapToDouble(Double::parseDouble).toArray();
    return new Usage(told[0], told[1] + told[2], told[3] * 1024 / 1e6);
  }
}
