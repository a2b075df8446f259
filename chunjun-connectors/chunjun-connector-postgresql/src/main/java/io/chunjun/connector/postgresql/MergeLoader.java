package io.chunjun.connector.postgresql;

import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.dialect.DistinctKeys;
import io.chunjun.connector.jdbc.dialect.Loader;
import io.chunjun.connector.jdbc.dialect.WriteTarget;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.row.RowBatch;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Merges rows without ON CONFLICT: it copies them into a temporary table, updates the rows whose
 * keys are there, and inserts the others. A distributed server needs as long for one row's
 * statement as for thousands of rows in one.
 */
final class MergeLoader implements Loader {
  private static final AtomicLong STAGES = new AtomicLong();
  private static final int FEWEST_ROWS = 8;

  private final String name = Catalog.OWN_TABLE_PREFIX + "_merge" + STAGES.incrementAndGet();
  private final String stage = "pg_temp." + name;
  private final PostgresSession session;
  private final WriteTarget target;
  private final String table;
  private final Loader copier;
  private final Loader rowByRow;
  private final DistinctKeys keys;

  /** The updated columns that decide a row's segment. */
  private final List<Column> placing;

  private boolean used;

  MergeLoader(
      PostgresSession session, WriteTarget target, List<String> distribution, Loader rowByRow) {
    this.session = session;
    this.target = target;
    this.table = session.syntax().quote(target.table().name());
    this.copier = new CopyLoader(session, stage, target);
    this.rowByRow = rowByRow;
    this.keys = new DistinctKeys(target);
    this.placing =
        target.values().stream().filter(column -> distribution.contains(column.name())).toList();
  }

  @Override
  public int load(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    int skipped = 0;
    int start = from;
    while (start < to) {
      int end = target.mode() == WriteMode.INSERT ? to : keys.endOfStretch(batch, start, to);
      skipped +=
          end - start < FEWEST_ROWS && suitsRowByRow()
              ? rowByRow.load(batch, start, end)
              : merge(batch, start, end);
      start = end;
    }
    return skipped;
  }

  @Override
  public void close() throws SQLException {
    try (rowByRow) {
      if (used) {
        session.execute("DROP TABLE IF EXISTS " + stage);
      }
    }
  }

  private int merge(RowBatch batch, int from, int to) throws SQLException, RowsRefusedException {
    used = true;
    createStage();
    copier.load(batch, from, to);
    try (Statement statement = session.plainStatement()) {
      if (updates()) {
        update(statement);
      }
      int inserted = statement.executeUpdate(insert());
      statement.execute("TRUNCATE " + stage);
      return target.mode() == WriteMode.IGNORE ? to - from - inserted : 0;
    }
  }

  /** A rollback may have taken it away. Money waits as a number, whose text has no locale. */
  private void createStage() throws SQLException {
    if (!session.holds(
        "SELECT true FROM pg_class WHERE relname = ?::name AND relnamespace = pg_my_temp_schema()",
        name)) {
      String items =
          target.columns().stream()
              .map(c -> quote(c) + (PostgresWriting.isMoney(c) ? "::numeric AS " + quote(c) : ""))
              .collect(joining(", "));
      session.execute(
          String.format(
              "CREATE TEMPORARY TABLE %s AS SELECT %s FROM %s WITH NO DATA %s",
              name, items, table, session.product().sql("{gp DISTRIBUTED RANDOMLY}")));
    }
  }

  /** A row's own statement assigns every column, and cannot compare money with a parameter. */
  private boolean suitsRowByRow() {
    return (placing.isEmpty() || !updates())
        && target.columns().stream().noneMatch(PostgresWriting::isMoney);
  }

  private boolean updates() {
    return target.mode() != WriteMode.INSERT && target.mode() != WriteMode.IGNORE;
  }

  /** Not every planner can assign a distribution key, so it is left alone unless it changes. */
  private void update(Statement statement) throws SQLException {
    boolean moves =
        !placing.isEmpty()
            && session.holds(
                String.format(
                    "SELECT true FROM %s t, %s s WHERE %s AND (%s) LIMIT 1",
                    table,
                    stage,
                    sameKey(),
                    placing.stream()
                        .map(
                            c ->
                                String.format(
                                    "t.%s::text COLLATE \"C\" IS DISTINCT FROM %s::text",
                                    quote(c), assigned(c)))
                        .collect(joining(" OR "))));
    String assignments =
        target.updated().stream()
            .filter(column -> moves || !placing.contains(column))
            .map(column -> quote(column) + " = " + assigned(column))
            .collect(joining(", "));
    if (!assignments.isEmpty()) {
      statement.execute(
          String.format(
              "UPDATE %s t SET %s FROM %s s WHERE %s", table, assignments, stage, sameKey()));
    }
  }

  private String insert() {
    return String.format(
        "INSERT INTO %s (%s) %s SELECT %s FROM %s s %s",
        table,
        session.syntax().quoteAll(target.columnNames()),
        session.writing().overridingNumbers(),
        target.columns().stream().map(this::staged).collect(joining(", ")),
        stage,
        target.mode() == WriteMode.INSERT
            ? ""
            : "WHERE NOT EXISTS (SELECT 1 FROM " + table + " t WHERE " + sameKey() + ")");
  }

  private String assigned(Column column) {
    if (!target.columns().contains(column)) {
      return "DEFAULT";
    }
    return target.keepOnNull()
        ? "COALESCE(" + staged(column) + ", t." + quote(column) + ")"
        : staged(column);
  }

  private String sameKey() {
    return target.key().stream()
        .map(column -> "t." + quote(column) + " = " + staged(column))
        .collect(joining(" AND "));
  }

  private String staged(Column column) {
    return "s." + quote(column) + (PostgresWriting.isMoney(column) ? "::money" : "");
  }

  private String quote(Column column) {
    return session.syntax().quote(column.name());
  }
}
