package io.chunjun.connector.mysql.log;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.mysql.MySqlSession;
import io.chunjun.core.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The XA transactions that are prepared and wait for their end. Positions move past them, so one
 * that was prepared before the reader's start is looked up in the log when it commits.
 */
final class PreparedWork implements AutoCloseable {
  private final LogAccess access;
  private final Predicate<TableName> wanted;
  private final BooleanSupplier closed;
  private final Map<String, Work> waiting = new HashMap<>();

  PreparedWork(LogAccess access, Predicate<TableName> wanted, BooleanSupplier closed) {
    this.access = access;
    this.wanted = wanted;
    this.closed = closed;
  }

  /** Keeps or drops work as the transaction says. */
  void pass(Transaction transaction) {
    Work old;
    if (transaction.kind() == Transaction.Kind.XA_PREPARE) {
      transaction.work().events().setAside();
      old = waiting.put(transaction.xid(), transaction.work());
    } else {
      transaction.work().close();
      old = waiting.remove(transaction.xid());
    }
    if (old != null) {
      old.close();
    }
  }

  /** The work that a commit ending at this place commits; null if the log no longer has it. */
  @Nullable Work take(String xid, Position commit) {
    if (!waiting.containsKey(xid)) {
      List<String> files;
      try (MySqlSession session = access.connect()) {
        files = new ArrayList<>(new LogStatus(session).files().keySet());
      } catch (SQLException e) {
        throw SqlErrors.failure("Cannot list the binary logs", e);
      }
      for (int i = files.indexOf(commit.file()); i >= 0 && !waiting.containsKey(xid); i--) {
        search(files.get(i), xid, commit);
      }
    }
    return waiting.remove(xid);
  }

  @Override
  public void close() {
    waiting.values().forEach(Work::close);
    waiting.clear();
  }

  private void search(String file, String xid, Position commit) {
    Position start = Position.inFile(commit.server(), file, Position.FIRST_OFFSET);
    try (PreparedWork found = new PreparedWork(access, wanted, closed);
        Transactions log = access.aside().read(start, wanted)) {
      for (Transaction next = log.nextOfBacklog(); next != null; next = log.nextOfBacklog()) {
        if (closed.getAsBoolean()
            || !next.after().file().equals(file)
            || next.after().compareTo(commit.file(), commit.offset()) >= 0) {
          next.work().close();
          break;
        }
        found.pass(next);
      }
      // Of an earlier file's others, the later files may have the end.
      for (String other : List.copyOf(found.waiting.keySet())) {
        if (other.equals(xid) || (file.equals(commit.file()) && !waiting.containsKey(other))) {
          waiting.put(other, requireNonNull(found.waiting.remove(other)));
        }
      }
    }
  }
}
