package io.chunjun.connector.postgresql.log;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chunjun.connector.postgresql.PostgresSession;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/**
 * The messages of a slot. A thread of its own reports to the server, which would otherwise hang up
 * on a caller that stays away. It never confirms more than it was told to.
 */
final class WalStream {
  private final PostgresSession session;
  private final PGReplicationStream stream;
  private final LongSupplier acknowledged;
  private final int sender;
  private final Lock lock = new ReentrantLock();
  private final ScheduledExecutorService reporter =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("wal-status").build());
  private final Future<?> reports;
  private volatile @Nullable SQLException failure;
  private long lsn;

  WalStream(PostgresSession session, LogAccess access, long from, LongSupplier acknowledged)
      throws SQLException {
    this.session = session;
    this.acknowledged = acknowledged;
    long timeout =
        Long.parseLong(
            session
                .texts("SELECT setting FROM pg_settings WHERE name = 'wal_sender_timeout'")
                .get(0));
    PGConnection connection = session.connection().unwrap(PGConnection.class);
    sender = connection.getBackendPID();
    stream =
        connection
            .getReplicationAPI()
            .replicationStream()
            .logical()
            .withSlotName(session.syntax().quote(access.slot()))
            .withStartPosition(LogSequenceNumber.valueOf(from))
            .withSlotOption("proto_version", 1)
            // The driver puts quotes around a value, but does not double those in it.
            .withSlotOption(
                "publication_names",
                session.syntax().quote(access.publication()).replace("'", "''"))
            .withAutomaticFlush(false)
            // This is a read time-out too, which could strike in the middle of a message.
            .withStatusInterval(1, TimeUnit.DAYS)
            .start();
    long millis = TimeUnit.SECONDS.toMillis(access.statusSeconds());
    millis = timeout == 0 ? millis : Math.max(1, Math.min(millis, timeout / 4));
    reports = reporter.scheduleWithFixedDelay(this::report, millis, millis, TimeUnit.MILLISECONDS);
  }

  /** The server's process. */
  int sender() {
    return sender;
  }

  /** Null if no message has arrived. */
  @Nullable ByteBuffer next() throws SQLException {
    lock.lock();
    try {
      ByteBuffer message = stream.readPending();
      lsn = stream.getLastReceiveLSN().asLong();
      SQLException failed = failure;
      if (message == null && (failed != null || stream.isClosed())) {
        throw new SQLException("the server has ended the stream", "08006", failed);
      }
      return message;
    } finally {
      lock.unlock();
    }
  }

  /** Where the last message was logged; after a null, how far the server has read. */
  long lsn() {
    return lsn;
  }

  /** Sends what has been acknowledged, unless the connection is busy, and hangs up. */
  void close() {
    reports.cancel(false);
    reporter.shutdown();
    if (lock.tryLock()) {
      try {
        report();
      } finally {
        lock.unlock();
      }
    }
    // An orderly close would first read the rest of a transaction.
    session.abort();
  }

  private void report() {
    lock.lock();
    try {
      LogSequenceNumber flushed = LogSequenceNumber.valueOf(acknowledged.getAsLong());
      stream.setFlushedLSN(flushed);
      stream.setAppliedLSN(flushed);
      stream.forceUpdateStatus();
    } catch (SQLException e) {
      failure = e;
    } finally {
      lock.unlock();
    }
  }
}
