package io.chunjun.connector.postgresql;

import io.chunjun.connector.jdbc.dialect.DistinctKeys;
import io.chunjun.connector.jdbc.dialect.Loader;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.RowBatch;
import java.sql.SQLException;
import java.sql.Statement;

/** Merges rows by copying them into a temporary table and running one statement on that. */
final class StagedLoader implements Loader {
  private static final String STAGE = "pg_temp." + Catalog.OWN_TABLE_PREFIX + "_stage";

  /** Below this, emptying the table costs more than it saves. */
  private static final int FEWEST_ROWS = 100;

  private final PostgresSession session;
  private final Loader stage;
  private final Loader rowByRow;
  private final DistinctKeys keys;
  private final String merge;
  private final boolean countsSkipped;

  /** {@code rowByRow} takes few rows, and those that repeat a key, which one statement cannot. */
  StagedLoader(PostgresSession session, WriteTarget target, String onConflict, Loader rowByRow)
      throws SQLException {
    String table = session.syntax().quote(target.table().name());
    String columns = session.syntax().quoteAll(target.columnNames());
    session.execute(
        "DROP TABLE IF EXISTS "
            + STAGE
            + "; CREATE TEMPORARY TABLE "
            + STAGE
            + " AS SELECT "
            + columns
            + " FROM "
            + table
            + " WITH NO DATA");
    this.session = session;
    this.stage = new CopyLoader(session, STAGE, target);
    this.rowByRow = rowByRow;
    this.keys = new DistinctKeys(target);
    this.merge =
        "INSERT INTO "
            + table
            + " ("
            + columns
            + ") OVERRIDING SYSTEM VALUE SELECT * FROM "
            + STAGE
            + " "
            + onConflict;
    this.countsSkipped = target.skipsUnstored();
  }

  @Override
  public int load(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    if (to - from < FEWEST_ROWS || keys.endOfStretch(batch, from, to) < to) {
      return rowByRow.load(batch, from, to);
    }
    stage.load(batch, from, to);
    try (Statement statement = session.plainStatement()) {
      int stored = statement.executeUpdate(merge);
      statement.execute("TRUNCATE " + STAGE);
      return countsSkipped ? to - from - stored : 0;
    }
  }

  @Override
  public void close() throws SQLException {
    rowByRow.close();
  }
}
