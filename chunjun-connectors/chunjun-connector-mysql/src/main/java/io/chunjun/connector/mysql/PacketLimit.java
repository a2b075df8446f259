package io.chunjun.connector.mysql;

import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Keeps statements within max_allowed_packet, beyond which the server drops the connection. */
final class PacketLimit {
  /** More than a parameter's type and length take, or a number or time as text. */
  private static final int CELL_BYTES = 32;

  private final long most;
  private final List<Column> columns;

  PacketLimit(MySqlSession session, WriteTarget target) throws SQLException {
    this.most = session.number("@@max_allowed_packet");
    this.columns = target.columns();
  }

  /** How many of the rows one statement can carry: at least one, or that row is refused. */
  int rowsThatFit(RowBatch batch, int from, int to) throws RowsRefusedException {
    long bytes = 0;
    for (int row = from; row < to; row++) {
      for (int i = 0; i < columns.size(); i++) {
        bytes += CELL_BYTES + length(batch, i, row);
      }
      if (bytes > most && row > from) {
        return row - from;
      } else if (bytes > most) {
        int longest =
            IntStream.range(0, columns.size())
                .boxed()
                .max(Comparator.comparingInt(i -> length(batch, i, from)))
                .orElseThrow();
        throw new RowsRefusedException(
            List.of(columns.get(longest).name()),
            "the row is larger than the server's max_allowed_packet of "
                + most
                + " bytes; raise that");
      }
    }
    return to - from;
  }

  private static int length(RowBatch batch, int column, int row) {
    ColumnVector vector = batch.column(column);
    return vector.type().inLong() ? 0 : vector.lengthAt(row);
  }
}
