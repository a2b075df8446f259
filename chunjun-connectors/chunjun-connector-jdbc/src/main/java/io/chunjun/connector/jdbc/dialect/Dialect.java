package io.chunjun.connector.jdbc.dialect;

import java.io.Serializable;
import java.sql.SQLException;
import java.util.Map;

/** The way into one kind of database. It travels with the job; a {@link Session} does the work. */
public interface Dialect extends Serializable {
  /** Opens a connection. {@link Session#open} then runs the job's own session statements on it. */
  Session connect(Endpoint endpoint, Purpose purpose) throws SQLException;

  /**
   * Checks a URL and its properties without touching the network.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  void checkUrl(String url, Map<String, String> properties);

  /** Says, without any secret, where a database is, in the same way from any folder. */
  default String location(Endpoint endpoint) {
    return endpoint.location();
  }

  /** How many connections may write at the same time. */
  default int mostWriters() {
    return Integer.MAX_VALUE;
  }
}
