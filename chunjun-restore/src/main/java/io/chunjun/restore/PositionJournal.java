package io.chunjun.restore;

import io.chunjun.core.connector.Ledger;
import io.chunjun.core.follow.ChangeBatch;
import io.chunjun.core.follow.LogJournal;
import io.chunjun.core.log.TableEvent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The writer's half of a following job's ledger protocol.
 *
 * <p>Invariant: each transaction swaps the position from the revision that the last one left, and
 * the launcher moves that on before each job. So an earlier job's writer can commit nothing more.
 */
final class PositionJournal implements LogJournal {
  private static final long serialVersionUID = 1L;

  private final String key;
  private final Map<Integer, String> empty;
  private final Set<String> filled = new TreeSet<>();
  private long revision;

  /** {@code empty} has the ids of the tables that may have no rows yet, by their positions. */
  PositionJournal(String key, long revision, Map<Integer, String> empty) {
    this.empty = empty;
    this.key = key;
    this.revision = revision;
  }

  @Override
  public void begin(Ledger ledger) {
    ledger.swap(key, revision++, "");
  }

  @Override
  public void record(
      Ledger ledger,
      ChangeBatch.Commit commit,
      List<TableEvent.Unclear> doubts,
      Set<Integer> written) {
    written.stream().filter(empty::containsKey).map(empty::get).forEach(filled::add);
    ledger.swap(
        key,
        revision++,
        new LogRecord(commit.position(), List.copyOf(doubts), commit.events(), filled).text());
  }
}
