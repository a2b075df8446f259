package io.chunjun.connector.sqlite;

import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.MalformedText;
import io.chunjun.core.type.Kind;
import java.math.BigDecimal;
import java.util.Optional;

/** SQLite's spelling of names and values. */
final class SqliteSyntax extends Syntax {
  /** In double quotes, a name that matches no column would be taken for a string. */
  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  /** A column can hold any class of value, so the value alone decides. */
  @Override
  public Optional<String> literal(Object value, Column column) {
    Kind kind = column.type().kind();
    if (value instanceof Boolean flag) {
      return Optional.of(flag ? "1" : "0");
    } else if (value instanceof String text) {
      return text.indexOf(0) < 0 ? Optional.of(text(text)) : Optional.empty();
    } else if (value instanceof BigDecimal number) {
      // The column's affinity makes a number of it, unless the column keeps its digits as text.
      return Optional.of(text(number.toPlainString()));
    } else if (value instanceof MalformedText || (value instanceof Double && kind != Kind.DOUBLE)) {
      return Optional.empty();
    }
    return super.literal(value, column);
  }

  @Override
  public boolean comparesRows() {
    return true;
  }

  /** SQLite's MOD works on doubles. */
  @Override
  public String remainder(String dividend, int divisor) {
    return "ABS(" + dividend + " % " + divisor + ")";
  }
}
