package io.chunjun.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.clients.cli.Installation;
import io.chunjun.clients.cli.Main;
import io.chunjun.clients.cluster.LocalCluster;
import io.chunjun.clients.terminal.LogFile;
import io.chunjun.clients.terminal.Terminal;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.logging.Level;
import java.util.stream.Stream;

/** Runs the command line on the packaged connector jars. */
public final class Cli {
  public static final Path CHECKOUT = Path.of(System.getProperty("chunjun.checkout"));
  public static final Path SCRATCH = scratch();
  public static final LocalCluster CLUSTER = new LocalCluster();

  static {
    new LogFile(SCRATCH.resolve("logs")).install(Level.WARNING);
    Runtime.getRuntime().addShutdownHook(new Thread(CLUSTER::close));
  }

  /** How a command ended. {@code out} is standard output; {@code all} has the errors too. */
  public record Result(int exit, String out, String all) {
    public Result succeeded() {
      return ended(0);
    }

    /** Asserts exit 1, a short message, and these words in it. */
    public Result failed(String... words) {
      return ended(1).says(words);
    }

    /** Asserts exit 2, a short message, and these words in it. */
    public Result refused(String... words) {
      return ended(2).says(words);
    }

    private Result ended(int expected) {
      assertThat(exit).as(all).isEqualTo(expected);
      assertThat(all).doesNotContain(TestDatabase.PASSWORD, "\tat ");
      return this;
    }

    private Result says(String... words) {
      Stream.of(words).forEach(word -> assertThat(all).contains(word));
      assertThat(all.lines().count()).as(all).isLessThanOrEqualTo(25);
      return this;
    }
  }

  private Cli() {}

  /** Runs in this JVM, which is quick. */
  public static Result run(Object... arguments) {
    return runWith(Map.of(), arguments);
  }

  public static synchronized Result runWith(Map<String, String> variables, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    PrintStream original = System.out;
    System.setOut(new PrintStream(out, true, UTF_8));
    try {
      Map<String, String> environment = new HashMap<>(variables);
      environment.putIfAbsent("CHUNJUN_STATE_DIR", SCRATCH.resolve("state").toString());
      Terminal terminal = Terminal.plain(System.out, new PrintStream(err, true, UTF_8));
      Installation installation =
          Installation.of(
              CHECKOUT.resolve("target/dist/connectors"), terminal, environment, CLUSTER);
      int exit =
          Main.execute(
              installation, Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
      return new Result(exit, out.toString(UTF_8), err.toString(UTF_8) + out.toString(UTF_8));
    } finally {
      System.setOut(original);
    }
  }

  /** Runs bin/chunjun as a process of its own. Both streams are in {@code out}. */
  public static Result launch(Map<String, String> variables, Object... arguments) {
    Programs.Result result = Programs.run(process(variables, arguments), "");
    return new Result(result.exit(), result.output(), result.output());
  }

  public static ProcessBuilder process(Map<String, String> variables, Object... arguments) {
    ProcessBuilder process = new ProcessBuilder(CHECKOUT.resolve("bin/chunjun").toString());
    Stream.of(arguments).map(String::valueOf).forEach(process.command()::add);
    process.environment().put("CHUNJUN_NO_BUILD", "1");
    process.environment().put("CHUNJUN_STATE_DIR", SCRATCH.resolve("state").toString());
    process.environment().putAll(variables);
    return process;
  }

  /** A path in the scratch folder at which there is nothing yet. */
  public static Path newPath(String suffix) {
    return SCRATCH.resolve(UUID.randomUUID() + suffix);
  }

  public static Path file(String suffix, String text) {
    try {
      return Files.writeString(newPath(suffix), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path scratch() {
    try {
      Path target = Files.createDirectories(CHECKOUT.resolve("chunjun-examples/target"));
      return Files.createTempDirectory(target, "scratch-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
