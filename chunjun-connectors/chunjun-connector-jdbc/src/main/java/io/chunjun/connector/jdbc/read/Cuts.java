package io.chunjun.connector.jdbc.read;

import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.ReaderFactory;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a database ties the reading of a split to a position of its log. It travels with the job. */
public interface Cuts extends Serializable {
  /** The token by which {@link #share} names the snapshot that {@code Reading.begin} gets. */
  String SNAPSHOT = "0";

  /** How much a split needs a position. */
  enum Need {
    /** Its table has other splits. */
    NONE,
    /** Only if that takes no lock. */
    IF_FREE,
    REQUIRED
  }

  /** Whether all splits of a job read one snapshot. If not, an exact table is one split. */
  boolean isShared();

  /** Opens what the splits of these FROM items share. */
  default ReaderFactory.SharedView share(List<String> fromItems) throws SQLException {
    return Map::of;
  }

  /**
   * Called before each split's query, on its session. Returns the position up to which that query
   * sees every transaction, and after which it sees none.
   */
  Optional<String> begin(Session session, Table table, Need need, Map<String, String> view)
      throws SQLException;
}
