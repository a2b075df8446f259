package io.chunjun.core.connector;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.follow.ChangeWriters;
import io.chunjun.core.log.ChangeLog;
import java.util.List;
import java.util.Optional;

/** An open database. The sides that it hands out live until it is closed. */
public interface Database extends AutoCloseable {
  Catalog catalog();

  /** Reads the columns that each table lists, and only the table's own rows. */
  SourceSide source(List<Table> tables);

  /** Writes each source table into the table at its position, matching columns by name. */
  SinkSide sink(List<Table> tables, WriteMode mode);

  /** The writers of a log's changes. It creates the ledger, or refuses. */
  ChangeWriters changes();

  /**
   * The same database, on whose connections foreign keys are neither checked nor acted on. It
   * shares nothing with this one, and is closed by itself.
   *
   * @throws RefusedException with the remedy, if they cannot be switched off
   */
  Database withoutForeignKeys();

  /** Says, without any secret, where the database is. */
  String identity();

  /** The ledger, if the database has one that this user may read. */
  Optional<Ledger> ledger();

  /** The log of changes, if this system has one, for the job of this name. */
  Optional<ChangeLog> log(String name);

  @Override
  void close();
}
