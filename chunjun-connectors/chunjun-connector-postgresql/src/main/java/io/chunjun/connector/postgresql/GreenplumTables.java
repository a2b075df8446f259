package io.chunjun.connector.postgresql;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code greenplum-x}. */
public final class GreenplumTables extends ConnectorTables {
  public GreenplumTables() {
    super("greenplum");
  }
}
