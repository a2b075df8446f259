package io.chunjun.examples.follow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.clients.cli.Installation;
import io.chunjun.clients.cli.Main;
import io.chunjun.clients.run.Lifecycle;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** A source, a target, and {@code sync --follow} between them, running in this JVM. */
public final class Mirror implements AutoCloseable {
  public final TestDatabase source;
  public final TestDatabase target;

  private final Path state = Cli.newPath("");
  private final ByteArrayOutputStream said = new ByteArrayOutputStream();
  private List<Object> command;
  private Lifecycle lifecycle = new Lifecycle();
  private CompletableFuture<Integer> exit = CompletableFuture.completedFuture(0);
  private int beats;

  public Mirror(Engine from, Engine to, String sql) {
    this(from.logging(sql), to.empty());
  }

  /** The source gets a table beat, by which a test sees how far the job has come. */
  public Mirror(TestDatabase source, TestDatabase target) {
    this.source = source;
    this.target = target;
    this.command = List.of("sync", source.url(), target.url(), "--follow");
    source.sql("create table beat (id int primary key, n int); insert into beat values (1, 0)");
  }

  /** From now on the command is that of a job file. */
  public Mirror running(Path job) {
    command = List.of("run", job);
    return this;
  }

  public Mirror start(Object... flags) {
    said.reset();
    PrintStream stream = new PrintStream(said, true, UTF_8);
    Installation installation =
        Installation.of(
            Cli.CHECKOUT.resolve("target/dist/connectors"),
            Terminal.plain(stream, stream),
            Map.of("CHUNJUN_STATE_DIR", state.toString()),
            Cli.CLUSTER);
    String[] arguments =
        Stream.concat(command.stream(), Stream.of(flags))
            .map(String::valueOf)
            .toArray(String[]::new);
    lifecycle = installation.lifecycle();
    exit =
        CompletableFuture.supplyAsync(
            () -> Main.execute(installation, arguments), task -> new Thread(task).start());
    return this;
  }

  /**
   * Waits until the copy is over and the log has passed it. The first beat can come by the copy.
   */
  public Mirror live() {
    return catchUp().catchUp().catchUp();
  }

  /** Runs statements in the source, and waits until the job has come past them. */
  public Mirror change(String sql) {
    source.sql(sql);
    return catchUp();
  }

  public Mirror catchUp() {
    String beat = "" + ++beats;
    source.sql("update beat set n = " + beat);
    return until(() -> target.sql("select n from beat").equals(beat));
  }

  /** Waits until a query gives the same rows in both databases. */
  public Mirror agree(String query) {
    String expected = source.sql(query);
    return shows(query, expected);
  }

  public Mirror shows(String query, String expected) {
    waitFor(() -> assertThat(target.sql(query)).as("%s%n%s", query, said).isEqualTo(expected));
    return this;
  }

  public Mirror says(String words) {
    waitFor(() -> assertThat(said()).contains(words));
    return this;
  }

  public Mirror until(BooleanSupplier condition) {
    waitFor(() -> assertThat(condition.getAsBoolean()).as(said()).isTrue());
    return this;
  }

  public boolean isRunning() {
    return !exit.isDone();
  }

  public String said() {
    return said.toString(UTF_8);
  }

  /** Waits for the command to end by itself. */
  public Cli.Result result() {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(20))
        .untilAsserted(() -> assertThat(exit).as(said()).isDone());
    return new Cli.Result(exit.join(), said(), said());
  }

  public Cli.Result stop() {
    lifecycle.requestStop();
    return result().succeeded();
  }

  public Cli.Result reset(Object... flags) {
    Stream<Object> what = command.stream().skip(1).limit(2);
    return Cli.runWith(
        Map.of("CHUNJUN_STATE_DIR", state.toString()),
        Stream.of(Stream.<Object>of("reset"), what, Stream.of(flags))
            .flatMap(part -> part)
            .toArray());
  }

  public Path state() {
    return state;
  }

  @Override
  public void close() {
    lifecycle.requestStop();
    result();
    reset().succeeded();
  }

  private void waitFor(ThrowingRunnable assertion) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(40))
        .failFast(() -> assertThat(exit).as("The job has ended: %s", said).isNotDone())
        .ignoreException(IllegalStateException.class)
        .untilAsserted(assertion);
  }
}
