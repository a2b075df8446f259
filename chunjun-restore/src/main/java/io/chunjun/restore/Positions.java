package io.chunjun.restore;

import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.error.RefusedException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds where each table of a job that follows a cursor stands. Positions never expire. */
final class Positions {
  private Positions() {}

  /** The stored position of each table that has one. It changes nothing. */
  static Map<Integer, LaneRecord> find(RunBook book, SinkSide sink, Intent intent, boolean isOwn) {
    JobIdentity job = book.job();
    Map<Integer, LaneRecord> found = new HashMap<>();
    for (int table = 0; table < job.positions().size() && intent != Intent.FRESH; table++) {
      String key = job.positions().get(table);
      Map<String, Ledger.Entry> ofTable =
          book.ledger().read(key.substring(0, key.lastIndexOf('/') + 1));
      Optional<LaneRecord> stored =
          Optional.ofNullable(ofTable.get(key)).map(entry -> LaneRecord.parse(entry.text()));
      if (stored.isEmpty() && !ofTable.isEmpty() && !isOwn) {
        if (intent != Intent.RESUME) {
          throw new RefusedException(
              "These tables have a position from a job with another filter or query.\n"
                  + "Pass --resume to go on from there, or --fresh to start this one from its"
                  + " beginning.");
        }
        stored =
            ofTable.values().stream()
                .map(entry -> LaneRecord.parse(entry.text()))
                .max(Comparator.comparing(LaneRecord::at));
      }
      if (stored.isPresent()) {
        check(stored.get(), job, table, sink, intent == Intent.RESUME || isOwn);
        found.put(table, stored.get());
      }
    }
    return found;
  }

  private static void check(
      LaneRecord stored, JobIdentity job, int table, SinkSide sink, boolean vouched) {
    if (!stored.cursor().equals(job.cursor())) {
      throw new RefusedException(
          "The job's position is one of the column "
              + stored.cursor()
              + ", not "
              + job.cursor()
              + ".\n"
              + "Pass --fresh, with a startLocation if the earlier rows are not to be copied"
              + " again.");
    }
    // A job with scripts may empty its target on purpose.
    boolean scripted = !sink.before().isEmpty() || !sink.after().isEmpty();
    if (!vouched
        && !scripted
        && stored.delivered()
        && sink.state().filter(targets -> targets.countRowsRoughly(table) == 0).isPresent()) {
      throw new RefusedException(
          "The target is empty, but the job has copied rows up to "
              + stored.cursor()
              + " "
              + stored.shown()
              + ".\nPass --resume to copy only newer rows, or --fresh to copy all again.");
    }
  }
}
