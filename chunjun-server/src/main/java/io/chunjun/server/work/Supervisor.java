package io.chunjun.server.work;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.clients.cli.Order;
import io.chunjun.core.option.OptionType;
import io.chunjun.server.Home;
import io.chunjun.server.Refusal;
import io.chunjun.server.Settings;
import io.chunjun.server.Wire;
import io.chunjun.server.store.RunRow;
import io.chunjun.server.store.Runs;
import io.chunjun.server.store.Script;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each job as a process of its own, and keeps the history in step with these.
 *
 * <p>Invariant: a process is in the history before it gets its order, and writes its report before
 * it forgets its run. So after any crash a run's process lives and is found, or its report says
 * that it has ended, or the same command goes on with it. None is run twice.
 */
public final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(45);

  /** More Javas that start at once would starve each other, until their logins time out. */
  private static final int MOST_STARTING = 2 * Runtime.getRuntime().availableProcessors();

  private static final Duration LONGEST_START = Duration.ofSeconds(10);

  private final Home home;
  private final Settings settings;
  private final Runs runs;
  private final Launcher launcher;
  private final Metrics metrics;
  private final Map<String, Live> live = new HashMap<>();

  private final Deque<Waiting> waiting = new ArrayDeque<>();

  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("supervisor").build());
  private int reserved;
  private boolean isClosing;

  /** A run without a process yet. It may be one that the end of a server has cut short. */
  private record Waiting(String id, boolean wasCutShort) {}

  /** A run's process. It is no child if an earlier server has started it. */
  private static final class Live {
    private final ProcessHandle handle;
    private final @Nullable Process child;
    private final long sinceNanos = System.nanoTime();
    private @Nullable Long killAtNanos;

    Live(ProcessHandle handle, @Nullable Process child) {
      this.handle = handle;
      this.child = child;
    }

    boolean isAlive(String id) {
      return child == null ? Launcher.find(handle.pid(), id).isPresent() : child.isAlive();
    }

    OptionalInt exit() {
      return child == null ? OptionalInt.empty() : OptionalInt.of(child.exitValue());
    }

    void stop() {
      if (killAtNanos == null) {
        killAtNanos = System.nanoTime() + TIME_TO_STOP.toNanos();
        handle.destroy();
      } else if (System.nanoTime() - killAtNanos > 0) {
        handle.destroyForcibly();
      }
    }
  }

  public Supervisor(Home home, Settings settings, Runs runs, Launcher launcher, Metrics metrics) {
    this.home = home;
    this.settings = settings;
    this.runs = runs;
    this.launcher = launcher;
    this.metrics = metrics;
  }

  /** Takes up what the last server has left. */
  @SuppressWarnings("FutureReturnValueIgnored") // A tick catches its own failures.
  public synchronized void start() {
    for (RunRow run : runs.running()) {
      Launcher.find(run.pid(), run.id())
          .ifPresentOrElse(
              handle -> live.put(run.id(), new Live(handle, null)),
              () -> settle(run, OptionalInt.empty(), true));
      Optional.ofNullable(live.get(run.id()))
          .filter(process -> run.stopping())
          .ifPresent(Live::stop);
    }
    watcher.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Keeps a slot for a run while its job is checked. */
  public RunRow start(Runs.Start start, Runnable check) {
    synchronized (this) {
      checkRoom();
      reserved++;
    }
    try {
      check.run();
    } catch (RuntimeException e) {
      synchronized (this) {
        reserved--;
      }
      throw e;
    }
    synchronized (this) {
      reserved--;
      return start(start);
    }
  }

  public synchronized RunRow start(Runs.Start start) {
    start.intent().checkFits(start.kind());
    // Submissions that are alike can still be meant twice, and their own runs know.
    if (start.origin() != RunRow.Origin.SUBMITTED) {
      checkAlone(start.job(), start.kind());
    }
    checkRoom();
    RunRow run = runs.add(start);
    return enqueue(run.id());
  }

  /** Runs the same command again, for a run that has failed or was stopped. */
  public synchronized RunRow resume(String id, RunRow.Intent intent, Script script) {
    RunRow run = runs.get(id);
    intent.checkFits(run.kind());
    if (run.status() == RunRow.Status.RUNNING || run.status() == RunRow.Status.SUCCESS) {
      throw new Refusal(
          Refusal.CONFLICT, "Only a run that has failed or was stopped can be resumed.");
    } else if (run.kind() == RunRow.Kind.COPY
        && runs.lastCopyOf(run.job()).filter(last -> last.id().equals(id)).isEmpty()) {
      throw new Refusal(
          Refusal.CONFLICT,
          "A later run has taken this one's place, so resuming it could copy its rows again. Look"
              + " at that run.");
    }
    checkAlone(run.job(), run.kind());
    checkRoom();
    try {
      // Or a crash in between would end the new attempt by the old one's report.
      folderOf(id).prepare();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    runs.reopen(id, intent, script);
    return enqueue(id);
  }

  public synchronized RunRow stop(String id) {
    if (runs.get(id).status() != RunRow.Status.RUNNING) {
      throw new Refusal(Refusal.CONFLICT, "That run has ended already.");
    }
    runs.markStopping(id);
    if (waiting.removeIf(each -> each.id.equals(id))) {
      settle(runs.get(id), OptionalInt.empty(), false);
    }
    Optional.ofNullable(live.get(id)).ifPresent(Live::stop);
    return runs.get(id);
  }

  /** Refuses if the job has a run that one of this kind must not overlap. */
  public synchronized void checkAlone(String job, RunRow.Kind kind) {
    if (runs.running().stream()
        .anyMatch(run -> run.job().equals(job) && run.kind().excludes(kind))) {
      throw new Refusal(Refusal.CONFLICT, "This job is running already. Wait for it, or stop it.");
    }
  }

  public synchronized boolean hasRoom() {
    return live.size() + reserved + waiting.size() < settings.parallel();
  }

  public synchronized int running() {
    return live.size() + waiting.size();
  }

  public RunFolder folderOf(String id) {
    return new RunFolder(home.resolve("runs").resolve(id));
  }

  /** From here on, a run that stops is left for the next server to go on with. */
  public synchronized void beginClosing() {
    isClosing = true;
  }

  @Override
  public void close() {
    beginClosing();
    markPaused();
    while (hasLiveAfterStopping()) {
      Uninterruptibles.sleepUninterruptibly(TICK.dividedBy(10));
    }
    MoreExecutors.shutdownAndAwaitTermination(watcher, TIME_TO_STOP);
  }

  /** If this server is killed while they stop, the next must know that no user has stopped them. */
  private synchronized void markPaused() {
    live.keySet().forEach(id -> folderOf(id).markPaused());
  }

  private synchronized boolean hasLiveAfterStopping() {
    live.values().forEach(Live::stop);
    reap();
    return !live.isEmpty();
  }

  private void checkRoom() {
    if (isClosing) {
      throw new Refusal(Refusal.UNAVAILABLE, "The server is stopping.");
    } else if (!hasRoom()) {
      metrics.countRefusal();
      throw new Refusal(
          Refusal.TOO_MANY,
          "The maximum number of concurrent tasks, "
              + settings.parallel()
              + ", is reached. Try again when one has ended, or raise --parallel.");
    }
  }

  private RunRow enqueue(String id) {
    waiting.add(new Waiting(id, false));
    launchWaiting();
    return runs.get(id);
  }

  private void launchWaiting() {
    while (!isClosing
        && !waiting.isEmpty()
        && live.size() < settings.parallel()
        && starting() < MOST_STARTING) {
      Waiting next = waiting.element();
      if (next.wasCutShort) {
        reopen(runs.get(next.id));
      }
      RunRow run = runs.get(next.id);
      waiting.remove();
      launch(run);
    }
  }

  private long starting() {
    return live.entrySet().stream()
        .filter(each -> System.nanoTime() - each.getValue().sinceNanos < LONGEST_START.toNanos())
        .filter(each -> folderOf(each.getKey()).progress().isEmpty())
        .count();
  }

  private void launch(RunRow run) {
    RunFolder folder = folderOf(run.id());
    try {
      Script script = runs.script(run.id());
      Order order = launcher.order(script, Optional.empty());
      folder.prepare();
      folder.mark(
          "chunjun " + String.join(" ", run.kind().command()) + " " + script.fileFor(run.job()));
      Process child =
          launcher.start(
              run.id(),
              arguments(run, script, folder),
              builder ->
                  builder
                      .redirectErrorStream(true)
                      .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.output().toFile())));
      try {
        runs.setProcess(run.id(), child.pid());
      } catch (RuntimeException e) {
        child.destroyForcibly();
        throw e;
      }
      live.put(run.id(), new Live(child.toHandle(), child));
      // A long order fits no pipe, and the process may take seconds to read it.
      new Thread(() -> Launcher.give(child, order), "order").start();
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot start a run", e);
      end(
          run,
          new Runs.End(
              RunRow.Status.FAILED,
              "",
              "The server cannot start the job's process: " + e.getMessage(),
              Wire.JSON.createObjectNode()));
    }
  }

  private List<String> arguments(RunRow run, Script script, RunFolder folder) {
    List<String> arguments = new ArrayList<>(run.kind().command());
    arguments.add(script.fileFor(run.job()));
    if (run.kind() != RunRow.Kind.REPLAY) {
      arguments.add("--report=" + folder.reportFile());
      arguments.addAll(script.local() ? List.of() : settings.cluster());
    }
    if (run.kind() == RunRow.Kind.COPY) {
      arguments.add("--progress=" + folder.progressFile());
    }
    if (run.intent() != RunRow.Intent.AUTOMATIC) {
      arguments.add("--" + OptionType.spelling(run.intent().name()));
    }
    return arguments;
  }

  private synchronized void tick() {
    try {
      reap();
      launchWaiting();
      Map<String, JsonNode> progress = new HashMap<>();
      live.forEach(
          (id, process) -> {
            folderOf(id).progress().ifPresent(counts -> progress.put(id, counts));
            folderOf(id).limitOutput();
            if (process.killAtNanos != null) {
              process.stop();
            }
          });
      if (!progress.isEmpty()) {
        runs.record(progress);
      }
    } catch (RuntimeException e) {
      LOG.warn("Cannot bring the history up to date", e);
    }
  }

  /** A user's "start over" or "resume" is about what they saw, so only one process gets it. */
  private void reopen(RunRow run) {
    RunRow.Intent intent = run.pid() == 0 ? run.intent() : RunRow.Intent.AUTOMATIC;
    runs.reopen(run.id(), intent, runs.script(run.id()));
  }

  private void reap() {
    for (Map.Entry<String, Live> each : List.copyOf(live.entrySet())) {
      if (!each.getValue().isAlive(each.getKey())) {
        RunRow run = runs.get(each.getKey());
        // Without its exit code, nothing says that a replay has come to its end.
        settle(
            run,
            each.getValue().exit(),
            isClosing
                || folderOf(run.id()).isPaused()
                || (each.getValue().child == null && run.kind() == RunRow.Kind.REPLAY));
        live.remove(each.getKey());
      }
    }
  }

  private void settle(RunRow run, OptionalInt exit, boolean mayGoOn) {
    RunFolder folder = folderOf(run.id());
    Optional<Runs.End> end = Endings.of(run, folder, exit);
    if (!exit.equals(OptionalInt.of(0))
        && end.filter(found -> found.status() == RunRow.Status.SUCCESS).isPresent()) {
      launcher.forgetFinished(run.pid());
    }
    if (end.isEmpty() && mayGoOn && !run.stopping()) {
      waiting.add(new Waiting(run.id(), true));
    } else {
      end(run, end.orElseGet(() -> Endings.ofInterrupted(run, folder, exit)));
    }
  }

  private void end(RunRow run, Runs.End end) {
    runs.end(run.id(), end);
    metrics.countEnd(end.status());
    runs.prune(settings.keptRuns()).forEach(id -> folderOf(id).delete());
  }
}
