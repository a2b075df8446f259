package io.chunjun.connector.postgresql.log;

import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.log.LogListener;
import io.chunjun.core.log.LogReader;
import io.chunjun.core.log.LogTask;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a slot from a position. It fails rather than start anywhere else, and the slot is never
 * confirmed past the last position that was acknowledged.
 */
final class WalReader implements LogReader {
  private static final Logger LOG = LoggerFactory.getLogger(WalReader.class);
  private static final long WAIT_NANOS = Duration.ofMillis(20).toNanos();
  private static final long PAUSE_MILLIS = 3;

  /** A poll ends after so many messages, so that the watch gets its turn in a backlog too. */
  private static final int MOST_MESSAGES = 1 << 14;

  private record Running(WalStream stream, CatalogWatch watch, WalDecoder decoder, Slot slot) {}

  private final LogAccess access;
  private final LogTask task;
  private final AtomicLong acknowledged = new AtomicLong();
  private final List<PostgresSession> sessions = new CopyOnWriteArrayList<>();
  private final Lock polling = new ReentrantLock();
  private volatile @Nullable Running running;
  private volatile boolean closed;

  /** A message that has yet to be passed on. */
  private @Nullable ByteBuffer held;

  WalReader(LogAccess access, LogTask task) {
    this.access = access;
    this.task = task;
  }

  @Override
  public void poll(LogListener listener) {
    polling.lock();
    try {
      if (!closed) {
        Running current = running;
        pump(current == null ? connect() : current, listener);
      }
    } catch (SQLException e) {
      if (!closed) {
        throw failure(e);
      }
    } finally {
      polling.unlock();
    }
  }

  @Override
  public void acknowledge(String position) {
    acknowledged.accumulateAndGet(LogPosition.parse(position).commit(), Math::max);
  }

  @Override
  public void close() {
    boolean first = !closed;
    closed = true;
    Running current = running;
    if (first && current != null) {
      current.stream.close();
      if (polling.tryLock()) {
        try {
          current.slot.awaitRelease(current.stream.sender());
          sessions.forEach(PostgresSession::close);
        } catch (SQLException e) {
          LOG.debug("Cannot see the slot {} released", access.slot(), e);
        } finally {
          polling.unlock();
        }
      }
    }
    sessions.forEach(PostgresSession::abort);
  }

  private void pump(Running current, LogListener listener) throws SQLException {
    WalDecoder decoder = current.decoder;
    long start = System.nanoTime();
    current.watch.tick(decoder.passed());
    for (int count = 0; count < MOST_MESSAGES && !closed; ) {
      if (decoder.tellNews(listener)) {
        return;
      }
      ByteBuffer message = held == null ? current.stream.next() : held;
      if (message != null) {
        count++;
        if (!pass(current, message, listener) || !listener.wantsMore()) {
          return;
        }
        continue;
      }
      decoder.advance(current.stream.lsn());
      if (count > 0 || System.nanoTime() - start > WAIT_NANOS) {
        if (!decoder.tellNews(listener)) {
          decoder.rest(listener);
        }
        return;
      }
      Patience.pause(PAUSE_MILLIS);
    }
  }

  /** False if the message has to wait for the catalog. */
  private boolean pass(Running current, ByteBuffer message, LogListener listener)
      throws SQLException {
    WalDecoder.Outcome outcome;
    try {
      outcome = current.decoder.accept(message, current.stream.lsn(), listener);
    } catch (SQLException e) {
      if (!Patience.isLockTimeout(e)) {
        throw e;
      }
      outcome = WalDecoder.Outcome.LATER;
    }
    held = outcome == WalDecoder.Outcome.DONE ? null : message;
    if (outcome == WalDecoder.Outcome.LATER) {
      Patience.pause(PAUSE_MILLIS);
    }
    return outcome != WalDecoder.Outcome.LATER;
  }

  private Running connect() throws SQLException {
    LogPosition start = LogPosition.parse(task.position());
    PostgresSession session = kept(access.administer());
    Slot slot = new Slot(session, access);
    requireLog(slot, start);
    int holder = slot.lastingHolder();
    if (holder != 0) {
      throw new OutageException(slot.inUse(holder));
    }
    FollowedTables tables = new FollowedTables(task);
    CatalogWatch watch = new CatalogWatch(session, access, tables);
    String schema = new LogCatalog(session, access).defaultSchema();
    WalDecoder decoder =
        new WalDecoder(tables, new Reconciler(session, access, tables), watch, schema, start);
    // Older servers would move a slot back to whatever they are told.
    long confirmed = slot.state().map(Slot.State::confirmed).orElse(0L);
    WalStream stream =
        new WalStream(
            kept(access.replicate()),
            access,
            start.commit(),
            () -> acknowledged.get() > confirmed ? acknowledged.get() : 0);
    Running current = new Running(stream, watch, decoder, slot);
    running = current;
    if (closed) {
      stream.close();
    }
    // The server would silently start later, and only now can nobody else move the slot.
    requireLog(slot, start);
    return current;
  }

  private PostgresSession kept(PostgresSession session) {
    sessions.add(session);
    if (closed) {
      session.abort();
    }
    return session;
  }

  private static void requireLog(Slot slot, LogPosition start) throws SQLException {
    Optional<String> lack = slot.lack(start);
    if (lack.isPresent()) {
      throw Slot.gap(lack.get());
    }
  }

  private JobFailedException failure(SQLException e) {
    String what = "Reading the log of " + access.endpoint() + " failed";
    return switch (SqlErrors.state(e)) {
      // The slot or the publication is missing, or the log's files are.
      case "42704", "58P01" -> Slot.gap(SqlErrors.message(e));
      // The slot is in use, or the driver has found its stream closed.
      case "55006", "55000" -> new OutageException(what + ": " + SqlErrors.message(e) + ".", e);
      default -> SqlErrors.failure(what, e);
    };
  }
}
