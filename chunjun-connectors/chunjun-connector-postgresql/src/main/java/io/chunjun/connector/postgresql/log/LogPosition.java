package io.chunjun.connector.postgresql.log;

import io.chunjun.core.error.RefusedException;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A place in the order of commits. Every transaction whose commit record starts before {@code
 * commit} is behind it.
 *
 * @param change inside the transaction that commits there, the LSN of the next change; else 0. A
 *     count would not do, as it depends on which tables the server sends
 * @param row how many rows of that change are behind, for a COPY logs many as one
 */
record LogPosition(long commit, long change, int row) implements Comparable<LogPosition> {
  private static final String LSN = "\\p{XDigit}{1,8}/\\p{XDigit}{1,8}";
  private static final Pattern FORM =
      Pattern.compile("(" + LSN + ")(?:\\+(" + LSN + ")\\+(\\d{1,9}))?");
  private static final Comparator<LogPosition> ORDER =
      Comparator.comparing(LogPosition::commit, Long::compareUnsigned)
          .thenComparingLong(LogPosition::change)
          .thenComparingInt(LogPosition::row);

  static LogPosition between(long lsn) {
    return new LogPosition(lsn, 0, 0);
  }

  /** Just inside a transaction, and so after a snapshot that ends where its commit starts. */
  static LogPosition opening(long commit) {
    return new LogPosition(commit, 1, 0);
  }

  static LogPosition parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw new RefusedException(
          "\""
              + text
              + "\" is not a position in PostgreSQL's log. Give an LSN, such as 0/16B3748.");
    }
    return parts.group(2) == null
        ? between(lsn(parts.group(1)))
        : new LogPosition(
            lsn(parts.group(1)), lsn(parts.group(2)), Integer.parseInt(parts.group(3)));
  }

  static long lsn(String text) {
    return LogSequenceNumber.valueOf(text).asLong();
  }

  static String text(long lsn) {
    return (Long.toHexString(lsn >>> Integer.SIZE) + "/" + Integer.toHexString((int) lsn))
        .toUpperCase(Locale.ROOT);
  }

  /** Whether the first transaction id was given out before the second. Ids wrap around. */
  static boolean precedes(long xid, long other) {
    return (int) (xid - other) < 0;
  }

  @Override
  public int compareTo(LogPosition other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return change == 0 ? text(commit) : text(commit) + "+" + text(change) + "+" + row;
  }
}
