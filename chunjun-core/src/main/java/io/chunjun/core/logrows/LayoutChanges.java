package io.chunjun.core.logrows;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.log.Layout;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.ArrayList;
import java.util.List;

/** Compares two layouts of one table. */
final class LayoutChanges {
  private static final int DIGITS_OF_LONG = 19;

  private LayoutChanges() {}

  /** A phrase for each difference in its name or its columns. */
  static List<String> between(Layout old, Layout next) {
    List<String> phrases = new ArrayList<>();
    if (!old.name().equals(next.name())) {
      phrases.add("it is named " + next.name());
    }
    for (Column column : old.columns()) {
      Column now = next.column(old.idOf(column.name())).orElse(null);
      if (now == null) {
        phrases.add("column " + column.name() + " is dropped");
      } else if (!now.name().equals(column.name())) {
        phrases.add("column " + column.name() + " is named " + now.name());
      }
      if (now != null && !now.type().equals(column.type())) {
        phrases.add("column " + now.name() + " is " + now.raw().declaration());
      }
    }
    next.columns().stream()
        .filter(column -> !old.ids().contains(next.idOf(column.name())))
        .forEach(column -> phrases.add("column " + column.name() + " is added"));
    if (phrases.isEmpty() && !old.ids().equals(next.ids())) {
      phrases.add("its columns have another order");
    }
    return phrases;
  }

  /** Whether the column has its name still, and each of its values the same spelling. */
  static boolean keepsText(Column from, Column to) {
    return from.name().equals(to.name())
        && from.type().kind() == to.type().kind()
        // A server can give the NULLs of a column that becomes NOT NULL a value, unlogged.
        && (to.nullable() || !from.nullable())
        && from.type().scale() == to.type().scale()
        && keepsValues(from.type(), to.type());
  }

  /** Whether a server can go from one type to the other without rounding or cutting a value. */
  static boolean keepsValues(ValueType from, ValueType to) {
    if (from.equals(to)) {
      return true;
    } else if (from.kind() == Kind.INTEGER && to.kind() == Kind.DECIMAL) {
      return to.size() == 0 || to.size() - to.scale() >= DIGITS_OF_LONG;
    }
    boolean holdsAsMany = to.size() == 0 || (from.size() > 0 && to.size() >= from.size());
    boolean holdsAsLarge =
        from.kind() != Kind.DECIMAL
            || to.size() == 0
            || to.size() - to.scale() >= from.size() - from.scale();
    boolean holdsLabels =
        to.labels().isEmpty()
            || (!from.labels().isEmpty() && to.labels().containsAll(from.labels()));
    boolean pads = to.has(Trait.PADS) || (to.has(Trait.TRIMS) && !from.has(Trait.TRIMS));
    return from.kind() == to.kind()
        && from.within(to)
        && to.scale() >= from.scale()
        && holdsAsMany
        && holdsAsLarge
        && holdsLabels
        && !pads;
  }
}
