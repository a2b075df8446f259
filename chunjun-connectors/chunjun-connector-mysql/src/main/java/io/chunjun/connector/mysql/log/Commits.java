package io.chunjun.connector.mysql.log;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.mysql.MySqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A server logs a transaction before a read can see it. This outwaits those that are in between.
 */
final class Commits {
  /** MySQL 5.7 has no state for a commit, and shows that of the statement which causes it. */
  private static final String COMMITTING =
      "state IN ('waiting for handler commit', 'query end', 'starting') OR state LIKE '%semi-sync"
          + " ACK%' OR state LIKE '%preceding transaction%' OR info LIKE 'commit%' OR info LIKE 'xa"
          + " commit%' OR info LIKE '%set%autocommit%'";

  private static final Duration COMMITS_WITHIN = Duration.ofMinutes(1);

  /** A transaction that stays prepared for so long is taken to wait for its client. */
  private static final Duration PREPARED_ENDS_WITHIN = Duration.ofSeconds(1);

  private final MySqlSession session;

  Commits(MySqlSession session) {
    this.session = session;
  }

  /** Whether any XA COMMIT has begun since the server started. */
  boolean usesXa() throws SQLException {
    return session.query("SHOW GLOBAL STATUS LIKE 'Com_xa_commit'", row -> row.getLong(2)).stream()
        .anyMatch(count -> count > 0);
  }

  /** On MySQL without GTIDs. It needs the PROCESS grant. */
  void awaitSessions() throws SQLException {
    awaitStatements(COMMITTING);
  }

  /** On MySQL with GTIDs, where a session owns one from its logging to its commit. */
  void awaitGtids() throws SQLException {
    requireEnded(
        outwait(
            () ->
                Stream.of(session.texts("SELECT @@global.gtid_owned").get(0).split("[:,]", -1))
                    .filter(owned -> owned.contains("#"))
                    .toList(),
            COMMITS_WITHIN));
  }

  /**
   * Neither MariaDB's snapshot position nor an older MySQL's GTIDs wait for the engine's part of an
   * XA COMMIT. The list of sessions shows it for sure, but only with the PROCESS grant.
   */
  void awaitXa() throws SQLException {
    if (usesXa()) {
      outwait(this::prepared, PREPARED_ENDS_WITHIN);
      awaitStatements("info LIKE 'xa commit%'");
    }
  }

  /** A busy session is nearly always committing. Its statement's text or age shows a new one. */
  private void awaitStatements(String condition) throws SQLException {
    String query =
        "SELECT CONCAT(id, '#', CRC32(COALESCE(info, ''))) FROM information_schema.processlist"
            + (" WHERE id <> CONNECTION_ID() AND (" + condition + ") AND time >= ");
    Stopwatch age = Stopwatch.createStarted();
    requireEnded(outwait(() -> session.texts(query + age.elapsed().toSeconds()), COMMITS_WITHIN));
  }

  /** MySQL 8 shows them only with a grant. */
  private List<String> prepared() throws SQLException {
    try {
      return session.query("XA RECOVER", row -> HexFormat.of().formatHex(row.getBytes(4)));
    } catch (SQLException e) {
      if (SqlErrors.isOutage(e)) {
        throw e;
      }
      return List.of();
    }
  }

  /** Of what a list has now, that which it still has after the time. */
  private static Set<String> outwait(Session.Work<List<String>> list, Duration most)
      throws SQLException {
    Set<String> left = new HashSet<>(list.run());
    long start = System.nanoTime();
    for (int pause = 0; !left.isEmpty() && System.nanoTime() - start < most.toNanos(); pause++) {
      Uninterruptibles.sleepUninterruptibly(Math.min(pause / 10, 20), TimeUnit.MILLISECONDS);
      left.retainAll(list.run());
    }
    return left;
  }

  private static void requireEnded(Set<String> left) throws SQLException {
    if (!left.isEmpty()) {
      throw new SQLException("a logged transaction has not committed within a minute", "40000");
    }
  }
}
