package io.chunjun.connector.sqlite;

import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.type.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells what a column's default means, for other engines. */
final class Defaults {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern STRING = Pattern.compile("(?:'[^']*+')++|(?:\"[^\"]*+\")++");
  private static final Pattern BLOB = Pattern.compile("[xX]'(\\p{XDigit}*)'");
  private static final Pattern NOW =
      Pattern.compile(
          "(?i)current_(timestamp|date|time)|(datetime|date|time)\\(\\s*('now')?\\s*\\)");

  /** The present instant as we write instants. */
  static final String NOW_IN_UTC = "strftime('%Y-%m-%d %H:%M:%S+00:00', 'now')";

  private Defaults() {}

  static @Nullable ColumnDefault parse(@Nullable String sql, Kind kind) {
    if (sql == null || sql.equalsIgnoreCase("null")) {
      return null;
    }
    Matcher blob = BLOB.matcher(sql);
    if (NOW.matcher(sql).matches() || sql.equals(NOW_IN_UTC)) {
      return ColumnDefault.of(ColumnDefault.Form.NOW, sql);
    } else if (kind == Kind.BYTES) {
      return blob.matches()
          ? ColumnDefault.literal(sql, blob.group(1))
          : ColumnDefault.of(ColumnDefault.Form.OTHER, sql);
    } else if (NUMBER.matcher(sql).matches()) {
      return ColumnDefault.literal(sql, sql);
    } else if (STRING.matcher(sql).matches()) {
      return ColumnDefault.literal(sql, new SqlTokens.Token(sql, 0).name());
    } else if (sql.equalsIgnoreCase("true") || sql.equalsIgnoreCase("false")) {
      return ColumnDefault.literal(sql, sql.equalsIgnoreCase("true") ? "1" : "0");
    }
    return ColumnDefault.of(ColumnDefault.Form.OTHER, sql);
  }
}
