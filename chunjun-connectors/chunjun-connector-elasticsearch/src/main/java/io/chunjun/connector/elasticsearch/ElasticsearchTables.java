package io.chunjun.connector.elasticsearch;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code elasticsearch-x}. */
public final class ElasticsearchTables extends ConnectorTables {
  public ElasticsearchTables() {
    super("elasticsearch");
  }
}
