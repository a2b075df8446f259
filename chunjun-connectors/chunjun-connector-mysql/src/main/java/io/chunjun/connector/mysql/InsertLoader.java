package io.chunjun.connector.mysql;

import io.chunjun.connector.jdbc.dialect.Loader;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.connector.jdbc.dialect.Writing;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.row.RowBatch;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sends rows as prepared INSERT statements of many rows, in MySQL's own spelling of a write mode.
 * Their sizes are powers of two, so a few statements serve any number of rows.
 */
final class InsertLoader implements Loader {
  private static final int MOST_ROWS = 512;
  private static final int MOST_PARAMETERS = 16_384;

  private final MySqlSession session;
  private final WriteTarget target;
  private final boolean skipsDuplicates;
  private final boolean canRollBack;
  private final String onDuplicate;
  private final Writing.Binder[] binders;
  private final Warnings warnings;
  private final PacketLimit packet;
  private final Map<Shape, PreparedStatement> statements = new HashMap<>();

  private record Shape(int rows, boolean ignoring) {}

  InsertLoader(MySqlSession session, WriteTarget target, WriteMode mode) throws SQLException {
    this.session = session;
    this.target = target;
    this.skipsDuplicates = mode == WriteMode.IGNORE;
    this.canRollBack = session.writing().canRollBack(target.table());
    this.onDuplicate =
        mode == WriteMode.UPSERT || mode == WriteMode.REPLACE ? onDuplicate(session, target) : "";
    this.binders =
        target.columns().stream().map(session.writing()::binder).toArray(Writing.Binder[]::new);
    this.warnings = new Warnings(session, target);
    this.packet = new PacketLimit(session, target);
  }

  @Override
  public int load(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    int mostRows =
        Math.max(
            1,
            Math.min(
                Math.min(MOST_ROWS, warnings.mostRowsThatWarn()),
                MOST_PARAMETERS / binders.length));
    int skipped = 0;
    int start = from;
    while (start < to) {
      int rows =
          Integer.highestOneBit(packet.rowsThatFit(batch, start, Math.min(to, start + mostRows)));
      skipped += send(batch, start, rows);
      start += rows;
    }
    return skipped;
  }

  @Override
  public void close() throws SQLException {
    for (PreparedStatement statement : statements.values()) {
      statement.close();
    }
  }

  private int send(RowBatch batch, int from, int rows) throws SQLException, RowsRefusedException {
    // Only IGNORE stores an ENUM's ''. Whatever else it lets pass is caught and rolled back.
    List<String> blanks = canRollBack ? warnings.blankLabels(batch, from, from + rows) : List.of();
    PreparedStatement statement = statement(new Shape(rows, skipsDuplicates || !blanks.isEmpty()));
    int index = 1;
    for (int row = from; row < from + rows; row++) {
      for (int i = 0; i < binders.length; i++) {
        if (batch.column(i).isNull(row)) {
          statement.setNull(index++, Types.NULL);
        } else {
          binders[i].bind(statement, index++, batch.column(i), row);
        }
      }
    }
    int stored = statement.executeUpdate();
    statement.clearParameters();
    int skipped = skipsDuplicates ? rows - stored : 0;
    Warnings.check(statement, blanks, skipped);
    if (!blanks.isEmpty() && onDuplicate.isEmpty()) {
      Warnings.checkCount((long) stored + skipped, rows);
    }
    return skipped;
  }

  private PreparedStatement statement(Shape shape) throws SQLException {
    PreparedStatement statement = statements.get(shape);
    if (statement == null) {
      Syntax syntax = session.syntax();
      String row = "(" + String.join(",", Collections.nCopies(binders.length, "?")) + ")";
      statement =
          session
              .connection()
              .prepareStatement(
                  (shape.ignoring ? "INSERT IGNORE INTO " : "INSERT INTO ")
                      + syntax.quote(target.table().name())
                      + " ("
                      + syntax.quoteAll(target.columnNames())
                      + ") VALUES "
                      + String.join(",", Collections.nCopies(shape.rows, row))
                      + onDuplicate);
      statements.put(shape, statement);
    }
    return statement;
  }

  /** Replacing is an update too: REPLACE INTO deletes, and foreign keys would pass that on. */
  private static String onDuplicate(MySqlSession session, WriteTarget target) {
    Syntax syntax = session.syntax();
    boolean aliased = session.version().hasRowAliases();
    String table = syntax.quote(target.table().name());
    List<String> assignments = new ArrayList<>();
    for (Column column : target.values()) {
      String name = syntax.quote(column.name());
      String given = aliased ? "_chunjun_new." + name : "VALUES(" + name + ")";
      assignments.add(
          name
              + " = "
              + (target.keepOnNull()
                  ? "COALESCE(" + given + ", " + table + "." + name + ")"
                  : given));
    }
    target.reset().forEach(column -> assignments.add(syntax.quote(column.name()) + " = DEFAULT"));
    if (assignments.isEmpty()) {
      String key = syntax.quote(target.keyNames().get(0));
      assignments.add(key + " = " + table + "." + key);
    }
    return (aliased ? " AS _chunjun_new" : "")
        + " ON DUPLICATE KEY UPDATE "
        + String.join(", ", assignments);
  }
}
