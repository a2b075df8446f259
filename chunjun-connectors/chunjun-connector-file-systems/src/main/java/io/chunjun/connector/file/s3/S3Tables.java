package io.chunjun.connector.file.s3;

import io.chunjun.core.sql.ConnectorTables;

/** Lets Flink's own tools find the connector {@code s3-x}. */
public final class S3Tables extends ConnectorTables {
  public S3Tables() {
    super("s3");
  }
}
