package io.chunjun.connector.mysql.log.schema;

/** The log does not surely tell what has become of a table. */
public final class UnclearException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The reason is a phrase that follows "because". */
  public UnclearException(String reason) {
    super(reason, null, false, false);
  }

  static UnclearException notUnderstood(String what) {
    return new UnclearException("its DDL has " + what + ", which is not understood");
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
