package io.chunjun.core.connector;

import java.util.List;

/** The target refused a row for its data. An outage or a missing right is never this. */
public final class RowsRefusedException extends Exception {
  private static final long serialVersionUID = 1L;

  private final transient List<String> columns;

  /** The columns are those at fault, as far as the target says. */
  public RowsRefusedException(List<String> columns, String cause) {
    super(cause, null, false, false);
    this.columns = List.copyOf(columns);
  }

  public List<String> columns() {
    return columns;
  }
}
