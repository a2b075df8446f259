package io.chunjun.core.connector;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.follow.ChangeWriters;
import io.chunjun.core.follow.Repairs;
import io.chunjun.core.log.ChangeLog;
import java.util.List;
import java.util.Optional;

/** An open database. The sides that it hands out live until it is closed. */
public interface Database extends AutoCloseable {
  Catalog catalog();

  /** Reads the columns that each table lists, and only the table's own rows. */
  SourceSide source(List<Table> tables);

  /** Reads at least these columns of each table, and at least these of its own rows. */
  default SourceSide sourceOf(List<Portion> portions) {
    return source(portions.stream().map(Portion::table).toList());
  }

  /** Writes each source table into the table at its position, matching columns by name. */
  SinkSide sink(List<Table> tables, WriteMode mode);

  /** The writers of a log's changes. It creates the ledger, or refuses. */
  ChangeWriters changes();

  /** The means to change single rows, if it has any. */
  default Optional<Repairs> repairs() {
    return Optional.empty();
  }

  /**
   * The same database, on whose connections foreign keys are neither checked nor acted on. It
   * shares nothing with this one, and is closed by itself.
   *
   * @throws RefusedException with the remedy, if they cannot be switched off
   */
  Database withoutForeignKeys();

  /** Says, without any secret, where the database is. */
  String identity();

  /** The ledger, if the database has one that this user may use. */
  Optional<Ledger> ledger();

  /** The ledger if there is one at all. Reading it fails if this user may not. */
  default Optional<Ledger> ledgerToRead() {
    return ledger();
  }

  /** The log of changes, if this system has one, for the job of this name. */
  Optional<ChangeLog> log(String name);

  @Override
  void close();
}
