package io.chunjun.connector.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.dialect.Writing;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.MalformedText;
import io.chunjun.core.row.PowersOfTen;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Binds one column's values.
 *
 * <p>Invariant: a value is bound in a storage class in which the column's affinity leaves it equal,
 * or it is refused.
 */
final class CellBinder implements Writing.Binder {
  /** At least every text that SQLite would turn into a number. */
  private static final Pattern NUMBER =
      Pattern.compile("(?s)\\s*+[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?\\s*+(\\x00.*)?");

  private static final Pattern PLAIN_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,14}");
  private static final long EXACT_IN_DOUBLE = PowersOfTen.of(SqliteTypes.DIGITS_IN_DOUBLE);

  private final Column column;
  private final Affinity affinity;
  private final boolean utf8;
  private final Bytes buffer = new Bytes(64);

  CellBinder(Column column, Charset encoding) {
    this.column = column;
    this.affinity = Affinity.of(column.raw().name());
    this.utf8 = encoding.equals(UTF_8);
  }

  @Override
  public void bind(PreparedStatement statement, int index, ColumnVector vector, int row)
      throws SQLException, RowsRefusedException {
    statement.setObject(
        index, vector.isPlain(row) ? plain(vector, row) : boxed(requireNonNull(vector.get(row))));
  }

  /**
   * For a parameter inside {@code CAST(? AS TEXT)}, as the driver binds only Java strings as text.
   */
  void bindForCast(PreparedStatement statement, int index, MalformedText text)
      throws SQLException, RowsRefusedException {
    if (!utf8) {
      throw refusal("its bytes are not UTF-8 text");
    }
    statement.setBytes(index, text.bytes());
  }

  private Object plain(ColumnVector vector, int row) throws RowsRefusedException {
    return switch (vector.type().kind()) {
      case BOOLEAN, INTEGER -> integer(vector.longAt(row));
      case DOUBLE -> real(vector.doubleAt(row));
      case DECIMAL -> decimal(vector, row);
      case DATE, TIME, TIMESTAMP, INSTANT -> {
        buffer.clear();
        ValueText.write(vector, row, buffer);
        yield buffer.toString();
      }
      default -> boxed(requireNonNull(vector.get(row)));
    };
  }

  private Object boxed(Object value) throws RowsRefusedException {
    if (value instanceof String text) {
      return text(text);
    } else if (value instanceof byte[]) {
      return value;
    } else if (value instanceof Long number) {
      return integer(number);
    } else if (value instanceof Double number) {
      return real(number);
    } else if (value instanceof Float) {
      return real(Double.parseDouble(ValueText.of(value)));
    } else if (value instanceof BigDecimal number) {
      return decimal(number);
    } else if (value instanceof MalformedText) {
      throw refusal(
          "its bytes are not UTF-8 text, which only the write mode insert can always keep");
    }
    return text(ValueText.of(value));
  }

  private Object integer(long value) throws RowsRefusedException {
    if (affinity == Affinity.REAL && (value == Long.MAX_VALUE || (long) (double) value != value)) {
      throw rounded((double) value);
    }
    return value;
  }

  private Object real(double value) throws RowsRefusedException {
    if (affinity == Affinity.TEXT) {
      // SQLite's own conversion need not keep every digit.
      return ValueText.of(value);
    } else if (Double.isNaN(value)) {
      throw refusal("SQLite would store NaN as NULL; a TEXT column keeps it");
    } else if (affinity != Affinity.NONE && Double.doubleToRawLongBits(value) == Long.MIN_VALUE) {
      throw refusal("SQLite would store -0.0 without its sign; a column without a type keeps it");
    }
    return value;
  }

  private Object decimal(ColumnVector vector, int row) throws RowsRefusedException {
    long unscaled = vector.longAt(row);
    if (affinity == Affinity.TEXT
        || !vector.type().inLong()
        || Math.abs(unscaled) >= EXACT_IN_DOUBLE) {
      return decimal((BigDecimal) requireNonNull(vector.get(row)));
    }
    long unit = PowersOfTen.of(vector.type().scale());
    if (unscaled % unit == 0) {
      return unscaled / unit;
    }
    return (double) unscaled / (double) unit;
  }

  private Object decimal(BigDecimal number) throws RowsRefusedException {
    if (affinity == Affinity.TEXT) {
      // Text is compared by its characters, so equal numbers need one spelling.
      int scale = column.type().scale();
      boolean pads = scale != ValueType.ANY_SCALE && number.scale() < scale;
      return (pads ? number.setScale(scale) : number).toPlainString();
    }
    if (number.stripTrailingZeros().scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE) {
      return integer(number.longValueExact());
    }
    double nearest = Double.parseDouble(number.toString());
    if (Double.isInfinite(nearest)
        || new BigDecimal(ValueText.of(nearest)).compareTo(number) != 0) {
      throw rounded(nearest);
    }
    return nearest;
  }

  private Object text(String text) throws RowsRefusedException {
    if (affinity.prefersNumbers()
        && NUMBER.matcher(text).matches()
        && !PLAIN_INTEGER.matcher(text).matches()) {
      throw refusal(
          "SQLite would turn this text into a number, as the column is declared "
              + column.raw().declaration()
              + "; a TEXT column keeps it");
    } else if (!utf8 && (text.indexOf(0xFFFE) >= 0 || text.indexOf(0xFFFF) >= 0)) {
      throw refusal("SQLite would replace U+FFFE and U+FFFF in a UTF-16 database");
    }
    return text;
  }

  private RowsRefusedException rounded(double nearest) {
    return refusal(
        "SQLite would round it to "
            + ValueText.of(nearest)
            + "; a DECIMAL_TEXT column keeps every digit");
  }

  private RowsRefusedException refusal(String cause) {
    return new RowsRefusedException(List.of(column.name()), cause);
  }
}
