package io.chunjun.core.connector;

import java.util.List;
import java.util.regex.Pattern;

/** The target refused a row for its data. An outage or a missing right is never this. */
public final class RowsRefusedException extends Exception {
  private static final long serialVersionUID = 1L;

  private static final Pattern DUPLICATE = Pattern.compile("(?i)duplicate|unique");

  private final transient List<String> columns;

  /** The columns are those at fault, as far as the target says. */
  public RowsRefusedException(List<String> columns, String cause) {
    super(cause, null, false, false);
    this.columns = List.copyOf(columns);
  }

  public List<String> columns() {
    return columns;
  }

  /** Whether another row has one of its unique values. */
  public boolean isDuplicate() {
    return isDuplicate(String.valueOf(getMessage()));
  }

  /** The same for a message that quotes a refusal. */
  public static boolean isDuplicate(String message) {
    return DUPLICATE.matcher(message).find();
  }
}
