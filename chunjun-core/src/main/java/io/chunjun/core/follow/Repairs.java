package io.chunjun.core.follow;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.connector.Ledger;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;

/** Travels with a repair, and reaches its target from where that runs. */
public interface Repairs extends Serializable {
  /** It needs no ledger. */
  ChangeWriter openWriter();

  Site openSite();

  /** The target as it is now, outside the writer's transaction. */
  interface Site extends AutoCloseable {
    Catalog catalog();

    /** Creates the ledger if it is missing. False if this user may not change it. */
    boolean createLedger();

    /** The ledger if there is one at all. Reading it fails if this user may not. */
    Optional<Ledger> ledgerToRead();

    /** By schema, the ledgers that this user sees elsewhere. Their jobs can write tables here. */
    Map<String, Ledger> otherLedgers();

    @Override
    void close();
  }
}
