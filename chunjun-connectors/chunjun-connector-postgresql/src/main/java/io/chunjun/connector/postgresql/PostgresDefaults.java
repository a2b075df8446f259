package io.chunjun.connector.postgresql;

import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.type.Kind;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises the defaults that mean something on another engine too. */
final class PostgresDefaults {

  private static final Pattern QUOTED =
      Pattern.compile(
          "(?s)\\(*'((?:[^']++|'')*+)'(?:\\)?::[\\w .\"]+(?:\\([\\d,]+\\)[a-z ]*)?(?:\\[])*)*");
  private static final Pattern BARE =
      Pattern.compile("\\(*(-?\\d[\\d.]*|true|false)\\)?(?:::[a-z ]+)?");
  private static final Pattern NOW =
      Pattern.compile(
          "(?i)\\(?(now\\(\\)|(transaction|statement|clock)_timestamp\\(\\)|(current_timestamp|localtimestamp|current_time|localtime)(\\(\\d\\))?|current_date|'now'::text)(\\)::(date|time[a-z"
              + " \\d()]*))?");
  private static final Pattern RANDOM_UUID =
      Pattern.compile("(\\w+\\.)?(gen_random_uuid|uuid_generate_v4|uuidv4)\\(\\)");
  private static final Pattern NEXT_VALUE =
      Pattern.compile("(?s)nextval\\('((?:[^']++|'')*+)'::regclass\\)");

  private PostgresDefaults() {}

  /** Null for a default of NULL. */
  static @Nullable ColumnDefault parse(String sql, Kind kind) {
    Matcher quoted = QUOTED.matcher(sql);
    Matcher bare = BARE.matcher(sql);
    if (sql.matches("NULL::[^']*")) {
      return null;
    } else if (kind.isTemporal() && NOW.matcher(sql).matches()) {
      return ColumnDefault.of(ColumnDefault.Form.NOW, sql);
    } else if (quoted.matches() && (kind != Kind.BYTES || quoted.group(1).startsWith("\\x"))) {
      return ColumnDefault.literal(
          sql,
          kind == Kind.BYTES ? quoted.group(1).substring(2) : quoted.group(1).replace("''", "'"));
    } else if (bare.matches()) {
      return ColumnDefault.literal(sql, bare.group(1));
    } else if (RANDOM_UUID.matcher(sql).matches()) {
      return ColumnDefault.of(ColumnDefault.Form.RANDOM_UUID, sql);
    }
    boolean numbers = kind.isNumber() && sequenceOf(sql).isPresent();
    return ColumnDefault.of(
        numbers ? ColumnDefault.Form.NEXT_NUMBER : ColumnDefault.Form.OTHER, sql);
  }

  /** The sequence, as SQL names it, if the default is just its next value. */
  static Optional<String> sequenceOf(String sql) {
    Matcher call = NEXT_VALUE.matcher(sql);
    return call.matches() ? Optional.of(call.group(1).replace("''", "'")) : Optional.empty();
  }
}
