package io.chunjun.connector.jdbc.read;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.SplitReader;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.row.RowBatch;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads splits over one connection, which it changes when a split is in another database. */
final class JdbcReader implements SplitReader<JdbcReader.Query> {
  /** One split: positions in {@link JdbcReaders}, and the query. */
  record Query(int table, int endpoint, String sql) implements Serializable {}

  private record Running(int table, Reading.Cursor cursor) {}

  private final JdbcReaders job;
  private volatile @Nullable Session session;
  private volatile boolean busy;
  private volatile boolean closed;
  private @Nullable Running running;

  JdbcReader(JdbcReaders job) {
    this.job = job;
  }

  @Override
  public void open(Query split, Map<String, String> view) {
    busy = true;
    try {
      Session current =
          connect(job.endpoints().get(split.endpoint()), view.get("" + split.endpoint()));
      List<Column> columns = job.shapes().get(split.table()).fetched();
      running = new Running(split.table(), current.reading().open(split.sql(), columns));
    } catch (SQLException e) {
      throw failure(split.table(), e);
    }
  }

  @Override
  public boolean fill(RowBatch batch) {
    Running split = requireNonNull(running);
    Shape shape = job.shapes().get(split.table);
    try {
      RowBatch fetched = shape.isPlain() ? batch : batch.sibling(shape.fetched());
      boolean more = split.cursor.fill(fetched);
      if (!shape.isPlain()) {
        shape.apply(fetched, batch);
      }
      if (!more) {
        split.cursor.close();
        busy = false;
      }
      return more;
    } catch (SQLException e) {
      throw failure(split.table, e);
    }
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
    return SqlErrors.failure("Reading " + job.labels().get(table) + " failed", e);
  }
}
