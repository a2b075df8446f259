package io.chunjun.connector.mysql.log;

import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.read.Cuts;
import io.chunjun.connector.mysql.MySqlSession;
import io.chunjun.connector.mysql.log.schema.Layouts;
import io.chunjun.core.catalog.Table;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Ties the read of a table to a position of the binary log. */
record BinlogCuts(LogAccess access) implements Cuts {
  private static final int LOCK_WAIT_TIMEOUT = 1205;
  private static final Set<Integer> DENIED = Set.of(1044, 1142);
  private static final int MOST_ATTEMPTS = 20;

  @Override
  public boolean isShared() {
    return false;
  }

  @Override
  public Optional<String> begin(Session reading, Table table, Need need, Map<String, String> view)
      throws SQLException {
    MySqlSession session = (MySqlSession) reading;
    LogStatus status = new LogStatus(session);
    if (need == Need.NONE || !Layouts.hasTransactions(table)) {
      return Optional.empty();
    } else if (!status.isMariaDb()) {
      return need == Need.REQUIRED ? Optional.of(underLock(session, table)) : Optional.empty();
    }
    session.beginSnapshot();
    Position position = status.ofSnapshot();
    // On a busy server the GTIDs cost a scan of the file, and only a failover needs them.
    return Optional.of((access.failsOver() ? status.withGtids(position) : position).stored());
  }

  /** Writes queue behind a lock that waits, so it waits for a second, and then lets them pass. */
  private String underLock(MySqlSession session, Table table) throws SQLException {
    try (MySqlSession locker = access.connect()) {
      locker.execute("SET lock_wait_timeout = 1");
      for (int attempt = 1; ; attempt++) {
        try {
          locker.execute("LOCK TABLES " + locker.syntax().quote(table.name()) + " READ");
          session.beginSnapshot();
          // Exact for this table, to which no transaction is writing.
          Position position = new LogStatus(locker).end();
          locker.execute("UNLOCK TABLES");
          return position.stored();
        } catch (SQLException e) {
          if (DENIED.contains(e.getErrorCode())) {
            throw new SQLException(
                "a table without a key is locked for a moment. Run: GRANT LOCK TABLES ON *.* TO "
                    + LogCheck.user(locker),
                e);
          } else if (e.getErrorCode() != LOCK_WAIT_TIMEOUT || attempt == MOST_ATTEMPTS) {
            throw e;
          }
          Uninterruptibles.sleepUninterruptibly(2, TimeUnit.SECONDS);
        }
      }
    }
  }
}
