package io.chunjun.server.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.clients.cli.Order;
import io.chunjun.server.Refusal;
import io.chunjun.server.Wire;
import io.chunjun.server.discovery.Item;
import io.chunjun.server.discovery.Question;
import io.chunjun.server.store.Script;
import io.chunjun.server.store.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs the short commands whose answers a request waits for. */
public final class Errands {
  private static final int MOST_AT_ONCE = 6;
  private static final Duration LONGEST_QUEUE = Duration.ofSeconds(20);
  private static final Duration LONGEST_WORK = Duration.ofMinutes(3);
  private static final int MOST_OUTPUT_BYTES = 16 << 20;
  private static final String DRAFT = "job";

  private final Launcher launcher;
  private final Semaphore turns = new Semaphore(MOST_AT_ONCE, true);
  private final Semaphore submissions =
      new Semaphore(Runtime.getRuntime().availableProcessors(), true);

  /** What {@code check} has found. {@code reasons} are those of a job that it could not read. */
  public record Findings(
      String job, boolean ok, List<String> reasons, List<Item> items, List<String> notes) {}

  /** The first dirty rows of a job. */
  public record DirtyRows(List<JsonNode> rows, boolean more) {}

  /** Both streams, and whether there was more of them. */
  private record Output(int exit, String text, boolean isCut) {
    /** All else is notes, or what a driver prints. */
    Stream<String> jsonLines() {
      return text.lines().filter(line -> line.startsWith("{\""));
    }

    Refusal failure() {
      return Refusal.bad(
          isCut
              ? "The answer is over " + (MOST_OUTPUT_BYTES >> 20) + " MiB. Ask for less."
              : Said.error(text, OptionalInt.of(exit)));
    }
  }

  public Errands(Launcher launcher) {
    this.launcher = launcher;
  }

  public Findings check(String job, Script script) {
    return inTurn(() -> findings(script, "check", "--json", script.fileFor(job)));
  }

  /** Refuses a job with all that its text shows to be wrong. */
  public void checkText(String job, Script script) {
    inTurn(() -> accepted(job, script));
  }

  /** The same for one that has a slot. Those are few, so each can wait for its turn. */
  public void checkSubmitted(Script script) {
    submissions.acquireUninterruptibly();
    try {
      accepted(DRAFT, script);
    } finally {
      submissions.release();
    }
  }

  public DirtyRows dirtyRows(String job, Script script, int most) {
    Output output =
        inTurn(
            () ->
                run(
                    script,
                    "dirty",
                    "list",
                    "--json",
                    "--limit=" + (most + 1),
                    script.fileFor(job)));
    if (output.exit != 0 && !output.isCut) {
      throw output.failure();
    }
    List<JsonNode> rows = output.jsonLines().map(line -> Wire.read(line, JsonNode.class)).toList();
    return new DirtyRows(rows.stream().limit(most).toList(), output.isCut || rows.size() > most);
  }

  /** Returns what the command says. */
  public String reset(String job, Script script) {
    Output output = inTurn(() -> run(script, "reset", script.fileFor(job)));
    if (output.exit != 0) {
      throw output.failure();
    }
    return output.text.strip();
  }

  /** {@code draft} takes the place of the stored data source of its name. */
  public <T> T ask(Question<T> question, Optional<Source> draft) {
    Script text = new Script(Script.Format.JSON, Wire.write(question), Map.of(), Map.of(), true);
    Output output = inTurn(() -> run(launcher.order(text, draft), "server", "answer"));
    return Wire.read(
        output
            .jsonLines()
            .reduce((first, last) -> last)
            .filter(line -> output.exit == 0)
            .orElseThrow(output::failure),
        question.answerType());
  }

  private Findings accepted(String job, Script script) {
    Findings findings = findings(script, "check", "--json", "--offline", script.fileFor(job));
    if (!findings.ok) {
      throw Refusal.bad(String.join("\n", findings.reasons));
    }
    return findings;
  }

  private Findings findings(Script script, String... arguments) {
    Output output = run(script, arguments);
    return Wire.read(
        output.jsonLines().reduce((first, last) -> last).orElseThrow(output::failure),
        Findings.class);
  }

  private <T> T inTurn(Supplier<T> work) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turns, LONGEST_QUEUE)) {
      throw new Refusal(
          Refusal.UNAVAILABLE, "The server is busy with other checks. Try again in a moment.");
    }
    try {
      return work.get();
    } finally {
      turns.release();
    }
  }

  private Output run(Script script, String... arguments) {
    return run(launcher.order(script, Optional.empty()), arguments);
  }

  private Output run(Order order, String... arguments) {
    Process process;
    try {
      process =
          launcher.start(
              UUID.randomUUID().toString(),
              List.of(arguments),
              builder -> builder.redirectErrorStream(true));
    } catch (IOException e) {
      throw new Refusal(
          Refusal.UNAVAILABLE, "The server cannot start a process: " + e.getMessage() + ".");
    }
    ProcessHandle handle = process.toHandle();
    CompletableFuture<Process> exit =
        process.onExit().orTimeout(LONGEST_WORK.toMillis(), TimeUnit.MILLISECONDS);
    CompletableFuture<Boolean> isLate =
        exit.handle((ended, late) -> late != null && handle.destroyForcibly());
    try (InputStream out = process.getInputStream()) {
      Launcher.give(process, order);
      String text = new String(out.readNBytes(MOST_OUTPUT_BYTES), UTF_8);
      if (out.read() >= 0) {
        return new Output(-1, text.substring(0, text.lastIndexOf('\n') + 1), true);
      } else if (isLate.join()) {
        throw new Refusal(
            Refusal.UNAVAILABLE,
            "There was no answer within "
                + LONGEST_WORK.toSeconds()
                + " seconds. Is the database reachable, and free of locks?");
      }
      return new Output(process.onExit().join().exitValue(), text, false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      process.destroyForcibly();
    }
  }
}
