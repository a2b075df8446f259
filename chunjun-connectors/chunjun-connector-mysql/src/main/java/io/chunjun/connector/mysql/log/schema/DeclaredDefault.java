package io.chunjun.connector.mysql.log.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.chunjun.connector.mysql.ColumnDdl;
import io.chunjun.connector.mysql.MySqlSyntax;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column's default as DDL writes it.
 *
 * @param value boxed, if the default is a constant of which it is sure what the column makes
 */
record DeclaredDefault(@Nullable ColumnDefault described, @Nullable Object value) {
  static final DeclaredDefault NONE = new DeclaredDefault(null, null);

  private static final String UTC = "+00:00";
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");
  private static final Pattern TIME =
      Pattern.compile("(-?)(\\d{1,3}):([0-5]\\d):([0-5]\\d(?:\\.\\d{1,6})?)");
  private static final Pattern DATE_TIME =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6})?))?");

  /** The tokens are those after DEFAULT. */
  static DeclaredDefault of(List<Token> tokens, Column column, DdlContext context) {
    Words words = new Words(tokens);
    if (words.sees("(")) {
      Words inside = words.group();
      words = words.isOver() ? inside : new Words(tokens);
    }
    List<Token> bare = words.rest();
    if (words.accept("NULL") && words.isOver()) {
      return NONE;
    }
    Optional<String> now = now(new Words(bare), column, context);
    if (now.isPresent()) {
      return new DeclaredDefault(ColumnDefault.of(ColumnDefault.Form.NOW, now.get()), null);
    }
    Object value =
        constant(new Words(bare)).map(token -> value(token, column, context)).orElse(null);
    if (value != null) {
      return new DeclaredDefault(ColumnDdl.meaning(sql(value, column), column.type()), value);
    }
    String sql = Words.sql(tokens, List.of());
    ColumnDefault meant = ColumnDdl.meaning(sql, column.type());
    return new DeclaredDefault(
        meant.form() == ColumnDefault.Form.RANDOM_UUID
            ? meant
            : ColumnDefault.of(ColumnDefault.Form.OTHER, sql),
        null);
  }

  /** The catalog's spelling, if the words are the present moment in all of the column's digits. */
  static Optional<String> now(Words words, Column column, DdlContext context) {
    Kind kind = column.type().kind();
    boolean day = kind == Kind.DATE && words.accept("CURRENT_DATE", "CURDATE");
    if (!day
        && !((kind == Kind.TIMESTAMP || kind == Kind.INSTANT)
            && words.accept("CURRENT_TIMESTAMP", "NOW", "LOCALTIME", "LOCALTIMESTAMP"))) {
      return Optional.empty();
    }
    int digits = column.raw().scaleOr(0);
    Words argument = words.sees("(") ? words.group() : new Words(List.of());
    if (!words.isOver() || (!argument.isOver() && argument.number() != digits)) {
      return Optional.empty();
    } else if (context.isMariaDb()) {
      return Optional.of(
          day ? "curdate()" : "current_timestamp(" + (digits == 0 ? "" : digits) + ")");
    }
    return Optional.of(
        day ? "(curdate())" : "CURRENT_TIMESTAMP" + (digits == 0 ? "" : "(" + digits + ")"));
  }

  /** What the rows of a table get when the column is added; null for NULL. */
  @Nullable Object fill(Column column, DdlContext context) {
    if (described == null) {
      return column.nullable() ? null : implicit(column);
    } else if (value != null) {
      return value;
    }
    LoggedStatement statement = context.statement();
    int digits = column.raw().scaleOr(0);
    Kind kind = column.type().kind();
    String zone = statement.zone();
    if (described.form() == ColumnDefault.Form.NOW && (digits == 0 || statement.hasMicros())) {
      long micros = Micros.of(statement.time());
      micros -= micros % PowersOfTen.of(6 - digits);
      if (kind == Kind.INSTANT) {
        return Micros.toInstant(micros);
      } else if (zone != null) {
        LocalDateTime local = context.server().converted(Micros.toTimestamp(micros), UTC, zone);
        return kind == Kind.DATE ? local.toLocalDate() : local;
      }
    }
    throw unknownFill(column);
  }

  private static Object implicit(Column column) {
    RawType raw = column.raw();
    ValueType type = column.type();
    return switch (type.kind()) {
      case BOOLEAN -> false;
      case INTEGER -> 0L;
      case FLOAT -> 0f;
      case DOUBLE -> 0d;
      case DECIMAL -> BigDecimal.ZERO.setScale(type.scale());
      case DATE -> "0000-00-00";
      case TIME -> Duration.ZERO;
      case TIMESTAMP, INSTANT -> "0000-00-00 00:00:00";
      case BITS -> "0".repeat((int) type.size());
      case TEXT -> raw.name().equals("enum") ? raw.labels().get(0) : "";
      case UUID -> new UUID(0, 0).toString();
      case BYTES -> {
        if (!raw.name().matches(".*(blob|binary)")) {
          throw unknownFill(column);
        }
        yield new byte[raw.name().equals("binary") ? (int) raw.size() : 0];
      }
      case NATIVE -> raw.name().equals("inet4") ? "0.0.0.0" : "::";
      case JSON -> throw unknownFill(column);
    };
  }

  private static UnclearException unknownFill(Column column) {
    return new UnclearException(
        "the log does not tell what its rows got in the new column " + column.name());
  }

  /** One token for a signed number, a truth value, or strings side by side. */
  private static Optional<Token> constant(Words words) {
    Token token;
    if (words.seesAny("TRUE", "FALSE")) {
      token = new Token(Token.Type.NUMBER, words.next().is("TRUE") ? "1" : "0");
    } else if (words.seesAny("-", "+")) {
      String sign = words.next().text();
      token =
          words.sees(Token.Type.NUMBER)
              ? new Token(Token.Type.NUMBER, sign + words.next().text())
              : null;
    } else {
      boolean introduced = words.accept("_utf8mb4", "_utf8", "_utf8mb3", "_latin1", "_ascii", "N");
      token = words.isOver() ? null : words.next();
      while (token != null && token.type() == Token.Type.STRING && words.sees(Token.Type.STRING)) {
        token = new Token(Token.Type.STRING, token.text() + words.next().text());
      }
      if (introduced
          && token != null
          && !(token.type() == Token.Type.STRING
              && CharMatcher.ascii().matchesAllOf(token.text()))) {
        token = null;
      }
    }
    return Optional.ofNullable(token).filter(found -> words.isOver() && !found.isName());
  }

  /** Null wherever the server's conversion is more than plain. */
  private static @Nullable Object value(Token token, Column column, DdlContext context) {
    ValueType type = column.type();
    String text = token.text();
    boolean string = token.type() == Token.Type.STRING;
    if (string && !context.keeps(text, column.raw().charset())) {
      return null;
    }
    return switch (type.kind()) {
      case INTEGER, DECIMAL, FLOAT, DOUBLE -> number(token, column);
      case BOOLEAN, BITS -> string ? null : bits(token, type);
      case TEXT -> text(token, column.raw());
      case JSON -> string && context.isMariaDb() ? text : null;
      case BYTES -> bytes(token, column.raw());
      case UUID ->
          string && text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")
              ? text.toLowerCase(Locale.ROOT)
              : null;
      case TIME -> string ? time(text, type) : null;
      case DATE, TIMESTAMP, INSTANT -> string ? dateTime(text, type, context) : null;
      case NATIVE -> null;
    };
  }

  private static @Nullable Object number(Token token, Column column) {
    if (token.type() == Token.Type.HEX
        || token.type() == Token.Type.BITS
        || !NUMBER.matcher(token.text()).matches()) {
      return null;
    }
    ValueType type = column.type();
    BigDecimal number = new BigDecimal(token.text());
    // How a number is rounded depends on the way in which it is written.
    if (number.stripTrailingZeros().scale() > column.raw().scale()) {
      return null;
    }
    return switch (type.kind()) {
      case FLOAT -> (Object) (float) number.doubleValue();
      case DOUBLE -> (Object) number.doubleValue();
      case DECIMAL -> token.text().matches(".*[eE].*") ? null : number.setScale(type.scale());
      default -> {
        boolean year = column.raw().name().equals("year");
        boolean sure =
            !token.text().matches(".*[eE].*")
                && (!year
                    || token.text().matches("\\d{4}")
                    || token.equals(new Token(Token.Type.NUMBER, "0")));
        yield sure && !column.raw().declaration().equals("year(2)")
            ? (Object) number.longValue()
            : null;
      }
    };
  }

  private static @Nullable Object bits(Token token, ValueType type) {
    int radix = token.type() == Token.Type.HEX ? 16 : token.type() == Token.Type.BITS ? 2 : 10;
    if (!token.text().matches(radix == 16 ? "\\p{XDigit}+" : "\\d+")) {
      return null;
    }
    BigInteger number = new BigInteger(token.text(), radix);
    return type.kind() == Kind.BOOLEAN
        ? (Object) (number.signum() != 0)
        : Strings.padStart(number.toString(2), (int) type.size(), '0');
  }

  private static @Nullable String text(Token token, RawType raw) {
    String text = token.text();
    boolean string = token.type() == Token.Type.STRING;
    if (raw.name().equals("enum")) {
      return string && raw.labels().contains(text) ? text : null;
    } else if (raw.name().equals("set")) {
      List<String> members = text.isEmpty() ? List.of() : List.of(text.split(",", -1));
      return string && raw.labels().containsAll(members)
          ? raw.labels().stream().filter(members::contains).collect(joining(","))
          : null;
    } else if (!string && !(token.type() == Token.Type.NUMBER && text.matches("0|-?[1-9]\\d*"))) {
      return null;
    }
    String kept = raw.name().equals("char") ? CharMatcher.is(' ').trimTrailingFrom(text) : text;
    return kept.codePointCount(0, kept.length()) <= raw.size() ? kept : null;
  }

  private static byte @Nullable [] bytes(Token token, RawType raw) {
    String text = token.text();
    byte[] bytes =
        switch (token.type()) {
          case STRING -> text.getBytes(UTF_8);
          case HEX -> HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text);
          default -> null;
        };
    if (bytes == null || !raw.name().matches(".*(blob|binary)") || bytes.length > raw.size()) {
      return null;
    }
    return raw.name().equals("binary") ? Arrays.copyOf(bytes, (int) raw.size()) : bytes;
  }

  private static @Nullable Duration time(String text, ValueType type) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    Duration time = Duration.parse(parts.replaceFirst("$1PT$2H$3M$4S"));
    return fitsDigits(time.toNanosPart(), type) ? time : null;
  }

  private static @Nullable Object dateTime(String text, ValueType type, DdlContext context) {
    Matcher parts = DATE_TIME.matcher(text);
    if (!parts.matches()) {
      return null;
    } else if (text.matches("[-0 :.]+")) {
      return type.kind() == Kind.DATE ? "0000-00-00" : "0000-00-00 00:00:00";
    }
    LocalDateTime time;
    try {
      time =
          LocalDateTime.parse(parts.group(1) + "T" + requireNonNullElse(parts.group(2), "00:00"));
    } catch (DateTimeParseException e) {
      return null;
    }
    String zone = context.statement().zone();
    if (time.getYear() == 0 || !fitsDigits(time.getNano(), type)) {
      return null;
    } else if (type.kind() == Kind.INSTANT) {
      return zone == null
          ? null
          : context.server().converted(time, zone, UTC).toInstant(ZoneOffset.UTC);
    }
    return type.kind() == Kind.TIMESTAMP
        ? time
        : parts.group(2) == null ? time.toLocalDate() : null;
  }

  private static boolean fitsDigits(int nanos, ValueType type) {
    return nanos % PowersOfTen.of(9 - type.scale()) == 0;
  }

  private static String sql(Object value, Column column) {
    if (value instanceof Boolean flag) {
      return flag ? "b'1'" : "b'0'";
    } else if (value instanceof byte[] bytes) {
      return bytes.length == 0 ? "''" : "0x" + ValueText.of(bytes);
    } else if (value instanceof Instant instant) {
      return sql(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), column);
    }
    String text = ValueText.of(value);
    if (column.type().kind() == Kind.BITS) {
      return "b'" + text + "'";
    }
    return value instanceof Number ? text : MySqlSyntax.ddlText(text);
  }
}
