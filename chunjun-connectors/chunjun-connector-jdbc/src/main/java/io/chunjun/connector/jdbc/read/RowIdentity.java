package io.chunjun.connector.jdbc.read;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * How a row that was delivered is known again. A changed row is new only if its cursor moved, or if
 * the target would take the change.
 *
 * @param columns positions among the fetched columns
 * @param names the same columns as a position stores them
 * @param looksAhead whether, for want of a key, a row is also known by a cursor value of its own
 */
record RowIdentity(List<Integer> columns, List<String> names, boolean looksAhead) {

  static RowIdentity of(CursorScan cursor, boolean overwrites, CursorPosition from) {
    List<String> fetched =
        cursor.scan().shape().fetched().stream().map(RowIdentity::nameOf).toList();
    int first = overwrites || cursor.key().isEmpty() ? 0 : cursor.position();
    List<String> names = fetched.subList(first, fetched.size());
    List<Integer> columns = IntStream.range(first, fetched.size()).boxed().toList();
    // Fingerprints of other columns would match no row, and all of the window would come again.
    if (!overwrites && !from.seen().isEmpty() && !from.knownBy().equals(names)) {
      names = from.knownBy();
      columns = names.stream().map(fetched::indexOf).toList();
      if (columns.contains(-1)) {
        throw new JobFailedException(
            "The copied rows of "
                + cursor.scan().label()
                + " are known by the column "
                + names.get(columns.indexOf(-1))
                + ", which is now missing or of another type.\nSet startLocation to "
                + from.shown()
                + " and run with --fresh.");
      }
    }
    return new RowIdentity(columns, List.copyOf(names), !overwrites && cursor.key().isEmpty());
  }

  /** Remembering a row's cursor value takes as much room as remembering the row. */
  int mostRemembered() {
    return looksAhead ? Window.MOST_ROWS / 2 : Window.MOST_ROWS;
  }

  private static String nameOf(Column column) {
    ValueType type = column.type();
    String scale = type.kind() == Kind.DECIMAL ? " " + type.scale() : "";
    return column.name() + " (" + type.kind().name().toLowerCase(Locale.ROOT) + scale + ")";
  }
}
