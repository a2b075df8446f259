package io.chunjun.connector.file.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Striped;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.error.OutageException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/**
 * A ledger in a folder of any file system. One thread uses it.
 *
 * <p>Invariant: the changes since the last {@link #commit} take effect together, and only if no
 * other writer has touched their keys meanwhile.
 */
public final class FolderLedger implements Ledger {
  /** A longer text would be copied into every whole state. */
  private static final int LONGEST_INLINE = 8 << 10;

  /** Those who add to a counter wait for each other, as far as they are in one process. */
  private static final Striped<Semaphore> COUNTING = Striped.semaphore(64, 1);

  private static final Duration COUNTING_PATIENCE = Duration.ofSeconds(30);

  private final Connection connection;
  private final String folder;
  private final CommitLog.Seen seen = new CommitLog.Seen();
  private final NavigableMap<String, Change> pending = new TreeMap<>();

  /** The revision that each key must still have at the commit; none if it must be absent. */
  private final Map<String, Optional<Long>> expected = new HashMap<>();

  private final Map<String, Long> added = new HashMap<>();
  private boolean isOpen;
  private boolean isCounting;

  public FolderLedger(Connection connection, String folder) {
    this.connection = connection;
    this.folder = folder;
  }

  /** The same ledger, on which each call is a transaction. */
  public Ledger committingEach() {
    return new CommittingLedger(this);
  }

  @Override
  public Map<String, Entry> read(String prefix) {
    Map<String, Entry> entries = new TreeMap<>();
    keys(prefix).forEach(key -> get(key).ifPresent(entry -> entries.put(key, entry)));
    return entries;
  }

  @Override
  public Optional<Entry> get(String key) {
    return find(key).map(change -> new Entry(change.revision(), textOf(change)));
  }

  @Override
  public List<String> keys(String prefix) {
    String end = prefix + Character.MAX_VALUE;
    return Stream.concat(
            state().subMap(prefix, end).keySet().stream(),
            pending.subMap(prefix, end).keySet().stream())
        .distinct()
        .filter(key -> find(key).isPresent())
        .sorted()
        .toList();
  }

  @Override
  public void swap(String key, long revision, String text) {
    if (find(key).map(Change::revision).orElse(ABSENT) != revision) {
      throw overtaken(key);
    }
    expect(key);
    pending.put(key, new Change(key, revision + 1, text, false));
  }

  @Override
  public int remove(String key) {
    List<String> found =
        key.endsWith("/") ? keys(key) : find(key).map(Change::key).stream().toList();
    for (String each : found) {
      expect(each);
      added.remove(each);
      pending.put(each, Change.removal(each));
    }
    return found.size();
  }

  @Override
  public long add(String key, long amount) {
    if (amount != 0 && !isCounting) {
      isCounting =
          Uninterruptibles.tryAcquireUninterruptibly(COUNTING.get(folder), COUNTING_PATIENCE);
      look();
    }
    return find(key).map(Change::revision).orElse(0L) + added.merge(key, amount, Long::sum);
  }

  /** Makes the commit fail if the key has changed since this transaction first saw it. */
  public void expect(String key) {
    expected.putIfAbsent(key, Optional.ofNullable(state().get(key)).map(Change::revision));
  }

  public void commit() {
    try {
      if (!pending.isEmpty() || !added.isEmpty()) {
        connection.run("write the ledger in", folder, this::store);
      }
    } finally {
      rollBack();
    }
  }

  public void rollBack() {
    pending.clear();
    expected.clear();
    added.clear();
    isOpen = false;
    if (isCounting) {
      isCounting = false;
      COUNTING.get(folder).release();
    }
  }

  /** Leaves no trace of a ledger that has no entry. No other job may be using it. */
  public boolean deleteIfEmpty() {
    return connection.ask(
        "delete",
        folder,
        volume -> {
          List<Volume.Entry> texts = volume.list(textPath(""));
          if (!log(volume).deleteIfEmpty()) {
            return false;
          }
          for (Volume.Entry text : texts) {
            volume.delete(text.path());
          }
          volume.delete(textPath(""));
          return true;
        });
  }

  private void store(Volume volume) throws IOException {
    List<Change> changes = new ArrayList<>();
    for (Change change : pending.values()) {
      String text = change.text();
      if (text == null || text.length() <= LONGEST_INLINE) {
        changes.add(change);
      } else {
        String name = UUID.randomUUID().toString();
        volume.write(textPath(name), text.getBytes(UTF_8));
        changes.add(new Change(change.key(), change.revision(), name, true));
      }
    }
    for (Change replaced : log(volume).append(latest -> checked(changes, latest))) {
      if (replaced.isApart()) {
        volume.delete(textPath(requireNonNull(replaced.text())));
      }
    }
  }

  private List<Change> checked(List<Change> changes, Map<String, Change> latest) {
    expected.forEach(
        (key, revision) -> {
          if (!Optional.ofNullable(latest.get(key)).map(Change::revision).equals(revision)) {
            throw overtaken(key);
          }
        });
    List<Change> all = new ArrayList<>(changes);
    added.forEach(
        (key, amount) -> {
          Change before = pending.getOrDefault(key, latest.get(key));
          if (before == null || before.text() == null || amount != 0) {
            all.add(new Change(key, (before == null ? 0 : before.revision()) + amount, "", false));
          }
        });
    return all;
  }

  private Optional<Change> find(String key) {
    return Optional.ofNullable(pending.getOrDefault(key, state().get(key)))
        .filter(change -> change.text() != null);
  }

  private String textOf(Change change) {
    String text = requireNonNull(change.text());
    return change.isApart()
        ? connection
            .ask("read the ledger in", folder, volume -> volume.bytes(textPath(text)))
            .map(bytes -> new String(bytes, UTF_8))
            .orElseThrow(() -> overtaken(change.key()))
        : text;
  }

  private NavigableMap<String, Change> state() {
    if (!isOpen) {
      look();
    }
    return seen.state();
  }

  private void look() {
    connection.run("read the ledger in", folder, volume -> log(volume).refresh());
    isOpen = true;
  }

  private CommitLog log(Volume volume) {
    return new CommitLog(volume, Locations.join(folder, "ledger"), seen);
  }

  private String textPath(String name) {
    return Locations.join(Locations.join(folder, "texts"), name);
  }

  private OutageException overtaken(String key) {
    return new OutageException(
        "Another writer has changed " + key + " in " + connection.shown(folder) + ".");
  }
}
