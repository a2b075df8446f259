package io.chunjun.connector.jdbc.dialect;

/** What a connection is for. */
public enum Purpose {
  /** Reading rows and the catalog. It must not be able to change anything. */
  READ,
  /** Loading rows, in transactions. */
  WRITE,
  /** DDL and the job's own scripts, which can hold several statements. */
  ADMINISTER
}
