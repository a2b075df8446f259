package io.chunjun.connector.mysql;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells a column's default for this server. */
final class Defaults {
  private static final Pattern NEEDS_EXPRESSION =
      Pattern.compile("(?i)(\\w*(text|blob)|json)\\b.*");
  private static final Pattern DATE_AND_TIME =
      Pattern.compile("(?i)(?:datetime|timestamp)(\\(\\d\\))?.*");
  private static final Pattern PLAIN_NOW = Pattern.compile("(?i)current_timestamp(\\(\\d?\\))?");

  private final ServerVersion version;
  private final Syntax syntax;

  Defaults(ServerVersion version, Syntax syntax) {
    this.version = version;
    this.syntax = syntax;
  }

  /** A default from MySQL or MariaDB. MariaDB prints expressions without the parentheses. */
  Optional<String> ofNative(ColumnDefault given, String type) {
    String sql = given.sql();
    // A sequence is not copied, and its name would lead back to the source's database.
    if (ColumnDdl.isGarbled(sql) || (given.literal() == null && sql.contains("nextval("))) {
      return Optional.empty();
    } else if (version.mariaDb()
        || (PLAIN_NOW.matcher(sql).matches() && DATE_AND_TIME.matcher(type).matches())) {
      return Optional.of(sql);
    } else if (sql.startsWith("(")) {
      return expression(sql.substring(1, sql.length() - 1));
    }
    return given.literal() == null ? expression(sql) : constant(sql, type);
  }

  /** Another engine's default. Its value is given if it is a literal of the column's kind. */
  Optional<String> of(Column column, ColumnDefault given, Optional<Object> value, String type) {
    Matcher dateAndTime = DATE_AND_TIME.matcher(type);
    Kind kind = column.type().kind();
    if (given.form() == ColumnDefault.Form.RANDOM_UUID) {
      return expression("UUID()");
    } else if (given.form() == ColumnDefault.Form.NOW && dateAndTime.matches()) {
      String digits = requireNonNullElse(dateAndTime.group(1), "()");
      return kind == Kind.INSTANT && type.toLowerCase(Locale.ROOT).startsWith("datetime")
          ? expression("UTC_TIMESTAMP" + digits)
          : Optional.of("CURRENT_TIMESTAMP" + digits);
    } else if (given.form() == ColumnDefault.Form.NOW && (kind == Kind.DATE || kind == Kind.TIME)) {
      return expression(kind == Kind.DATE ? "CURRENT_DATE" : "CURRENT_TIME(6)");
    }
    Optional<Object> known =
        column.type().has(Trait.CALENDAR_UNITS)
            ? value.or(() -> Optional.ofNullable(given.literal()))
            : value;
    return known.flatMap(each -> literal(each, column, type)).flatMap(sql -> constant(sql, type));
  }

  private Optional<String> literal(Object value, Column column, String type) {
    if (value instanceof String text && !type.startsWith("bit")) {
      return Optional.of(MySqlSyntax.ddlText(text));
    }
    Object inUtc =
        value instanceof Instant instant ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : value;
    // Years before 1 and after 9999 do not exist here.
    return syntax.literal(inUtc, column).filter(sql -> !sql.matches("'\\d{5,}-.*|.* BC'"));
  }

  private Optional<String> constant(String sql, String type) {
    return !version.mariaDb() && NEEDS_EXPRESSION.matcher(type).matches()
        ? expression(sql)
        : Optional.of(sql);
  }

  private Optional<String> expression(String sql) {
    return version.hasExpressionDefaults() ? Optional.of("(" + sql + ")") : Optional.empty();
  }
}
