package io.chunjun.connector.file.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.volume.Volumes;
import io.chunjun.core.error.JobFailedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Locks that last while their holders keep rewriting a file. They only keep two launchers from
 * getting in each other's way: if one is taken from a holder that was merely slow, the ledger still
 * lets each row commit once.
 */
public final class FolderLocks implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FolderLocks.class);
  private static final Duration BEAT = Duration.ofSeconds(1);
  private static final Duration SILENCE = Duration.ofSeconds(4);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  private final Connection connection;
  private final String folder;
  private final Set<String> held = new HashSet<>();
  private final ScheduledExecutorService heart =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("folder-locks").build());

  @SuppressWarnings("FutureReturnValueIgnored") // A beat catches its own failure.
  public FolderLocks(Volumes volumes, String ledgerFolder) {
    this.connection = new Connection(volumes);
    this.folder = Locations.join(ledgerFolder, "locks");
    heart.scheduleWithFixedDelay(
        this::beat, BEAT.toMillis(), BEAT.toMillis(), TimeUnit.MILLISECONDS);
  }

  public boolean tryLock(String name) {
    String path = pathOf(name);
    if (!isHeld(path)) {
      Optional<String> first = textOf(path);
      long deadline = System.nanoTime() + SILENCE.toNanos();
      while (first.isPresent()
          && !isOfDeadProcess(first.get())
          && System.nanoTime() - deadline < 0) {
        Uninterruptibles.sleepUninterruptibly(BETWEEN_LOOKS);
        Optional<String> now = textOf(path);
        if (now.isEmpty()) {
          break;
        } else if (!now.equals(first)) {
          return false;
        }
      }
      take(name);
    }
    return true;
  }

  /** Takes it from whoever has it. */
  public synchronized void take(String name) {
    String path = pathOf(name);
    if (!held.contains(path)) {
      write(path);
      held.add(path);
    }
  }

  public synchronized boolean holdsAny() {
    return !held.isEmpty();
  }

  /** Gives its own up, and returns whether no other is left. */
  public synchronized boolean release() {
    return connection.ask(
        "delete the locks in",
        folder,
        volume -> {
          for (String path : held) {
            volume.delete(path);
          }
          held.clear();
          for (Volume.Entry other : volume.list(folder)) {
            if (textOf(other.path()).filter(text -> !isOfDeadProcess(text)).isPresent()) {
              return false;
            }
            volume.delete(other.path());
          }
          volume.delete(folder);
          return true;
        });
  }

  @Override
  public synchronized void close() {
    heart.shutdown();
    held.clear();
    connection.close();
  }

  private synchronized boolean isHeld(String path) {
    return held.contains(path);
  }

  private synchronized Optional<String> textOf(String path) {
    return connection
        .ask("read", path, volume -> volume.bytes(path))
        .map(bytes -> new String(bytes, UTF_8));
  }

  private synchronized void beat() {
    try {
      held.forEach(this::write);
    } catch (JobFailedException e) {
      LOG.info("A heartbeat was lost", e);
      connection.close();
    }
  }

  private void write(String path) {
    String text = machine() + " " + ProcessHandle.current().pid() + " " + UUID.randomUUID();
    connection.run(
        "write into",
        Locations.parent(Locations.parent(folder)),
        volume -> volume.write(path, text.getBytes(UTF_8)));
  }

  private String pathOf(String name) {
    return Locations.join(folder, name.replaceAll("\\W", "-"));
  }

  /** That spares a restart on the same machine the wait. */
  private static boolean isOfDeadProcess(String text) {
    List<String> words = Splitter.on(' ').splitToList(text);
    Long pid = words.size() == 3 ? Longs.tryParse(words.get(1)) : null;
    return pid != null
        && words.get(0).equals(machine())
        && ProcessHandle.of(pid).filter(ProcessHandle::isAlive).isEmpty();
  }

  /** What two processes share only if they see each other's ids. */
  private static String machine() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
          + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
    } catch (IOException | UnsupportedOperationException e) {
      return UUID.randomUUID().toString();
    }
  }
}
