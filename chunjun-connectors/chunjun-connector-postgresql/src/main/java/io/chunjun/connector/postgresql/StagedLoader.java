package io.chunjun.connector.postgresql;

import io.chunjun.connector.jdbc.dialect.DistinctKeys;
import io.chunjun.connector.jdbc.dialect.Loader;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.RowBatch;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;

/** Merges rows by copying them into a temporary table and running one statement on that. */
final class StagedLoader implements Loader {
  private static final AtomicLong STAGES = new AtomicLong();

  /** Below this, emptying the table costs more than it saves. */
  private static final int FEWEST_ROWS = 100;

  /** A session can have the loaders of many tables. */
  private final String name =
      "pg_temp." + Catalog.OWN_TABLE_PREFIX + "_stage" + STAGES.incrementAndGet();

  private final PostgresSession session;
  private final Loader stage;
  private final Loader rowByRow;
  private final DistinctKeys keys;
  private final String create;
  private final String merge;
  private final boolean countsSkipped;
  private boolean used;

  /** {@code rowByRow} takes few rows, and those that repeat a key, which one statement cannot. */
  StagedLoader(PostgresSession session, WriteTarget target, String onConflict, Loader rowByRow) {
    String table = session.syntax().quote(target.table().name());
    String columns = session.syntax().quoteAll(target.columnNames());
    this.session = session;
    this.stage = new CopyLoader(session, name, target);
    this.rowByRow = rowByRow;
    this.keys = new DistinctKeys(target);
    this.create =
        String.format(
            session
                .product()
                .sql(
                    "CREATE TEMPORARY TABLE IF NOT EXISTS %s AS SELECT %s FROM %s WITH NO DATA{gp "
                        + " DISTRIBUTED RANDOMLY}"),
            name,
            columns,
            table);
    this.merge =
        String.format(
            "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT * FROM %s %s",
            table, columns, name, onConflict);
    this.countsSkipped = target.skipsUnstored();
  }

  @Override
  public int load(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    if (to - from < FEWEST_ROWS || keys.endOfStretch(batch, from, to) < to) {
      return rowByRow.load(batch, from, to);
    }
    used = true;
    try (Statement statement = session.plainStatement()) {
      // A rollback may have taken it away again.
      statement.execute(create);
      stage.load(batch, from, to);
      int stored = statement.executeUpdate(merge);
      statement.execute("TRUNCATE " + name);
      return countsSkipped ? to - from - stored : 0;
    }
  }

  @Override
  public void close() throws SQLException {
    try (rowByRow) {
      if (used) {
        session.execute("DROP TABLE IF EXISTS " + name);
      }
    }
  }
}
