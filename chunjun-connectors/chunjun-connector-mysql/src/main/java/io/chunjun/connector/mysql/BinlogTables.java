package io.chunjun.connector.mysql;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code binlog-x}. */
public final class BinlogTables extends ConnectorTables {
  public BinlogTables() {
    super("binlog");
  }
}
