package io.chunjun.core.follow;

import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Ledger;

/** A ledger, the transactions that change it, and the tables beside it. */
public interface LedgerHolder {
  Ledger ledger();

  long count(Table table);

  void commit();
}
