package io.chunjun.connector.jdbc.read;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.core.connector.Condition;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.row.Event;
import io.chunjun.core.row.RowBatch;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads splits over one connection, which it changes when a split is in another database. */
final class JdbcReader implements SplitReader {
  /** {@code isLookup} says that the next read must see newer rows. */
  private record Running(int table, Reading.Cursor cursor, boolean isLookup) {}

  /** Runs before a split's query, and gives the log's position that the query will see. */
  @FunctionalInterface
  interface Opening {
    Optional<String> cut(Session session, ReadTask.Assignment split, Map<String, String> view)
        throws SQLException;
  }

  private final JdbcReaders job;
  private final Opening opening;
  private volatile @Nullable Session session;
  private volatile boolean busy;
  private volatile boolean closed;
  private @Nullable Running running;

  private Optional<String> cut = Optional.empty();

  JdbcReader(JdbcReaders job, Opening opening) {
    this.job = job;
    this.opening = opening;
  }

  @Override
  public void open(ReadTask.Assignment split, Map<String, String> view) {
    int table = split.lane().table();
    Scan scan = job.scans().get(table);
    String query = scan.query(split.split().isEmpty() ? null : split.split());
    busy = true;
    try {
      Session current =
          connect(scan.endpoint(), view.get("" + job.endpoints().indexOf(scan.endpoint())));
      cut = opening.cut(current, split, view);
      String limited = job.limit() == 0 ? query : current.syntax().firstRows(query, job.limit());
      running = new Running(table, current.reading().open(limited, scan.shape().fetched()), false);
    } catch (SQLException e) {
      throw failure(table, e);
    }
  }

  @Override
  public void openMatching(int table, Condition condition) {
    Scan scan = job.scans().get(table);
    busy = true;
    try {
      Session current = connect(scan.endpoint(), null);
      String query =
          scan.query(
              new Conditions(current.syntax(), scan.available()).sql(condition).orElse(null));
      running = new Running(table, current.reading().open(query, scan.shape().fetched()), true);
    } catch (SQLException e) {
      throw failure(table, e);
    }
  }

  @Override
  public boolean fill(RowBatch batch) {
    Running split = requireNonNull(running);
    Shape shape = job.scans().get(split.table).shape();
    try {
      RowBatch fetched = shape.isPlain() ? batch : batch.sibling(shape.fetched());
      boolean more = split.cursor.fill(fetched);
      if (!shape.isPlain()) {
        shape.apply(fetched, batch);
      }
      if (!more) {
        split.cursor.close();
        if (split.isLookup) {
          requireNonNull(session).forgetSnapshot();
        }
        busy = false;
      }
      return more;
    } catch (SQLException e) {
      throw failure(split.table, e);
    }
  }

  @Override
  public Optional<Event.Position> commitPoint() {
    return cut.filter(position -> !busy).map(position -> new Event.Position(position, "", ""));
  }

  @Override
  public void close() {
    closed = true;
    Session current = session;
    if (current != null && busy) {
      // An orderly close would first read the rest of the result.
      current.abort();
    } else if (current != null) {
      current.close();
    }
  }

  private Session connect(Endpoint endpoint, @Nullable String snapshot) throws SQLException {
    Session current = session;
    if (current != null && current.endpoint().equals(endpoint)) {
      return current;
    }
    if (current != null) {
      current.close();
    }
    current = Session.open(job.dialect(), endpoint, Purpose.READ);
    session = current;
    if (closed) {
      current.close();
    }
    current.reading().begin(snapshot);
    return current;
  }

  private JobFailedException failure(int table, SQLException e) {
    return SqlErrors.failure("Reading " + job.scans().get(table).label() + " failed", e);
  }
}
