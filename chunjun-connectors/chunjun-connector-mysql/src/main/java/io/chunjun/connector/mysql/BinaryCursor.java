package io.chunjun.connector.mysql;

import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.core.row.RowBatch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ReadableByteBuf;

/**
 * Walks a streaming result and decodes each row's packet whole. The driver keeps one buffer for a
 * result and points it at each row in turn, so {@link WireCodec} is asked for it only once.
 */
final class BinaryCursor implements Reading.Cursor {
  /** Measuring a batch visits all its columns, so it is done only once in so many bytes. */
  private static final int MEASURED_EVERY = 16 << 10;

  /** Warnings that stand for a cut GROUP_CONCAT, a NULL for a long value, and missing rows. */
  private static final Set<Integer> INCOMPLETE = Set.of(1260, 1301, 1931);

  private final MySqlSession session;
  private final Statement statement;
  private final ResultSet result;
  private final RowDecoder decoder;
  private @Nullable ReadableByteBuf row;

  BinaryCursor(MySqlSession session, Statement statement, ResultSet result, RowDecoder decoder) {
    this.session = session;
    this.statement = statement;
    this.result = result;
    this.decoder = decoder;
  }

  @Override
  public boolean fill(RowBatch batch) throws SQLException {
    long unmeasured = 0;
    while (result.next()) {
      ReadableByteBuf current = row == null ? findBuffer(batch.width()) : row;
      if (current == null) {
        IntStream.range(0, batch.width()).forEach(i -> batch.column(i).addNull());
      } else {
        decoder.decode(current.buf(), batch);
        unmeasured += current.buf().length;
      }
      batch.endRow();
      unmeasured += (long) Long.BYTES * batch.width();
      if (unmeasured >= MEASURED_EVERY) {
        unmeasured = 0;
        if (batch.isFull()) {
          return true;
        }
      }
    }
    for (SQLWarning w = statement.getWarnings(); w != null; w = w.getNextWarning()) {
      if (INCOMPLETE.contains(w.getErrorCode())) {
        throw new SQLException(
            "the server cut the result short: " + w.getMessage() + ". Raise the server's limit", w);
      }
    }
    return false;
  }

  @Override
  public void close() throws SQLException {
    try (statement) {
      result.close();
    }
    session.endSnapshot();
  }

  /** The driver calls no codec for NULL, so a row of nothing else gives no buffer. */
  private @Nullable ReadableByteBuf findBuffer(int width) throws SQLException {
    for (int i = 1; i <= width && row == null; i++) {
      row = result.getObject(i, ReadableByteBuf.class);
    }
    return row;
  }
}
