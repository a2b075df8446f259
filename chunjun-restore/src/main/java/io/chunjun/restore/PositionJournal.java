package io.chunjun.restore;

import io.chunjun.core.connector.Ledger;
import io.chunjun.core.follow.ChangeBatch;
import io.chunjun.core.follow.LogJournal;
import io.chunjun.core.log.TableEvent;
import java.util.List;

/**
 * The writer's half of a following job's ledger protocol.
 *
 * <p>Invariant: each transaction swaps the position from the revision that the last one left, and
 * the launcher moves that on before each job. So an earlier job's writer can commit nothing more.
 */
final class PositionJournal implements LogJournal {
  private static final long serialVersionUID = 1L;

  private final String key;
  private long revision;

  PositionJournal(String key, long revision) {
    this.key = key;
    this.revision = revision;
  }

  @Override
  public void begin(Ledger ledger) {
    ledger.swap(key, revision++, "");
  }

  @Override
  public void record(Ledger ledger, ChangeBatch.Commit commit, List<TableEvent.Unclear> doubts) {
    ledger.swap(
        key,
        revision++,
        new LogRecord(commit.position(), List.copyOf(doubts), commit.events()).text());
  }
}
