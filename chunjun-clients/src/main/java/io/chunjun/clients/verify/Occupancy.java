package io.chunjun.clients.verify;

import com.google.common.collect.Maps;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.Ledger;
import io.chunjun.restore.Announcements;
import io.chunjun.restore.FollowView;
import io.chunjun.restore.FollowedTable;
import io.chunjun.restore.Origins;
import io.chunjun.restore.Shares;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Who has written a target's tables, and who is writing them, at one time.
 *
 * @param inUse the tables of the unfinished runs
 * @param followed by its key, the tables of each job that follows a log
 */
record Occupancy(Shares shares, Set<String> inUse, Map<String, Set<String>> followed)
    implements Serializable {
  static final Occupancy NONE = new Occupancy(Shares.NONE, Set.of(), Map.of());

  /**
   * A run announces its tables before it signs them. So in this order, one that writes later is in
   * use here, or is yet to sign.
   *
   * @param ownRun the name in the announcements of a job with a cursor, whose own run does not
   *     count; otherwise empty
   */
  static Occupancy in(Ledger ledger, String ownRun) {
    Shares shares = new Origins(ledger).shares();
    return new Occupancy(
        shares,
        Announcements.tablesIn(ledger, ownRun),
        FollowView.in(ledger).stream()
            .collect(
                Collectors.toMap(
                    FollowView::key,
                    job ->
                        job.tables().stream()
                            .map(FollowedTable::target)
                            .collect(Collectors.toSet()))));
  }

  /** If the ledger cannot be read, {@link Ownership} says so. */
  static Occupancy of(Database target) {
    return FollowView.readable(target, ledger -> in(ledger, "")).orElse(NONE);
  }

  Set<String> followersOf(String table) {
    return Maps.filterValues(followed, tables -> hasTable(tables, table)).keySet();
  }

  boolean isInUse(String table) {
    return hasTable(inUse, table);
  }

  private static boolean hasTable(Set<String> tables, String table) {
    return tables.stream().anyMatch(other -> Shares.mayBeOneTable(other, table));
  }
}
