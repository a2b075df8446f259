package io.chunjun.connector.file;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code file-x}. */
public final class LocalTables extends ConnectorTables {
  public LocalTables() {
    super("file");
  }
}
