package io.chunjun.connector.postgresql.log;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.read.Cuts;
import io.chunjun.connector.postgresql.PostgresSession;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.ReaderFactory;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One snapshot for all splits. Only a new slot has a snapshot that matches a position exactly, so a
 * temporary one is made, and dropped as soon as another session holds its snapshot.
 */
record SlotCuts(LogAccess access) implements Cuts {
  private static final String POSITION = "position";
  private static final int ATTEMPTS = 5;

  /** pg_class is read in the snapshot, while the function gives the present. */
  private static final String REWRITTEN =
      """
      SELECT EXISTS (SELECT FROM pg_locks JOIN pg_class c ON c.oid = relation
        WHERE pid = pg_backend_pid() AND relkind = 'r' AND relfilenode <> 0
          AND relfilenode <> pg_relation_filenode(c.oid))
      """;

  private record Held(Map<String, String> tokens, Session holder)
      implements ReaderFactory.SharedView {
    @Override
    public void close() {
      holder.close();
    }
  }

  @Override
  public boolean isShared() {
    return true;
  }

  /**
   * The locks come after the slot. Making that waits for running transactions, and one of them
   * could be waiting for the locks. A table that was rewritten in between would look empty.
   */
  @Override
  public ReaderFactory.SharedView share(List<String> fromItems) throws SQLException {
    PostgresSession holder = access.read();
    try {
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        String position = begin(holder);
        for (String from : fromItems) {
          holder.execute("LOCK TABLE " + from + " IN ACCESS SHARE MODE");
        }
        if (!holder.holds(REWRITTEN)) {
          String snapshot = holder.texts("SELECT pg_export_snapshot()").get(0);
          return new Held(Map.of(SNAPSHOT, snapshot, POSITION, position), holder);
        }
        holder.execute("ROLLBACK");
      }
      throw new SQLException("tables keep being truncated or rewritten", "40001");
    } catch (SQLException | RuntimeException e) {
      holder.close();
      throw e;
    }
  }

  @Override
  public Optional<String> begin(Session session, Table table, Need need, Map<String, String> view) {
    return Optional.of(requireNonNull(view.get(POSITION)));
  }

  private String begin(PostgresSession holder) throws SQLException {
    try (PostgresSession sender = access.replicate()) {
      String slot = "chunjun_snapshot_" + sender.texts("SELECT pg_backend_pid()").get(0);
      Map.Entry<String, String> made =
          sender
              .query(
                  "CREATE_REPLICATION_SLOT " + slot + " TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT",
                  row ->
                      Map.entry(row.getString("consistent_point"), row.getString("snapshot_name")))
              .get(0);
      holder.execute(
          "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET TRANSACTION SNAPSHOT "
              + holder.syntax().text(made.getValue()));
      return made.getKey();
    }
  }
}
