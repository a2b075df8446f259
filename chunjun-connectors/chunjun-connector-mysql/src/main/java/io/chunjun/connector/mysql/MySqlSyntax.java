package io.chunjun.connector.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Micros;
import io.chunjun.core.type.RawType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names and literals that mean the same in every sql_mode. */
public final class MySqlSyntax extends Syntax {
  private final SessionZone zone;

  MySqlSyntax(SessionZone zone) {
    this.zone = zone;
  }

  public static String backticked(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public String quote(String name) {
    return backticked(name);
  }

  /** A backslash depends on the mode, so text with one is spelt in hexadecimal digits. */
  @Override
  public String text(String value) {
    return value.indexOf('\\') < 0 && value.indexOf(0) < 0
        ? super.text(value)
        : "_utf8mb4 X'" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "'";
  }

  @Override
  public Optional<String> literal(Object value, Column column) {
    Kind kind = column.type().kind();
    if (value instanceof Instant instant) {
      // Where the offset varies, one text can stand for two instants.
      return sessionZone() instanceof ZoneOffset offset
          ? Optional.of(text(ValueText.of(LocalDateTime.ofInstant(instant, offset))))
          : Optional.empty();
    } else if (value instanceof Boolean flag) {
      return Optional.of(flag ? "1" : "0");
    } else if (value instanceof Float number) {
      return super.literal(number.doubleValue(), column);
    } else if (value instanceof String text && kind.isText()) {
      return Optional.of(kind == Kind.BITS ? "b'" + text + "'" : comparable(text, column.raw()));
    }
    return value instanceof byte[] && kind != Kind.BYTES
        ? Optional.empty()
        : super.literal(value, column);
  }

  @Override
  public Optional<String> typedLiteral(Object value, Column column) {
    String type =
        switch (column.type().kind()) {
          case DATE -> "DATE";
          case TIMESTAMP, INSTANT -> "DATETIME(6)";
          default -> column.raw().name().equals("time") ? "TIME(6)" : "";
        };
    return literal(value, column)
        .map(text -> type.isEmpty() ? text : "CAST(" + text + " AS " + type + ")");
  }

  @Override
  public Optional<String> comparison(Column column, String operator, Object value) {
    Optional<String> plain = super.comparison(column, operator, value);
    return plain.isEmpty() && value instanceof Instant instant
        ? Optional.of(
            "UNIX_TIMESTAMP("
                + quote(column.name())
                + ") "
                + operator
                + " "
                + BigDecimal.valueOf(Micros.of(instant), 6).toPlainString())
        : plain;
  }

  /** The server refuses to compare a column with a character that its character set lacks. */
  private String comparable(String value, RawType column) {
    boolean sure =
        column.charset() == null
            || column.collation() == null
            || column.charset().equals("utf8mb4")
            || US_ASCII.newEncoder().canEncode(value);
    return sure
        ? text(value)
        : "CONVERT("
            + text(value)
            + " USING "
            + column.charset()
            + ") COLLATE "
            + column.collation();
  }

  /** The server reads a literal in this zone, whichever zone the column is to be shown in. */
  private @Nullable ZoneId sessionZone() {
    try {
      return zone.known();
    } catch (SQLException e) {
      throw SqlErrors.refusal("Cannot read the server's time zone", e);
    }
  }

  /** A string for the places in DDL that take no hexadecimal one. It needs the DDL mode. */
  public static String ddlText(String value) {
    return "'" + value.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
  }
}
