package io.chunjun.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A command that runs as a process of its own while the test goes on. */
public final class Background implements AutoCloseable {
  private final Path output = Cli.newPath(".txt");
  private final Process process;

  public Background(Object... arguments) {
    this(Map.of(), arguments);
  }

  private Background(Map<String, String> variables, Object[] arguments) {
    try {
      process =
          Cli.process(variables, arguments)
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Background with(Map<String, String> variables, Object... arguments) {
    return new Background(variables, arguments);
  }

  /** Fails with the command's output if that ends first. */
  public void until(Callable<Boolean> condition) {
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(150))
        .ignoreExceptions()
        .until(() -> !process.isAlive() || condition.call());
    assertThat(process.isAlive()).as(said()).isTrue();
  }

  public Cli.Result result() {
    int exit = process.onExit().orTimeout(4, TimeUnit.MINUTES).join().exitValue();
    return new Cli.Result(exit, said(), said());
  }

  /** As kill -9. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  public String said() {
    try {
      return Files.readString(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
