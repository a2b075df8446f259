package io.chunjun.clients.verify;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.follow.ChangeWriter;
import io.chunjun.core.log.LogReaders;
import io.chunjun.core.plugin.Packed;
import io.chunjun.restore.FollowView;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.Standing;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;

/**
 * The job that follows the source's log into the compared tables.
 *
 * @param key its key in the target's ledger
 * @param tables those of them that it writes, by their ids, as they were when the rows were first
 *     read
 * @param patience how long its position may stand still before it counts as stopped
 */
record Following(Packed<LogReaders> log, String key, Map<String, Shape> tables, Duration patience)
    implements Serializable {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

  /** Where a followed table's columns go. */
  record Shape(String target, Map<Integer, String> columns) implements Serializable {
    static Shape of(FollowedTable table) {
      return new Shape(table.target(), Map.copyOf(table.columns()));
    }
  }

  boolean writes(String target) {
    return tables.values().stream().anyMatch(shape -> shape.target.equalsIgnoreCase(target));
  }

  /**
   * Waits until the target has all that the source has committed so far. False if the job stands
   * still.
   */
  boolean catchUp(ChangeWriter target) {
    LogReaders readers = log.unpack();
    String end = readers.end();
    Stopwatch still = Stopwatch.createStarted();
    for (String last = ""; still.elapsed().compareTo(patience) <= 0; pause()) {
      FollowView job = new FollowView(target.ledger(), key);
      String position = job.log().position();
      boolean isThere = !position.isEmpty() && readers.isAtOrBefore(end, position) && isSteady(job);
      target.commit();
      if (isThere) {
        return true;
      } else if (!position.equals(last)) {
        last = position;
        still.reset().start();
      }
    }
    return false;
  }

  /**
   * Until the writer commits, the job applies no change. False if it has begun to alter or copy a
   * table.
   */
  boolean holdBack(ChangeWriter target) {
    FollowView job = new FollowView(target.ledger(), key);
    job.holdBack();
    return isSteady(job);
  }

  private boolean isSteady(FollowView job) {
    Map<String, FollowedTable> now = Maps.uniqueIndex(job.tables(), FollowedTable::id);
    for (Map.Entry<String, Shape> planned : tables.entrySet()) {
      FollowedTable table = now.get(planned.getKey());
      if (table == null || !Shape.of(table).equals(planned.getValue())) {
        throw new JobFailedException(
            "Table "
                + planned.getValue().target
                + " was altered while it was compared. Run this command again.");
      } else if (!(table.standing() instanceof Standing.Following following)
          || following.overlap().isOpen()) {
        return false;
      }
    }
    return !job.log().hasWork();
  }

  private static void pause() {
    try {
      Thread.sleep(BETWEEN_LOOKS.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("The comparison was interrupted.", e);
    }
  }
}
