package io.chunjun.connector.postgresql;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code adbpg-x}. */
public final class AdbPgTables extends ConnectorTables {
  public AdbPgTables() {
    super("adbpg");
  }
}
