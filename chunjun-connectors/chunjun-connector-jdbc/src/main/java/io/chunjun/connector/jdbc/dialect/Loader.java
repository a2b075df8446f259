package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.RowBatch;
import java.sql.SQLException;

/** Sends rows to one table, inside the connection's open transaction. */
public interface Loader extends AutoCloseable {
  /**
   * Sends the rows {@code from} up to but without {@code to}. After an exception the caller rolls
   * back, and the loader must work again.
   *
   * @return how many rows were skipped, as duplicates or by a trigger
   */
  int load(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException;

  @Override
  default void close() throws SQLException {}
}
