package io.chunjun.clients.verify;

import io.chunjun.core.catalog.Table;
import io.chunjun.restore.Origins;
import java.io.Serializable;
import java.util.List;

/**
 * What a repair knew of its target before it read any row.
 *
 * @param signature its own
 * @param ownRun the name in the announcements of a job with a cursor, whose unfinished run is no
 *     obstacle; otherwise empty
 * @param exclusive the user's word that nobody else writes rows which the job covers
 * @param tables one for each comparison
 */
record Stakes(
    String signature, String ownRun, boolean exclusive, Occupancy before, List<Stake> tables)
    implements Serializable {
  /**
   * One table.
   *
   * @param isAllOwn whether the repair is to leave it with none but these origins' rows
   */
  record Stake(Table table, List<Origins.Origin> origins, boolean isFollowed, boolean isAllOwn)
      implements Serializable {
    String label() {
      return table.name().toString();
    }
  }
}
