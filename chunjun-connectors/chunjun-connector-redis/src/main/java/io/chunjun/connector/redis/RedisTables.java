package io.chunjun.connector.redis;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code redis-x}. */
public final class RedisTables extends ConnectorTables {
  public RedisTables() {
    super("redis");
  }
}
