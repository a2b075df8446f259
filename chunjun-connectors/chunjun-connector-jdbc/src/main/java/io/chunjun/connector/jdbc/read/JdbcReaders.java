package io.chunjun.connector.jdbc.read;

import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.core.connector.ReaderFactory;
import io.chunjun.core.connector.SplitReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What every reader of a job needs.
 *
 * @param sharing for the position of each endpoint whose splits read one snapshot, their FROM items
 * @param limit the most rows needed of each table; 0 for all
 */
record JdbcReaders(
    Dialect dialect,
    List<Endpoint> endpoints,
    Map<Integer, List<String>> sharing,
    List<Scan> scans,
    long limit)
    implements ReaderFactory {
  @Override
  public SplitReader openReader() {
    return new JdbcReader(this, (session, split, view) -> Optional.empty());
  }

  @Override
  public SharedView openSharedView() {
    Snapshots snapshots = new Snapshots(new HashMap<>(), new ArrayList<>());
    for (Map.Entry<Integer, List<String>> shared : sharing.entrySet()) {
      int endpoint = shared.getKey();
      try {
        Session session = Session.open(dialect, endpoints.get(endpoint), Purpose.READ);
        snapshots.holders.add(session);
        snapshots.tokens.put("" + endpoint, session.reading().exportSnapshot(shared.getValue()));
      } catch (SQLException e) {
        snapshots.close();
        throw SqlErrors.failure("Cannot take a snapshot of " + endpoints.get(endpoint), e);
      }
    }
    return snapshots;
  }

  private record Snapshots(Map<String, String> tokens, List<Session> holders)
      implements SharedView {
    @Override
    public void close() {
      holders.forEach(Session::close);
    }
  }
}
