package io.chunjun.connector.file.hdfs;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code hdfs-x}. */
public final class HdfsTables extends ConnectorTables {
  public HdfsTables() {
    super("hdfs");
  }
}
