package io.chunjun.connector.file.ftp;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code ftp-x}. */
public final class FtpTables extends ConnectorTables {
  public FtpTables() {
    super("ftp");
  }
}
