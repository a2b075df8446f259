package io.chunjun.connector.file.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Striped;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.json.Json;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A ledger's commits, each a numbered claim in one folder.
 *
 * <p>Invariant: a commit takes the number after the last one that it has seen, and only one claim
 * of a number succeeds. So no commit rests on an outdated state. Every 64th has the whole state,
 * and those before the last two of these are deleted.
 */
final class CommitLog {
  private static final int VERSION = 1;
  private static final int WHOLE_EVERY = 64;
  private static final int MOST_TRIES = 200;

  /** It spares the writers of one process their retries. */
  private static final Striped<Lock> TURNS = Striped.lock(64);

  private final Volume volume;
  private final String folder;
  private final NavigableMap<String, Change> state;
  private final Seen seen;

  /** What a reader keeps between its looks. */
  static final class Seen {
    private final NavigableMap<String, Change> state = new TreeMap<>();
    private long first;
    private long last;

    NavigableMap<String, Change> state() {
      return state;
    }
  }

  CommitLog(Volume volume, String folder, Seen seen) {
    this.volume = volume;
    this.folder = folder;
    this.seen = seen;
    this.state = seen.state;
  }

  void refresh() throws IOException {
    for (int tries = 0; !catchesUp(); tries++) {
      seen.last = 0;
      if (tries == MOST_TRIES) {
        throw new OutageException("The ledger in " + folder + " keeps changing while it is read.");
      }
    }
  }

  /** {@code decide} gets the latest state, and throws if it no longer allows the changes. */
  List<Change> append(Function<NavigableMap<String, Change>, List<Change>> decide)
      throws IOException {
    Lock turn = TURNS.get(folder);
    turn.lock();
    try {
      for (int tries = 0; tries < MOST_TRIES; tries++) {
        refresh();
        List<Change> changes = decide.apply(state);
        List<Change> replaced =
            changes.stream().flatMap(change -> Stream.ofNullable(state.get(change.key()))).toList();
        if (changes.isEmpty() || claims(seen.last + 1, changes)) {
          return replaced;
        }
      }
      throw new OutageException("Other writers keep the ledger in " + folder + " busy.");
    } finally {
      turn.unlock();
    }
  }

  /** Deletes the commits if they come to nothing. Any later ones mean the same without them. */
  boolean deleteIfEmpty() throws IOException {
    refresh();
    if (!state.isEmpty()) {
      return false;
    }
    for (Volume.Entry entry :
        volume.list(folder).stream().sorted(Comparator.comparing(Volume.Entry::name)).toList()) {
      if (!isCommit(entry) || Long.parseLong(entry.name()) <= seen.last) {
        volume.deleteAll(entry.path());
      }
    }
    volume.delete(folder);
    return true;
  }

  private boolean claims(long number, List<Change> changes) throws IOException {
    Collection<Change> written = changes;
    if (number % WHOLE_EVERY == 0) {
      Map<String, Change> whole = new TreeMap<>(state);
      apply(changes, whole);
      written = whole.values();
    }
    Json commit =
        new Json()
            .with("format", VERSION)
            .with("changes", written.stream().map(Change::json).toList());
    if (!volume.claim(pathOf(number), commit.toString().getBytes(UTF_8))) {
      return false;
    }
    NavigableSet<Long> numbers = numbers();
    long newestWhole = numbers.isEmpty() ? 0 : numbers.last() / WHOLE_EVERY * WHOLE_EVERY;
    if (number < newestWhole - WHOLE_EVERY) {
      // After a long pause, the number may have been free only because its commit was deleted.
      throw new OutageException("Other writers have overtaken this one in " + folder + ".");
    }
    apply(changes, state);
    seen.first = seen.last == 0 ? number : seen.first;
    seen.last = number;
    for (long old :
        number % WHOLE_EVERY == 0 ? numbers.headSet(number - WHOLE_EVERY, false) : Set.<Long>of()) {
      volume.deleteAll(pathOf(old));
    }
    return true;
  }

  /** Returns false if a commit has gone meanwhile. */
  private boolean catchesUp() throws IOException {
    NavigableSet<Long> numbers = numbers();
    long last = numbers.isEmpty() ? 0 : numbers.last();
    // An empty ledger can have been deleted and begun anew.
    boolean goesOn =
        !state.isEmpty() && numbers.contains(seen.last) && numbers.first() >= seen.first;
    if (!goesOn) {
      state.clear();
      long whole = last / WHOLE_EVERY * WHOLE_EVERY;
      seen.first = numbers.isEmpty() ? 0 : numbers.first();
      seen.last = Math.max(0, Math.max(whole, seen.first) - 1);
    }
    for (long number = seen.last + 1; number <= last; number++) {
      // A listing can miss a commit that was made while it ran.
      Optional<byte[]> bytes = volume.claimed(pathOf(number));
      if (bytes.isPresent()) {
        read(number, bytes.get());
      } else if (!numbers().equals(numbers)) {
        return false;
      }
      seen.last = number;
    }
    return true;
  }

  private void read(long number, byte[] bytes) throws IOException {
    Json commit = Json.parse(new String(bytes, UTF_8));
    if (commit.number("format") != VERSION) {
      throw new IOException("a newer version has written it. Upgrade this one");
    } else if (number % WHOLE_EVERY == 0) {
      state.clear();
    }
    apply(commit.list("changes", Json.class).stream().map(Change::parse).toList(), state);
  }

  private NavigableSet<Long> numbers() throws IOException {
    return volume.list(folder).stream()
        .filter(CommitLog::isCommit)
        .map(entry -> Long.valueOf(entry.name()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private String pathOf(long number) {
    return Locations.join(folder, String.format(Locale.ROOT, "%012d", number));
  }

  private static boolean isCommit(Volume.Entry entry) {
    return entry.name().matches("\\d{12}");
  }

  private static void apply(List<Change> changes, Map<String, Change> to) {
    changes.forEach(
        change -> to.compute(change.key(), (key, old) -> change.text() == null ? null : change));
  }
}
