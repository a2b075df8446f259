package io.chunjun.connector.jdbc.read;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.core.connector.ReadTask;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SplitReader;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The readers of a copy that a log is to continue.
 *
 * @param exact the positions of the tables that must have a cut
 * @param fromItems those that the job has splits of
 */
record SnapshotReaders(JdbcReaders plain, Cuts cuts, Set<Integer> exact, List<String> fromItems)
    implements ReaderFactory {
  @Override
  public SplitReader openReader() {
    return new JdbcReader(plain, this::begin);
  }

  @Override
  public SharedView openSharedView() {
    try {
      return cuts.share(fromItems);
    } catch (SQLException e) {
      throw SqlErrors.failure("Cannot take a snapshot of " + plain.endpoints().get(0), e);
    }
  }

  private Optional<String> begin(
      Session session, ReadTask.Assignment split, Map<String, String> view) throws SQLException {
    int table = split.lane().table();
    Cuts.Need unlessExact = split.split().isEmpty() ? Cuts.Need.IF_FREE : Cuts.Need.NONE;
    return cuts.begin(
        session,
        requireNonNull(plain.scans().get(table).table()),
        exact.contains(table) ? Cuts.Need.REQUIRED : unlessExact,
        view);
  }
}
