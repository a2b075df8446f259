package io.chunjun.connector.jdbc.catalog;

import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.core.error.RefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The connections of one side while a job is planned: one for each database, opened on demand. */
public final class Sessions implements AutoCloseable {

  private final Dialect dialect;
  private final Purpose purpose;
  private final Map<Endpoint, Session> open = new HashMap<>();

  public Sessions(Dialect dialect, Purpose purpose) {
    this.dialect = dialect;
    this.purpose = purpose;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Sessions of the same kind that share no connection with these. */
  public Sessions fresh() {
    return new Sessions(dialect, purpose);
  }

  public Session of(Endpoint endpoint) {
    return open.computeIfAbsent(
        endpoint, absent -> Session.openOrRefuse(dialect, endpoint, purpose));
  }

  /** The session of the first endpoint that connects. */
  public Session firstOf(List<Endpoint> endpoints) {
    List<String> failures = new ArrayList<>();
    for (Endpoint endpoint : endpoints) {
      try {
        return of(endpoint);
      } catch (RefusedException e) {
        if (endpoints.size() == 1) {
          throw e;
        }
        failures.add(e.getMessage());
      }
    }
    throw new RefusedException(String.join("\n", failures));
  }

  /** Disconnects. A later call connects again, so nothing idles through a long load. */
  @Override
  public void close() {
    open.values().forEach(Session::close);
    open.clear();
  }
}
