package io.chunjun.clients.verify;

import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.restore.Origins;
import io.chunjun.restore.RunBook;
import io.chunjun.restore.Shares;
import java.io.Serializable;
import java.util.Set;

/**
 * Who has written a target's tables, and who is writing them, at one time.
 *
 * @param inUse the tables of the unfinished runs
 */
record Occupancy(Shares shares, Set<String> inUse) implements Serializable {
  static final Occupancy NONE = new Occupancy(Shares.NONE, Set.of());

  /**
   * A run is in the ledger before it signs. So in this order, one that writes later is in use here,
   * or is yet to sign.
   *
   * @param route that of a job with a cursor, whose own run does not count; otherwise empty
   */
  static Occupancy in(Ledger ledger, String route) {
    Shares shares = new Origins(ledger).shares();
    return new Occupancy(shares, RunBook.targetsInUse(ledger, route));
  }

  /** If the ledger cannot be read, {@link Ownership} says so. */
  static Occupancy of(Database target) {
    try {
      return target.ledgerToRead().map(ledger -> in(ledger, "")).orElse(NONE);
    } catch (OutageException e) {
      throw e;
    } catch (JobFailedException e) {
      return NONE;
    }
  }

  boolean isInUse(String table) {
    return inUse.stream().anyMatch(other -> Shares.mayBeOneTable(other, table));
  }
}
