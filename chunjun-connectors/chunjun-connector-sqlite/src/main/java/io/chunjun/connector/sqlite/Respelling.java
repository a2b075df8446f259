package io.chunjun.connector.sqlite;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.math.BigDecimal;
import java.sql.SQLException;
import org.sqlite.core.Codes;

/**
 * An SQL function that spells a stored number as a writer would for a column with text affinity.
 * SQLite's own conversion keeps 15 digits, and a key is only found in the writer's spelling.
 */
final class Respelling extends org.sqlite.Function {
  static final String NAME = "chunjun_respell";

  private final int scale;
  private final boolean decimal;

  Respelling(ValueType from, ValueType to) {
    ValueType deciding = to.kind() == Kind.DECIMAL ? to : from;
    this.decimal = deciding.kind() == Kind.DECIMAL;
    this.scale = deciding.scale() == ValueType.ANY_SCALE ? 0 : deciding.scale();
  }

  @Override
  protected void xFunc() throws SQLException {
    int stored = value_type(0);
    if (stored == Codes.SQLITE_NULL) {
      result();
    } else if (stored == Codes.SQLITE_BLOB) {
      result(requireNonNullElse(value_blob(0), new byte[0]));
    } else {
      String text = stored == Codes.SQLITE_FLOAT ? ValueText.of(value_double(0)) : value_text(0);
      result(decimal ? padded(text) : text);
    }
  }

  private String padded(String text) {
    if (!text.matches("-?\\d+(\\.\\d+)?([eE][+-]?\\d{1,3})?")) {
      return text;
    }
    BigDecimal number = new BigDecimal(text);
    return (number.scale() < scale ? number.setScale(scale) : number).toPlainString();
  }
}
