package io.chunjun.connector.rdbms;

import io.chunjun.connector.jdbc.dialect.Reading.CellReader;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.TimeText;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.function.Function;

/** The JDBC getter for each kind. A value that its column's type did not announce is special. */
final class CellReaders {
  private CellReaders() {}

  static CellReader of(Column column, Family family) {
    Kind kind = column.type().kind();
    if (kind.isTemporal() && family.timesAsText()) {
      return fromText(text -> time(text, kind));
    }
    return switch (kind) {
      case BOOLEAN -> fromText(CellReaders::flag);
      case INTEGER -> CellReaders::integer;
      case FLOAT -> CellReaders::single;
      case DOUBLE -> CellReaders::real;
      case DECIMAL -> CellReaders::decimal;
      case DATE -> dated(column, family, LocalDate.class, date -> date);
      case TIME -> CellReaders::clock;
      case TIMESTAMP -> dated(column, family, LocalDateTime.class, time -> time);
      case INSTANT -> dated(column, family, OffsetDateTime.class, OffsetDateTime::toInstant);
      case BYTES -> (row, index, into) -> into.add(row.getBytes(index));
      case UUID -> fromText(text -> text.toLowerCase(Locale.ROOT));
      case TEXT, JSON, BITS, NATIVE -> fromText(text -> wellFormed(text, column));
    };
  }

  private static <T extends TemporalAccessor> CellReader dated(
      Column column, Family family, Class<T> type, Function<T, Object> boxed) {
    return (row, index, into) -> {
      T value = row.getObject(index, type);
      if (value != null && family.mayShift(LocalDate.from(value))) {
        String text = row.getString(index);
        if (!text.startsWith(LocalDate.from(value).toString())) {
          throw new JobFailedException(
              "The driver gives a value of column "
                  + column.name()
                  + " both as "
                  + text
                  + " and as "
                  + value
                  + ". Read the column as text, with a CAST in the job's column list.");
        }
      }
      into.add(value == null ? null : boxed.apply(value));
    };
  }

  private static void clock(ResultSet row, int index, ColumnVector into) throws SQLException {
    LocalTime time = row.getObject(index, LocalTime.class);
    into.add(time == null ? null : Duration.ofNanos(time.toNanoOfDay()));
  }

  private static CellReader fromText(Function<String, Object> boxed) {
    return (row, index, into) -> {
      String text = row.getString(index);
      into.add(text == null ? null : boxed.apply(text));
    };
  }

  private static void integer(ResultSet row, int index, ColumnVector into) throws SQLException {
    long value = row.getLong(index);
    if (row.wasNull()) {
      into.addNull();
    } else {
      into.addLong(value);
    }
  }

  private static void single(ResultSet row, int index, ColumnVector into) throws SQLException {
    float value = row.getFloat(index);
    if (row.wasNull()) {
      into.addNull();
    } else {
      into.addFloat(value);
    }
  }

  private static void real(ResultSet row, int index, ColumnVector into) throws SQLException {
    double value = row.getDouble(index);
    if (row.wasNull()) {
      into.addNull();
    } else {
      into.addDouble(value);
    }
  }

  /**
   * As text, since BigDecimal has no NaN. The precision reported for an expression may be a guess.
   */
  private static void decimal(ResultSet row, int index, ColumnVector into) throws SQLException {
    String text = row.getString(index);
    if (text == null) {
      into.addNull();
      return;
    }
    BigDecimal number;
    try {
      number = new BigDecimal(text.strip());
    } catch (NumberFormatException notFinite) {
      into.addSpecial(text);
      return;
    }
    ValueType type = into.type();
    if (number.scale() <= type.scale()
        && (type.size() == 0
            || number.precision() - number.scale() <= type.size() - type.scale())) {
      into.add(number);
    } else {
      into.addSpecial(number);
    }
  }

  /** A driver's getBoolean would make true of a 5. */
  private static Object flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "t", "true" -> true;
      case "0", "f", "false" -> false;
      default -> text;
    };
  }

  private static Object time(String text, Kind kind) {
    Object parsed = TimeText.parse(text).orElse(text);
    // An instant that comes without an offset is in the session's zone, which is UTC.
    return kind == Kind.INSTANT && parsed instanceof LocalDateTime time
        ? time.toInstant(ZoneOffset.UTC)
        : parsed;
  }

  /** Encoding would turn half of a surrogate pair into a question mark. */
  private static String wellFormed(String text, Column column) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        throw new JobFailedException(
            "Column "
                + column.name()
                + " holds text with half a surrogate pair, which is not Unicode. Correct the row,"
                + " or leave it out with where.");
      }
    }
    return text;
  }
}
