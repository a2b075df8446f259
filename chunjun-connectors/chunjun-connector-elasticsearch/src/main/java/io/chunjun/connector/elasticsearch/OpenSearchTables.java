package io.chunjun.connector.elasticsearch;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code opensearch-x}. */
public final class OpenSearchTables extends ConnectorTables {
  public OpenSearchTables() {
    super("opensearch");
  }
}
