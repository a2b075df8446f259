package io.chunjun.connector.documents.write;

import io.chunjun.connector.documents.ledger.DeferredLedger;
import io.chunjun.connector.queue.net.Outages;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.TargetState;
import java.util.Optional;

/** What a run needs of a store in order to resume. Its ledger is lost if its documents are. */
record DocumentState(Destination destination) implements TargetState {
  @Override
  public String identity() {
    return destination.identity();
  }

  @Override
  public Optional<Ledger> ledger() {
    return createLedger().isEmpty()
        ? Optional.of(DeferredLedger.committingEachCall(destination.entries()))
        : Optional.empty();
  }

  @Override
  public Optional<String> createLedger() {
    return Outages.refusing(destination::ledgerObstacle);
  }

  @Override
  public boolean tryLock(String name) {
    return Outages.refusing(() -> destination.tryLock(name));
  }

  @Override
  public long countRows(int table) {
    return Outages.refusing(destination::count);
  }

  /** Counting can mean reading every key. */
  @Override
  public long countRowsRoughly(int table) {
    return 0;
  }

  @Override
  public boolean isIdempotent() {
    return true;
  }

  @Override
  public boolean mayRepeat() {
    return true;
  }

  @Override
  public boolean switchToUpsert() {
    return true;
  }
}
