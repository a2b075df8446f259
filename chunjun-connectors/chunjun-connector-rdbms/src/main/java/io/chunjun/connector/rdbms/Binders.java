package io.chunjun.connector.rdbms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.dialect.Writing.Binder;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.List;

/** The JDBC setter for each kind. */
final class Binders {
  private final Column column;
  private final Family family;

  private Binders(Column column, Family family) {
    this.column = column;
    this.family = family;
  }

  static Binder of(Column column, Family family) {
    if (column.type().kind() == Kind.INTEGER) {
      return (statement, index, vector, row) -> statement.setLong(index, vector.longAt(row));
    }
    Binders binders = new Binders(column, family);
    return (statement, index, vector, row) ->
        binders.bind(statement, index, requireNonNull(vector.get(row)));
  }

  private void bind(PreparedStatement statement, int index, Object value)
      throws SQLException, RowsRefusedException {
    if (value instanceof String text) {
      text(statement, index, text);
    } else if (value instanceof Boolean flag) {
      statement.setBoolean(index, flag);
    } else if (value instanceof byte[] bytes) {
      statement.setBytes(index, bytes);
    } else if (value instanceof BigDecimal number) {
      decimal(statement, index, number);
    } else if (value instanceof Number number) {
      floatingPoint(statement, index, number);
    } else if (family.timesAsText()) {
      text(
          statement,
          index,
          ValueText.of(
              family == Family.MYSQL && value instanceof Instant instant
                  ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                  : value));
    } else {
      statement.setObject(index, javaTime(value));
    }
  }

  private void text(PreparedStatement statement, int index, String text)
      throws SQLException, RowsRefusedException {
    Kind kind = column.type().kind();
    if (family == Family.POSTGRES) {
      // The server then reads the text as the column's type.
      statement.setObject(index, text, Types.OTHER);
    } else if (column.raw().name().equals("composite")) {
      throw refusal(
          "JDBC has no sure way to make an array or object from text; write it to a text column");
    } else if (family == Family.MYSQL && kind == Kind.BITS) {
      statement.setBigDecimal(index, new BigDecimal(new BigInteger(text, 2)));
    } else if (family == Family.MYSQL && text.endsWith(" BC") && kind.isTemporal()) {
      throw refusal("the column has no years before 1");
    } else if (family == Family.H2 && kind == Kind.JSON) {
      // Text would become one JSON string.
      statement.setBytes(index, text.getBytes(UTF_8));
    } else {
      statement.setString(index, text);
    }
  }

  private void decimal(PreparedStatement statement, int index, BigDecimal number)
      throws SQLException, RowsRefusedException {
    long most = column.raw().size();
    if (column.raw().name().equals("decfloat")
        && most > 0
        && number.stripTrailingZeros().precision() > most) {
      throw refusal("it would be rounded to " + most + " digits");
    }
    statement.setBigDecimal(index, number);
  }

  private void floatingPoint(PreparedStatement statement, int index, Number number)
      throws SQLException, RowsRefusedException {
    if (!family.timesAsText()
        && Double.doubleToRawLongBits(number.doubleValue()) == Long.MIN_VALUE) {
      throw refusal("the database may store -0.0 without its sign; write it to a text column");
    } else if (number instanceof Float single && family != Family.MYSQL) {
      statement.setFloat(index, single);
    } else {
      // MySQL reads a number's text as a double, and only then narrows it.
      statement.setDouble(index, number.doubleValue());
    }
  }

  private Object javaTime(Object value) throws RowsRefusedException {
    if (value instanceof Duration time) {
      if (time.toDays() > 0) {
        throw refusal("JDBC has no time 24:00:00");
      }
      return LocalTime.ofNanoOfDay(time.toNanos());
    }
    Object bound = value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
    if (family.mayShift(LocalDate.from((TemporalAccessor) bound))) {
      throw refusal(
          "the driver may move a date before 1583 by some days; write it to a text column");
    }
    return bound;
  }

  private RowsRefusedException refusal(String cause) {
    return new RowsRefusedException(List.of(column.name()), cause);
  }
}
