package io.chunjun.connector.mysql.log;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.catalog.TableName;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Groups the events of a dump into transactions.
 *
 * <p>Invariant: a transaction is handed out only once its last event has arrived, and each one
 * starts at the position at which the one before it ended. Whoever takes it closes its work.
 */
final class Transactions implements AutoCloseable {
  private static final int MOST_EVENTS_AT_ONCE = 10_000;
  private static final int WAIT_MILLIS = 100;

  private final Dump dump;
  private final Progress progress;
  private final TableMaps maps;
  private Position position;
  private Instant time = Instant.EPOCH;
  private boolean quiet;

  /** Of the transaction that is arriving. */
  private @Nullable Work work;

  private GroupStart group = GroupStart.UNMARKED;
  private boolean begun;

  /** {@code wanted} gets names with their database. */
  Transactions(Dump dump, Progress progress, Predicate<TableName> wanted) {
    this.dump = dump;
    this.progress = progress;
    this.maps = new TableMaps(wanted);
    this.position = progress.start().inside(0);
  }

  /** Waits until the server has taken the position, and has shown that the file is the same. */
  void awaitStart() {
    while (!progress.isInFile()) {
      LogEvent event = dump.poll(WAIT_MILLIS);
      if (event != null) {
        progress.pass(event);
      }
    }
    if (position.hasFile() && position.offset() == DumpRequest.firstOffset(position)) {
      position = progress.position();
    }
  }

  Progress progress() {
    return progress;
  }

  /** Where the next transaction starts. */
  Position position() {
    return position;
  }

  /** The next one; null if it is not complete yet. */
  @Nullable Transaction poll(long millis) {
    for (int i = 0; i < MOST_EVENTS_AT_ONCE; i++) {
      LogEvent event = dump.poll(millis);
      if (event == null) {
        return null;
      }
      try {
        progress.pass(event);
        quiet = event.type() == LogEvent.HEARTBEAT;
        Transaction complete = accept(event);
        if (complete != null) {
          return complete;
        }
      } catch (IndexOutOfBoundsException | IllegalArgumentException | UncheckedIOException e) {
        throw Failures.unreadable(position.shown(), e);
      }
    }
    return null;
  }

  /** The next one; null once all that the server had at the start is read, or it is broken off. */
  @Nullable Transaction nextOfBacklog() {
    while (!(work == null && progress.isPastEnd()) && !dump.isClosed()) {
      Transaction next = poll(WAIT_MILLIS);
      if (next != null) {
        return next;
      }
    }
    return null;
  }

  /** After a poll that gave nothing, whether the server had no more a moment ago. */
  boolean isCaughtUp() {
    return work == null && progress.isPastEnd() && (quiet || progress.isRecent(time));
  }

  /** Any thread may call it. */
  void breakOff() {
    dump.close();
  }

  @Override
  public void close() {
    dump.close();
    discard();
  }

  private @Nullable Transaction accept(LogEvent event) {
    switch (event.type()) {
      case LogEvent.GTID, LogEvent.ANONYMOUS_GTID, LogEvent.TAGGED_GTID, LogEvent.MARIADB_GTID -> {
        if (work != null) {
          throw new IllegalArgumentException("a transaction has no end");
        }
        work = new Work();
        group = GroupStart.of(event);
        begun = group.begins();
        maps.trim();
      }
      case LogEvent.QUERY, LogEvent.COMPRESSED_QUERY, LogEvent.LOAD_QUERY -> {
        return acceptQuery(event);
      }
      case LogEvent.TABLE_MAP -> {
        if (maps.add(event).isWanted()) {
          open().addTableMap(event);
        }
      }
      case LogEvent.XID -> {
        return end(Transaction.Kind.COMMIT, event, "");
      }
      case LogEvent.XA_PREPARE -> {
        Input body = event.body();
        return body.oneByte() == 0
            ? end(Transaction.Kind.XA_PREPARE, event, xid(body))
            : end(Transaction.Kind.COMMIT, event, "");
      }
      case LogEvent.PAYLOAD -> {
        return acceptPayload(event);
      }
      case LogEvent.INCIDENT ->
          throw Failures.lost(
              "after "
                  + position.shown()
                  + " the server has logged an incident, which says that changes are missing. One"
                  + " cause is too small a max_binlog_stmt_cache_size");
      default -> {
        if (event.rowKind() == null) {
          return acceptOther(event);
        } else if (maps.of(event).isWanted()) {
          open().add(event);
        } else {
          open().leaveOut();
        }
      }
    }
    return null;
  }

