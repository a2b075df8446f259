package io.chunjun.connector.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.dialect.Loader;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.MalformedText;
import io.chunjun.core.row.RowBatch;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Sends rows by prepared INSERT statements of many rows, which saves most calls into SQLite. */
final class InsertLoader implements Loader {
  private static final int MOST_ROWS = 64;
  private static final int MOST_PARAMETERS = 2_000;

  private final SqliteSession session;
  private final WriteTarget target;
  private final String onConflict;
  private final CellBinder[] binders;
  private final int groupSize;
  private final Map<Integer, PreparedStatement> bySize = new HashMap<>();

  /** The clause is empty, or says what to do on a conflict of the key. */
  InsertLoader(SqliteSession session, WriteTarget target, String onConflict) {
    this.session = session;
    this.target = target;
    this.onConflict = onConflict;
    this.binders =
        target.columns().stream()
            .map(c -> new CellBinder(c, session.encoding()))
            .toArray(CellBinder[]::new);
    this.groupSize =
        Math.max(1, Math.min(MOST_ROWS, MOST_PARAMETERS / Math.max(1, binders.length)));
  }

  @Override
  public int load(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    int changed = 0;
    try {
      for (int row = from; row < to; ) {
        int count = to - row >= groupSize ? groupSize : 1;
        changed += send(batch, row, row + count);
        row += count;
      }
    } catch (SQLException e) {
      // The driver may have finalised the statement that failed.
      close();
      throw e;
    }
    int skipped = to - from - changed;
    if (target.mode() == WriteMode.IGNORE && !onConflict.isEmpty()) {
      return skipped;
    } else if (skipped > 0 && !target.table().view()) {
      throw new RowsRefusedException(List.of(), "a trigger drops the row with RAISE(IGNORE)");
    }
    return 0;
  }

  @Override
  public void close() throws SQLException {
    List<PreparedStatement> open = List.copyOf(bySize.values());
    bySize.clear();
    for (PreparedStatement statement : open) {
      statement.close();
    }
  }

  private int send(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    BitSet casts = malformedCells(batch, from, to);
    if (!casts.isEmpty()) {
      try (PreparedStatement once = prepare(to - from, casts)) {
        return run(once, casts, batch, from, to);
      }
    }
    PreparedStatement statement = bySize.get(to - from);
    if (statement == null) {
      statement = prepare(to - from, casts);
      bySize.put(to - from, statement);
    }
    return run(statement, casts, batch, from, to);
  }

  private int run(PreparedStatement statement, BitSet casts, RowBatch batch, int from, int to)
      throws SQLException, RowsRefusedException {
    int index = 0;
    for (int row = from; row < to; row++) {
      for (int i = 0; i < binders.length; i++) {
        ColumnVector vector = batch.column(i);
        if (casts.get(index++)) {
          binders[i].bindForCast(statement, index, (MalformedText) requireNonNull(vector.get(row)));
        } else if (vector.isNull(row)) {
          statement.setNull(index, Types.NULL);
        } else {
          binders[i].bind(statement, index, vector, row);
        }
      }
    }
    return statement.executeUpdate();
  }

  /** The positions of the parameters that need a cast. */
  private BitSet malformedCells(RowBatch batch, int from, int to) {
    BitSet cells = new BitSet(0);
    for (int i = 0; i < binders.length; i++) {
      ColumnVector vector = batch.column(i);
      for (int row = from; vector.hasSpecials() && row < to; row++) {
        if (!vector.isPlain(row) && vector.get(row) instanceof MalformedText) {
          cells.set((row - from) * binders.length + i);
        }
      }
    }
    return cells;
  }

  private PreparedStatement prepare(int rows, BitSet casts) throws SQLException {
    StringJoiner values = new StringJoiner(", ");
    for (int row = 0; row < rows; row++) {
      values.add(
          IntStream.range(row * binders.length, (row + 1) * binders.length)
              .mapToObj(index -> casts.get(index) ? "CAST(? AS TEXT)" : "?")
              .collect(joining(", ", "(", ")")));
    }
    Syntax syntax = session.syntax();
    String sql =
        String.format(
            "INSERT INTO %s (%s) VALUES %s %s",
            syntax.quote(target.table().name()),
            syntax.quoteAll(target.columnNames()),
            values,
            onConflict);
    return session.connection().prepareStatement(session.writing().respell(sql, target));
  }
}
