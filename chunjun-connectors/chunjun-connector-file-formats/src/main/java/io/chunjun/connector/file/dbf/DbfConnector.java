package io.chunjun.connector.file.dbf;

import io.chunjun.connector.file.LocalFormatConnector;

/** Addax's plugin for local dBase tables. */
public final class DbfConnector extends LocalFormatConnector {
  public DbfConnector() {
    super("dbf", "dbf");
  }
}
