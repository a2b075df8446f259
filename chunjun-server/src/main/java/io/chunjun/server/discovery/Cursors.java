package io.chunjun.server.discovery;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Proposes the column by which a table is polled. */
final class Cursors {
  private static final Pattern OF_CHANGE =
      Pattern.compile("(?i).*(updat|modif|chang|mtime|更新|修改).*");
  private static final Pattern OF_BIRTH = Pattern.compile("(?i).*(creat|insert|ctime|创建).*");
  private static final Set<Kind> TIMES = EnumSet.of(Kind.TIMESTAMP, Kind.INSTANT);
  private static final Set<Kind> OTHERS = EnumSet.of(Kind.INTEGER, Kind.DECIMAL, Kind.DATE);

  /** From the best. Only the first three are known to grow. */
  private enum Rank {
    TIME_OF_CHANGE,
    NUMBERED_KEY,
    TIME_OF_BIRTH,
    OTHER_TIME,
    OTHER
  }

  private Cursors() {}

  static List<String> of(List<Column> columns, List<String> key) {
    return columns.stream()
        .filter(
            column -> TIMES.contains(column.type().kind()) || OTHERS.contains(column.type().kind()))
        .sorted(Comparator.comparing(column -> rank(column, key)))
        .map(Column::name)
        .toList();
  }

  private static Rank rank(Column column, List<String> key) {
    if (!TIMES.contains(column.type().kind())) {
      return column.type().kind() == Kind.INTEGER && key.equals(List.of(column.name()))
          ? Rank.NUMBERED_KEY
          : Rank.OTHER;
    } else if (OF_CHANGE.matcher(column.name()).matches()) {
      return Rank.TIME_OF_CHANGE;
    }
    return OF_BIRTH.matcher(column.name()).matches() ? Rank.TIME_OF_BIRTH : Rank.OTHER_TIME;
  }
}
