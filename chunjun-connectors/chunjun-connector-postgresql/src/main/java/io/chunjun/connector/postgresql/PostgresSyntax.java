package io.chunjun.connector.postgresql;

import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.ValueText;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * PostgreSQL's literals. They are untyped strings, which take the type of the column beside them.
 */
final class PostgresSyntax extends Syntax {
  @Override
  public String text(String value) {
    return value.indexOf('\\') < 0
        ? super.text(value)
        : "E" + super.text(value.replace("\\", "\\\\"));
  }

  @Override
  public Optional<String> literal(Object value, Column column) {
    if (value instanceof Long || value instanceof BigDecimal) {
      return super.literal(value, column);
    }
    String text = (value instanceof byte[] ? "\\x" : "") + ValueText.of(value);
    return text.indexOf(0) < 0 ? Optional.of(text(text)) : Optional.empty();
  }

  @Override
  public boolean comparesRows() {
    return true;
  }
}
