package io.chunjun.examples.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.clients.cli.Installation;
import io.chunjun.clients.cli.Main;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/** An endless job that runs in this JVM, which is quick, while the test goes on. */
public final class Running implements AutoCloseable {
  static final String STARTED = "first position in the log";
  private static final String CHECKPOINTS = "{\"execution.checkpointing.interval\": \"300ms\"}";

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final PrintStream original = System.out;
  private final Installation installation;
  private final CompletableFuture<Integer> exit;

  public Running(Path job, Object... flags) {
    System.setOut(new PrintStream(out, true, UTF_8));
    installation =
        Installation.of(
            Cli.CHECKOUT.resolve("target/dist/connectors"),
            Terminal.plain(System.out, new PrintStream(err, true, UTF_8)),
            Map.of("CHUNJUN_STATE_DIR", Cli.SCRATCH.resolve("state").toString()),
            Cli.CLUSTER);
    String[] arguments = Stream.of(command(job, flags)).map(String::valueOf).toArray(String[]::new);
    exit =
        CompletableFuture.supplyAsync(
            () -> Main.execute(installation, arguments), task -> new Thread(task).start());
  }

  /** Starts a job's first run, and waits until whatever is committed from now on will be read. */
  public static Running started(Path job, Object... flags) {
    Running running = new Running(job, flags);
    try {
      running.untilItSays(STARTED);
      return running;
    } catch (RuntimeException | AssertionError e) {
      running.close();
      throw e;
    }
  }

  /** Starts one of the example jobs. */
  static Running example(String name, TestDatabase source, TestDatabase target) {
    return started(
        Cli.CHECKOUT.resolve("chunjun-examples/jobs").resolve(name),
        "-p",
        "source=" + source.jdbcUrl(),
        "-p",
        "target=" + target.jdbcUrl(),
        "-p",
        "user=" + TestDatabase.USER,
        "-p",
        "password=" + TestDatabase.PASSWORD);
  }

  /** The command line of a job that takes checkpoints often, unless the flags say otherwise. */
  public static Object[] command(Path job, Object... flags) {
    Stream<Object> often =
        List.of(flags).contains("-confProp") ? Stream.of() : Stream.of("-confProp", CHECKPOINTS);
    return Stream.of(Stream.<Object>of("run", job), often, Stream.of(flags))
        .flatMap(part -> part)
        .toArray();
  }

  public void untilItSays(String words) {
    until(() -> assertThat(err.toString(UTF_8)).contains(words));
  }

  public void untilRows(TestDatabase database, String query, String expected) {
    until(() -> assertThat(database.sql(query)).isEqualTo(expected));
  }

  /** Returns what is printed once that has so many lines. */
  public List<String> printed(int lines) {
    until(() -> assertThat(out.toString(UTF_8)).hasLineCount(lines).endsWith("\n"));
    return out.toString(UTF_8).lines().toList();
  }

  /** Waits for the job to end by itself. */
  public Cli.Result result() {
    int code = exit.orTimeout(2, TimeUnit.MINUTES).join();
    return new Cli.Result(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** As a signal does. */
  @Override
  public void close() {
    try {
      installation.lifecycle().requestStop();
      assertThat(result().all()).doesNotContain(TestDatabase.PASSWORD);
    } finally {
      System.setOut(original);
    }
  }

  private void until(Runnable assertion) {
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(50))
          .untilAsserted(
              () -> {
                if (exit.isDone()) {
                  throw new IllegalStateException("The job has ended: " + err.toString(UTF_8));
                }
                assertion.run();
              });
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(e.getMessage() + "\nThe job has said: " + err.toString(UTF_8), e);
    }
  }
}
