package io.chunjun.clients.verify;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells whether a source's filter can be put to the target as it stands. It errs towards no. */
final class Filters {
  private static final Set<Kind> EXACT = EnumSet.of(Kind.INTEGER, Kind.DECIMAL);

  /** These depend on other tables, or on the server's clock and zone. */
  private static final Pattern OUTSIDE =
      Pattern.compile("(?i)\\b(select|now|cur\\w+|local\\w+|sysdate)\\b");

  /** Division, other operators, double quotes and functions differ among systems. */
  private static final Pattern OWN_SYNTAX =
      Pattern.compile("(?i)[/|^&\"`]|\\b(?!(in|and|or|not)\\b)\\w+\\s*\\(");

  private Filters() {}

  /** For one of the columns that it names. */
  static boolean meansTheSame(String filter, Column source, Column target) {
    Kind from = source.type().kind();
    Kind to = target.type().kind();
    if (!source.name().equalsIgnoreCase(target.name())
        || from == Kind.INSTANT
        || OUTSIDE.matcher(filter).find()) {
      return false;
    } else if (source.raw().equals(target.raw())) {
      return true;
    } else if (OWN_SYNTAX.matcher(filter).find()) {
      return false;
    }
    // One system cuts a time to compare it with a date, and another extends the date.
    boolean isTime = from == Kind.TIMESTAMP || (from == Kind.DATE && !filter.contains(":"));
    return (EXACT.contains(from) && EXACT.contains(to))
        || (isTime
            && from == to
            && !source.type().has(Trait.DYNAMIC)
            && !target.type().has(Trait.DYNAMIC));
  }
}
