package io.chunjun.clients.verify;

import io.chunjun.core.connector.Ledger;
import io.chunjun.restore.Origins;
import io.chunjun.restore.RunBook;
import io.chunjun.restore.Shares;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Keeps a repair and the other jobs of its target out of each other's rows.
 *
 * <p>Invariant: a repair's source is recorded in the transaction of its rows, and it writes no
 * table that another job has begun to write since the comparison was planned.
 *
 * @param route that of a job with a cursor, whose unfinished run is no obstacle; otherwise empty
 * @param tables one for each comparison
 */
record Stakes(String route, List<Stake> tables) implements Serializable {
  /**
   * One table, as it was when the comparison was planned.
   *
   * @param isAllOwn whether the repair leaves it with none but these origins' rows
   */
  record Stake(
      String table,
      List<Origins.Origin> origins,
      Set<String> rivals,
      boolean isFollowed,
      boolean isAllOwn)
      implements Serializable {}

  /** Asked after the rows are read, as a job is in the ledger before its first row. */
  List<Difference> guarded(List<Difference> differences, Ledger ledger) {
    Shares shares = new Origins(ledger).shares();
    Set<String> inUse = RunBook.targetsInUse(ledger, route);
    Set<Integer> entered =
        differences.stream()
            .map(Difference::comparison)
            .distinct()
            .filter(number -> isEntered(tables.get(number), shares, inUse))
            .collect(Collectors.toSet());
    return differences.stream()
        .map(
            each ->
                each.hindered(
                    entered.contains(each.comparison())
                        ? "another job has begun to write the table. Run this command again"
                        : ""))
        .toList();
  }

  void record(List<Difference> outcome, Ledger ledger) {
    Origins.inTransaction(ledger)
        .record(
            outcome.stream()
                .filter(each -> each.obstacle().isEmpty() && each.type() != Difference.Type.EXTRA)
                .map(Difference::comparison)
                .distinct()
                .map(tables::get)
                .flatMap(
                    stake ->
                        stake.origins.stream()
                            .map(
                                origin ->
                                    new Origins.Arrival(
                                        stake.table, origin, false, () -> !stake.isAllOwn)))
                .toList());
  }

  private static boolean isEntered(Stake stake, Shares shares, Set<String> inUse) {
    return !stake.rivals.containsAll(shares.rivals(stake.table, stake.origins))
        || (!stake.isFollowed
            && inUse.stream().anyMatch(table -> Shares.mayBeOneTable(table, stake.table)));
  }
}
