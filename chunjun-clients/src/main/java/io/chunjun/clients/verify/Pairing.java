package io.chunjun.clients.verify;

import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.connector.Written;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.probe.Coverage;
import io.chunjun.core.transform.Steps;
import io.chunjun.restore.Origins;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a source's tables should have become in one database.
 *
 * @param arriving each source table after the steps
 * @param ownRun the name in the announcements of a job with a cursor, which can run meanwhile;
 *     otherwise empty
 * @param earlier the target before the source's rows were computed, if they are already
 * @param following null unless a job follows this very source's log into the database
 */
record Pairing(
    SourceSide source,
    Steps steps,
    List<SourceTable> arriving,
    FitPolicy policy,
    Database target,
    List<Pair> pairs,
    String ownRun,
    Optional<Occupancy> earlier,
    @Nullable Following following) {
  /** How much of its target a job claims, if nothing is recorded against that. */
  enum Claim {
    /** What it has written. */
    OWN_ROWS,
    /** The table, as a sync does. */
    TABLE,
    /** The table, which it empties first, whatever its filter. */
    CLEARED
  }

  /**
   * One target table.
   *
   * @param origins those of the job's sources for a table of its name
   * @param obstacle why no row may be repaired; empty if they may
   */
  record Pair(
      List<Integer> sources,
      List<Origins.Origin> origins,
      Written written,
      Claim claim,
      String obstacle) {
    String name() {
      return written.table().name().name();
    }

    String label() {
      return written.table().name().toString();
    }
  }

  Coverage coverage(int table) {
    return steps.after(source.coverage(table));
  }

  boolean isFollowed(Pair pair) {
    return following != null && following.writes(pair.name());
  }
}
