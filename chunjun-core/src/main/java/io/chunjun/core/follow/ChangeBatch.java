package io.chunjun.core.follow;

import io.chunjun.core.log.TableEvent;
import io.chunjun.core.row.RowBatch;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the log. Tables go by their position among the job's feeds.
 *
 * @param runs the order of the rows
 * @param phases of the tables that are not live
 * @param commit null if the stretch ends inside a transaction, or has nothing worth recording
 * @param upTo the time up to which the source's transactions are read
 */
public record ChangeBatch(
    Map<Integer, RowBatch> rows,
    List<Run> runs,
    Map<Integer, Phase> phases,
    @Nullable Commit commit,
    Instant upTo)
    implements Serializable {

  /** A table's rows from the first that no earlier run has, up to the next run of that table. */
  record Run(int table, int from, int to, boolean cascades) implements Serializable {}

  /**
   * A place where the log can go on.
   *
   * @param events what must happen to the tables first
   * @param halts whether the launcher has work to do here
   */
  public record Commit(String position, String shown, List<TableEvent> events, boolean halts)
      implements Serializable {}
}
