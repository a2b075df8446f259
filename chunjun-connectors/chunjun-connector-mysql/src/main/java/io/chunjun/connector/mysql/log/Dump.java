package io.chunjun.connector.mysql.log;

import com.google.common.base.Throwables;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.mysql.MySqlSession;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.client.socket.Reader;

/**
 * A connection on which the server sends its log. The JDBC driver connects, logs in and frames the
 * packets, so every flag of the URL means what it means for a query.
 *
 * <p>A thread reads ahead by a few megabytes. Once these are full it stops reading, and the server
 * waits: the session's write time-out is weeks.
 */
final class Dump implements AutoCloseable {
  /** Heartbeats also let both ends notice soon that this one has closed. */
  private static final Duration HEARTBEAT = Duration.ofMillis(200);

  private static final Duration DEAD_AFTER = Duration.ofMinutes(1);
  private static final int MOST_AHEAD = 4 << 20;
  private static final int EVENT_OVERHEAD = 64;
  private static final int CHECKSUM = 4;
  private static final int CANNOT_READ_LOG = 1236;
  private static final int SAME_SERVER_ID = 4052;

  private final MySqlSession session;
  private final Position from;
  private final CRC32 crc = new CRC32();
  private boolean checksums;

  /** Belongs to the thread that polls. */
  private Deque<LogEvent> taken = new ArrayDeque<>();

  private Deque<LogEvent> arrived = new ArrayDeque<>();
  private long arrivedBytes;
  private @Nullable Throwable failure;
  private volatile boolean closed;

  private Dump(MySqlSession session, Position from) {
    this.session = session;
    this.from = from;
  }

  /** Takes the session over, unless it throws. It starts by GTIDs if the position has no file. */
  static Dump start(MySqlSession session, Position from, long serverId) throws SQLException {
    session.execute(
        String.format(
            Locale.ROOT,
            "SET @master_binlog_checksum = @@global.binlog_checksum, @source_binlog_checksum ="
                + " @@global.binlog_checksum, @master_heartbeat_period = %1$d,"
                + " @source_heartbeat_period = %1$d, @mariadb_slave_capability = 4",
            HEARTBEAT.toNanos()));
    if (!from.hasFile() && from.gtids() instanceof MariaDbGtids gtids) {
      session.execute("SET @slave_connect_state = '" + gtids + "', @slave_gtid_strict_mode = 1");
    }
    Client client = session.connection().unwrap(org.mariadb.jdbc.Connection.class).getClient();
    if (client.getSocketTimeout() == 0) {
      client.setSocketTimeout((int) DEAD_AFTER.toMillis());
    }
    DumpRequest request = new DumpRequest(from, serverId);
    client.execute(request, false);
    Dump dump = new Dump(session, from);
    Thread thread = new Thread(() -> dump.readAhead(request.packets()), "binlog");
    thread.setDaemon(true);
    thread.start();
    return dump;
  }

  /** The next event; null if none comes in time, or once it is closed. */
  @Nullable LogEvent poll(long millis) {
    if (taken.isEmpty()) {
      take(millis);
    }
    return closed ? null : taken.poll();
  }

  boolean isClosed() {
    return closed;
  }

  /** The reading thread disconnects, at the latest with the next heartbeat. */
  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private synchronized void take(long millis) {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    try {
      while (arrived.isEmpty() && failure == null && !closed && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("Reading the binary log was interrupted.", e);
    }
    if (arrived.isEmpty() && failure != null && !closed) {
      Throwables.throwIfUnchecked(failure);
      String cause =
          failure instanceof SocketTimeoutException
              ? "the server has stopped answering"
              : failure.getMessage();
      throw new OutageException(
          "Lost the binary log of " + session.endpoint() + ": " + cause + ".", failure);
    }
    Deque<LogEvent> empty = taken;
    taken = arrived;
    arrived = empty;
    arrivedBytes = 0;
    notifyAll();
  }

  private void readAhead(Reader packets) {
    try {
      while (!closed) {
        offer(event(packets.readPacket(false)));
      }
    } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
      synchronized (this) {
        failure = e;
        notifyAll();
      }
    } finally {
      session.abort();
    }
  }

  private synchronized void offer(LogEvent event) throws InterruptedException {
    if (arrived.isEmpty()) {
      notifyAll();
    }
    arrived.add(event);
    arrivedBytes += event.end + EVENT_OVERHEAD;
    while (arrivedBytes >= MOST_AHEAD && !closed) {
      wait();
    }
  }

  private LogEvent event(byte[] packet) throws IOException {
    if (packet[0] == (byte) 0xFF) {
      throw refusal(new Input(packet, 1, packet.length));
    } else if (packet[0] != 0) {
      throw new IOException("the server has ended it");
    }
    LogEvent checked = new LogEvent(packet, packet.length - CHECKSUM);
    int type = checked.type();
    if (type == LogEvent.FORMAT) {
      checksums = packet[checked.end - 1] != 0;
      return checked;
    }
    // These two can come before the format of their file is known.
    boolean unsure = type == LogEvent.ROTATE || type == LogEvent.HEARTBEAT;
    if (checksums || unsure) {
      crc.reset();
      crc.update(packet, 1, checked.end - 1);
      if (crc.getValue() == new Input(packet, checked.end, packet.length).little(CHECKSUM)) {
        return checked;
      } else if (!unsure) {
        throw Failures.lost("an event after " + from.shown() + " fails its checksum");
      }
    }
    return new LogEvent(packet, packet.length);
  }

  private JobFailedException refusal(Input error) {
    int code = error.twoBytes();
    String state = error.text("#HY000".length()).substring(1);
    SQLException e = new SQLException(error.text(error.remaining()), state, code);
    String message = SqlErrors.message(e);
    if (code == SAME_SERVER_ID || message.contains("same server_uuid/server_id")) {
      return new JobFailedException(
          "Another reader of the binary log has the same serverId. Give each its own, or leave the"
              + " option out.",
          e);
    } else if (code == CANNOT_READ_LOG) {
      return Failures.lost("the server cannot read on from " + from.shown() + " (" + message + ")");
    }
    return SqlErrors.failure("Cannot read the binary log of " + session.endpoint(), e);
  }
}
