package io.chunjun.connector.rdbms;

import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.type.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells what a reported default means, where all databases would read it alike. */
final class Defaults {
  private static final Pattern PLAIN = Pattern.compile("(?i)[+-]?\\d+(\\.\\d+)?|true|false");
  private static final Pattern STRING = Pattern.compile("'((?:[^'\\\\]++|'')*+)'(::[\\w ]+)?");
  private static final Pattern NULL = Pattern.compile("(?i)null(::[\\w ]+)?");
  private static final Pattern NOW =
      Pattern.compile("(?i)(current_(timestamp|date|time)|localtime(stamp)?|now)(\\(\\d?\\))?");

  private Defaults() {}

  static @Nullable ColumnDefault parse(@Nullable String reported, Kind kind) {
    String sql = reported == null ? "" : reported.strip();
    if (sql.isEmpty() || NULL.matcher(sql).matches()) {
      return null;
    }
    Matcher string = STRING.matcher(sql);
    if (kind.isTemporal() && NOW.matcher(sql).matches()) {
      return ColumnDefault.of(ColumnDefault.Form.NOW, sql);
    } else if ((kind.isNumber() || kind == Kind.BOOLEAN) && PLAIN.matcher(sql).matches()) {
      return ColumnDefault.literal(sql, sql);
    } else if (kind != Kind.BYTES && kind != Kind.INSTANT && string.matches()) {
      return ColumnDefault.literal(sql, string.group(1).replace("''", "'"));
    }
    return ColumnDefault.of(ColumnDefault.Form.OTHER, sql);
  }
}
