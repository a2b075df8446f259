package io.chunjun.core.follow;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.row.RowBatch;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Changes a database's rows on one connection, in a transaction that begins by itself. Columns are
 * the table's own, and rows are already fitted to them.
 */
public interface ChangeWriter extends LedgerHolder, AutoCloseable {
  /**
   * The columns by which rows are found.
   *
   * @param loose those that match by their own collation, and not only by the very same value
   */
  record Match(Table table, List<Column> columns, Set<Column> loose) {
    public static Match exactly(Table table, List<Column> columns) {
      return new Match(table, columns, Set.of());
    }
  }

  /** Statements that stand or fall together. */
  @FunctionalInterface
  interface Statements {
    void run() throws RowsRefusedException;
  }

  /** Takes a lock that lasts until this writer is closed or its process dies. */
  boolean tryLock(String name);

  /** After a refusal the transaction is as it was. Outside this, a refusal spoils it. */
  void attempt(Statements statements) throws RowsRefusedException;

  /** No key comes twice. Returns how many rows the mode has skipped. */
  int write(Match key, List<Column> columns, WriteMode mode, RowBatch rows)
      throws RowsRefusedException;

  /** A row has the new values and then those to match. Returns the rows that matched none. */
  BitSet update(Match match, List<Column> columns, RowBatch rows) throws RowsRefusedException;

  void delete(Match match, RowBatch rows) throws RowsRefusedException;

  /** Deletes one row with just these values, NULLs too. Returns whether there was one. */
  boolean deleteOne(Match match, RowBatch rows, int row) throws RowsRefusedException;

  /** Some columns of the matching rows. */
  RowBatch find(Match match, RowBatch rows, List<Column> wanted);

  /** Whether any row matches. */
  boolean hasAny(Match match, RowBatch rows);

  /** Hands over, in batches, the child's distinct values without a NULL that no parent has. */
  void findStrays(Match child, Match parent, Consumer<RowBatch> strays);

  /** Puts the batch's one value wherever the column is NULL. */
  void fill(Table table, Column column, RowBatch value) throws RowsRefusedException;

  /** With no key, deletes all rows; else those whose key the other table has. */
  void deleteShared(Table table, Table other, List<String> key);

  /** Sets columns to those of the other table's row with the same key. */
  void takeOver(Table table, Table other, List<String> key, List<String> columns);

  /**
   * Adds the other table's rows. Where all {@code optional} columns are NULL, they get defaults.
   */
  void insertAll(Table table, Table other, List<String> columns, List<String> optional);

  boolean hasNull(Table table, String column);

  /** Discards what is not committed. */
  @Override
  void close();
}
