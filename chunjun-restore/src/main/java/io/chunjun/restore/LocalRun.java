package io.chunjun.restore;

import io.chunjun.core.connector.Journal;
import io.chunjun.core.error.RefusedException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A job's folder among the local state: its lock, its status and Flink's checkpoints. */
public final class LocalRun implements AutoCloseable {
  private static final Duration RECENT = Duration.ofHours(12);
  private static final String STATUS = "status.json";

  /** A process loses its lock on a file when it closes any channel to it, so it opens only one. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final String key;
  private final String name;
  private final FileChannel lock;

  private LocalRun(Path folder, String key, String name, FileChannel lock) {
    this.folder = folder;
    this.key = key;
    this.name = name;
    this.lock = lock;
  }

  /** Refuses a second live run of one job. */
  public static LocalRun claim(Path state, String key, String name) {
    Path folder = state.resolve("runs").resolve(key);
    if (!HELD.add(folder)) {
      throw runningAlready();
    }
    try {
      StateFiles.createFolder(folder);
      FileChannel channel =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (channel.tryLock() != null) {
        return new LocalRun(folder, key, name, channel);
      }
      channel.close();
      HELD.remove(folder);
      throw runningAlready();
    } catch (IOException e) {
      HELD.remove(folder);
      throw StateFiles.unusable(folder, e);
    }
  }

  /** Every run that is live or unfinished, or that keeps a position. */
  public static List<RunStatus> all(Path state) {
    return StateFiles.list(state.resolve("runs")).stream()
        .flatMap(folder -> status(folder).stream())
        .sorted(Comparator.comparing(RunStatus::updated))
        .toList();
  }

  /** Whether no process has the job's lock. */
  public static boolean isFree(Path state, String key) {
    Path folder = state.resolve("runs").resolve(key);
    if (HELD.contains(folder)) {
      return false;
    }
    try (FileChannel channel = FileChannel.open(folder.resolve("lock"), StandardOpenOption.WRITE)) {
      return channel.tryLock() != null;
    } catch (NoSuchFileException e) {
      return true;
    } catch (IOException e) {
      throw StateFiles.unusable(folder, e);
    }
  }

  /** Whether the job's last run was killed after its last step. */
  public static boolean isFinishing(Path state, String key) {
    return finishedIn(state.resolve("runs").resolve(key)).isPresent();
  }

  /** Forgets a run that is not live. */
  public static void forget(Path state, String key) {
    StateFiles.delete(state.resolve("runs").resolve(key));
  }

  /**
   * The totals of a run that was killed after its last step. Running it again would double its
   * rows.
   */
  public Optional<Journal.Totals> finishedUnannounced() {
    return finishedIn(folder);
  }

  private static Optional<Journal.Totals> finishedIn(Path folder) {
    return status(folder)
        .filter(
            status ->
                status.state() == RunStatus.State.FINISHING
                    && status.updated().isAfter(Instant.now().minus(RECENT)))
        .map(RunStatus::totals);
  }

  public void report(RunStatus.State state, Journal.Totals totals, String position) {
    RunStatus status =
        new RunStatus(
            key,
            name,
            state,
            RunStatus.describe(ProcessHandle.current()),
            Instant.now(),
            totals,
            position);
    StateFiles.write(folder.resolve(STATUS), status.text());
  }

  public Checkpoints checkpoints() {
    return new Checkpoints("file:" + folder.resolve("checkpoints"));
  }

  /** Removes the folder of a run that has nothing to keep. */
  public void delete() {
    StateFiles.delete(folder.resolve(STATUS));
    StateFiles.discard(folder);
  }

  @Override
  public void close() {
    try {
      lock.close();
      if (!Files.exists(folder.resolve(STATUS))) {
        delete();
      }
    } catch (IOException e) {
      throw StateFiles.unusable(folder, e);
    } finally {
      HELD.remove(folder);
    }
  }

  private static Optional<RunStatus> status(Path folder) {
    return StateFiles.read(folder.resolve(STATUS)).map(RunStatus::parse);
  }

  private static RefusedException runningAlready() {
    return new RefusedException(
        "This job is running already. See \"chunjun status\", and stop it with \"chunjun stop\".");
  }
}