  private @Nullable Transaction acceptQuery(LogEvent event) {
    QueryEvent query = new QueryEvent(event);
    if (query.is("BEGIN") || query.startsWith("XA START ")) {
      open();
      begun = true;
    } else if (query.is("COMMIT")) {
      return end(Transaction.Kind.COMMIT, event, "");
    } else if (query.is("ROLLBACK")) {
      open().rollBack();
      return end(Transaction.Kind.COMMIT, event, "");
    } else if (query.startsWith("SAVEPOINT ")) {
      open().savepoint(query.nameAfter("SAVEPOINT "));
    } else if (query.startsWith("ROLLBACK TO ")) {
      open().rollBackTo(query.nameAfter("ROLLBACK TO "));
    } else if (query.startsWith("XA COMMIT ")) {
      return end(Transaction.Kind.XA_COMMIT, event, query.nameAfter("XA COMMIT "));
    } else if (query.startsWith("XA ROLLBACK ")) {
      return end(Transaction.Kind.XA_ROLLBACK, event, query.nameAfter("XA ROLLBACK "));
    } else if (!query.startsWith("XA END ")) {
      open().add(event);
      return begun ? null : end(Transaction.Kind.STATEMENT, event, "");
    }
    return null;
  }

  private @Nullable Transaction acceptPayload(LogEvent payload) {
    Transaction complete = null;
    Payload events = new Payload(payload);
    for (LogEvent event = events.next(); event != null; event = events.next()) {
      if (complete != null) {
        throw new IllegalArgumentException("a compressed transaction goes on after its end");
      }
      complete = accept(event);
    }
    return complete;
  }

  private @Nullable Transaction acceptOther(LogEvent event) {
    switch (event.type()) {
      // A transaction that a file ends in was cut off by a crash, and rolled back.
      case LogEvent.ROTATE -> discard();
      case LogEvent.PREVIOUS_GTIDS -> progress.passEarlier(MySqlGtids.read(event.body()));
      case LogEvent.MARIADB_GTID_LIST -> progress.passEarlier(MariaDbGtids.read(event.body()));
      case LogEvent.FORMAT, LogEvent.HEARTBEAT -> {}
      default -> {
        if (!event.isWithoutEffect()) {
          throw Failures.lost(
              "after "
                  + position.shown()
                  + " it has an event of the unknown type "
                  + event.type()
                  + ". Switch off the binlog setting that was last switched on");
        }
      }
    }
    if (work != null || !progress.isInFile() || progress.isBeforeStart()) {
      return null;
    }
    Position before = position;
    position = progress.position();
    if (position.equals(before)) {
      return null;
    }
    time = event.seconds() == 0 ? Instant.now() : Instant.ofEpochSecond(event.seconds());
    return new Transaction(Transaction.Kind.MOVE, before, position, position, time, new Work(), "");
  }

  private Work open() {
    if (work == null) {
      work = new Work();
    }
    return work;
  }

  private @Nullable Transaction end(Transaction.Kind kind, LogEvent last, String xid) {
    Gtids id = group.gtid();
    if (progress.isBeforeStart() || progress.has(id)) {
      discard();
      return null;
    }
    Work done = open();
    time = requireNonNullElse(group.committed(), Instant.ofEpochSecond(last.seconds()));
    work = null;
    discard();
    progress.passTransaction(id);
    Position before = position;
    position = progress.position();
    Position own = id instanceof MySqlGtids ? position.with(id) : position;
    return new Transaction(kind, before, position, own, time, done, xid);
  }

  private void discard() {
    if (work != null) {
      work.close();
    }
    work = null;
    group = GroupStart.UNMARKED;
    begun = false;
  }

  /** As the statements that end the transaction spell it. */
  private static String xid(Input prepare) {
    int format = (int) prepare.little(4);
    int global = (int) prepare.little(4);
    int branch = (int) prepare.little(4);
    HexFormat hex = HexFormat.of();
    return "x'"
        + hex.formatHex(prepare.copy(global))
        + "',x'"
        + hex.formatHex(prepare.copy(branch))
        + "',"
        + format;
  }
}
