package io.chunjun.connector.mysql.log;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.mysql.log.schema.Command;
import io.chunjun.connector.mysql.log.schema.Commands;
import io.chunjun.connector.mysql.log.schema.FollowedTables;
import io.chunjun.connector.mysql.log.schema.Layouts;
import io.chunjun.connector.mysql.log.schema.LoggedStatement;
import io.chunjun.connector.mysql.log.schema.ServerFacts;
import io.chunjun.connector.mysql.log.schema.UnclearException;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogListener;
import io.chunjun.core.log.TableEvent;
import io.chunjun.core.row.RowBatch;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells a listener of one committed transaction, a piece at a time.
 *
 * <p>Invariant: a position inside the transaction counts the steps that are over, and a replay that
 * starts with that count tells exactly the rest.
 */
final class Replay implements AutoCloseable {
  private final Transaction transaction;
  private final Work work;
  private final long passed;
  private final FollowedTables tables;
  private final TableMaps maps;
  private final ServerFacts server;
  private @Nullable RowsEvent rows;
  private @Nullable Layout layout;
  private boolean begun;
  private boolean cascades;
  private boolean over;

  /** The work is the transaction's own, or else that of the XA transaction which it commits. */
  Replay(
      Transaction transaction,
      Work work,
      long passed,
      FollowedTables tables,
      TableMaps maps,
      ServerFacts server) {
    this.transaction = transaction;
    this.work = work;
    this.passed = passed;
    this.tables = tables;
    this.maps = maps;
    this.server = server;
  }

  boolean isOver() {
    return over;
  }

  /** Tells one change, one list of table events, or the position after the transaction. */
  void advance(LogListener listener) {
    try {
      boolean told = false;
      while (!told) {
        if (rows != null && rows.hasMore()) {
          told = rows.next(() -> batch(listener));
        } else if (!work.events().isEmpty()) {
          told = take(work.events().next(), listener);
        } else {
          over = true;
          listener.reached(transaction.after().stored(), transaction.time());
          told = true;
        }
      }
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw Failures.unreadable(transaction.before().shown(), e);
    }
  }

  @Override
  public void close() {
    work.close();
  }

  private RowBatch batch(LogListener listener) {
    if (!begun) {
      listener.begin(transaction.own().stored(), transaction.time());
      begun = true;
      cascades = true;
    }
    if (cascades != requireNonNull(rows).cascades()) {
      cascades = !cascades;
      listener.cascades(cascades);
    }
    return listener.change(requireNonNull(layout));
  }

  /** Returns whether it has told the listener anything. */
  private boolean take(EventBuffer.Entry entry, LogListener listener) {
    LogEvent event = entry.event();
    if (event.type() == LogEvent.TABLE_MAP) {
      maps.add(event);
      return false;
    } else if (entry.step() <= passed) {
      return false;
    }
    List<TableEvent> events =
        event.rowKind() == null ? statement(event) : openRows(event, work.isUndone(entry.step()));
    if (events.isEmpty()) {
      return false;
    }
    Position position =
        work.events().isEmpty() ? transaction.after() : transaction.before().inside(entry.step());
    begun = false;
    listener.tables(events, position.stored(), transaction.time());
    return true;
  }

  private List<TableEvent> statement(LogEvent event) {
    Optional<LoggedStatement> statement =
        new QueryEvent(event).statement(server, transaction.kind() == Transaction.Kind.STATEMENT);
    if (statement.isEmpty()) {
      return List.of();
    }
    Command command = Commands.parse(statement.get(), server);
    if (command instanceof Command.Write write) {
      Optional<String> reached = tables.reachedBy(write);
      if (reached.isPresent()) {
        throw Failures.lost(
            "after "
                + transaction.before().shown()
                + " it has a statement instead of its rows, which may have changed "
                + reached.get()
                + ". Set binlog_format=ROW, for every session");
      }
    }
    return tables.apply(command, statement.get());
  }

  private List<TableEvent> openRows(LogEvent event, boolean undone) {
    TableMap map = maps.of(event);
    TableName name = server.ownName(map.name());
    Layout followed = tables.layout(name);
    if (followed == null) {
      return undone ? List.of() : tables.appeared(name);
    }
    try {
      if (!undone) {
        rows = new RowsEvent(event, map.images(followed, server));
        layout = followed;
      } else if (!Layouts.hasTransactions(followed.table())) {
        throw new UnclearException("it cannot roll back, but a transaction that wrote to it did");
      }
      return List.of();
    } catch (UnclearException e) {
      return tables.giveUp(name, e.reason());
    }
  }
}
