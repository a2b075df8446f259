package io.chunjun.connector.elasticsearch;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code elasticsearch7-x}. */
public final class Elasticsearch7Tables extends ConnectorTables {
  public Elasticsearch7Tables() {
    super("elasticsearch7");
  }
}
