package io.chunjun.connector.jdbc.dialect;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Right;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells what a connection's user may do, without trying it. The defaults refuse no run. */
public interface Grants {
  Grants UNKNOWN = new Grants() {};

  /** For a system without users. */
  Grants ALL =
      new Grants() {
        @Override
        public Optional<String> unrecordedWriter(TableName table) {
          return Optional.empty();
        }
      };

  /** See {@link Catalog#obstacleToCreating}. */
  default Optional<String> obstacleToCreating() throws SQLException {
    return Optional.empty();
  }

  /** See {@link Catalog#obstacleToWriting}. */
  default Optional<String> obstacleToWriting(Table table, List<Column> columns, Set<Right> rights)
      throws SQLException {
    return Optional.empty();
  }

  /** See {@link Catalog#unrecordedWriter}. */
  default Optional<String> unrecordedWriter(TableName table) throws SQLException {
    return Optional.of("this system does not say who else may write the table");
  }

  default boolean hasRowSecurity(Table table) throws SQLException {
    return false;
  }

  /** The words for a right that is lacking. */
  static String lack(String what, String grant) {
    return "this user may not " + what + ". Have an administrator run: " + grant;
  }

  /** The words for a user whose jobs leave no record. */
  static String withoutLedger(String user) {
    return "the user " + user + " may write the table, but not the ledger";
  }
}
