package io.chunjun.connector.mysql.log;

import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.mysql.MySqlSession;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Collations;
import io.chunjun.core.log.LogReader;
import io.chunjun.core.log.LogReaders;
import io.chunjun.core.log.LogTask;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Instant;
import java.util.function.Predicate;

/**
 * The way to a server's log. It travels with the job.
 *
 * @param serverId 0 for a random one
 * @param failsOver whether a position may be taken to another server by its GTIDs
 */
record LogAccess(Dialect dialect, Endpoint endpoint, long serverId, boolean failsOver)
    implements LogReaders {
  /** Servers are numbered by hand or by their address, and seldom get this far. */
  private static final long LEAST_RANDOM_ID = 0xF000_0000L;

  @Override
  public LogReader open(LogTask task) {
    return new BinlogReader(this, task);
  }

  @Override
  public String end() {
    try (MySqlSession session = connect()) {
      return new LogStatus(session).end().stored();
    } catch (SQLException e) {
      throw SqlErrors.failure("Cannot find the end of the binary log of " + endpoint, e);
    }
  }

  @Override
  public boolean isAtOrBefore(String position, String other) {
    return Position.parse(position).isAtOrBefore(Position.parse(other));
  }

  @Override
  public String shown(String position) {
    return Position.parse(position).shown();
  }

  @Override
  public Collations collations() {
    return new ServerCollations(this);
  }

  MySqlSession connect() {
    try {
      return (MySqlSession) Session.open(dialect, endpoint, Purpose.READ);
    } catch (SQLException e) {
      throw SqlErrors.failure("Cannot connect to " + endpoint, e);
    }
  }

  long nextServerId() {
    return serverId == 0 ? new SecureRandom().nextLong(LEAST_RANDOM_ID, 0xFFFF_FFFFL) : serverId;
  }

  /** For a look into the log that must not displace the job's reader. */
  LogAccess aside() {
    return new LogAccess(dialect, endpoint, 0, failsOver);
  }

  /** Starts to read at a position, of the rows only those of the wanted tables. */
  Transactions read(Position from, Predicate<TableName> wanted) {
    MySqlSession session = connect();
    Transactions transactions;
    try {
      LogStatus status = new LogStatus(session);
      Position end = status.written();
      Position start = onThisServer(from, end.server(), status);
      long clockAhead = session.number("UNIX_TIMESTAMP()") - Instant.now().getEpochSecond();

      transactions =
          new Transactions(
              Dump.start(session, start, nextServerId()),
              new Progress(start, end, clockAhead),
              wanted);
    } catch (SQLException e) {
      session.close();
      throw SqlErrors.failure("Cannot read the binary log of " + endpoint, e);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
    try {
      transactions.awaitStart();
      return transactions;
    } catch (RuntimeException e) {
      transactions.close();
      throw e;
    }
  }

  private Position onThisServer(Position from, String server, LogStatus status)
      throws SQLException {
    Gtids gtids = from.gtids();
    if (from.server().equals(server)) {
      if (from.hasFile() && status.files().getOrDefault(from.file(), -1L) < from.offset()) {
        throw Failures.lost(
            "the server no longer has " + from.shown() + ", as its log was purged or reset");
      }
      return from;
    }
    String cause = "the position is from the server " + from.server() + ", and this is " + server;
    if (gtids == null || from.passed() > 0 || gtids instanceof MariaDbGtids != status.isMariaDb()) {
      throw Failures.lost(cause);
    } else if (!failsOver) {
      throw Failures.lost(
          cause
              + ". If it is a replica that has taken over, set the source option gtid=true"
              + " (for the binlog reader, isGTIDMode)");
    }
    Gtids logged = status.gtids();
    if (logged == null || !logged.covers(gtids)) {
      // Either server would pass over the sources or domains that it has never heard of.
      throw Failures.lost(cause + ", which lacks some of the transactions " + gtids);
    }
    return Position.after(server, gtids);
  }
}
