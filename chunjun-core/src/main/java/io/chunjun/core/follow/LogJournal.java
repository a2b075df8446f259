package io.chunjun.core.follow;

import io.chunjun.core.connector.Ledger;
import io.chunjun.core.log.TableEvent;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** Records a log's position together with its rows. It travels with the job. */
public interface LogJournal extends Serializable {
  /** Called before a transaction's first row. It shuts out any other writer of the job. */
  void begin(Ledger ledger);

  /** {@code doubts} are the tables that must be copied again, each at one exact position. */
  void record(
      Ledger ledger,
      ChangeBatch.Commit commit,
      List<TableEvent.Unclear> doubts,
      Set<Integer> written);
}
