package io.chunjun.connector.mysql;

import io.chunjun.connector.jdbc.dialect.Summing;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.probe.Digest;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** MySQL's spelling of a row's hash. */
final class MySqlSumming implements Summing {
  private static final int MOST_DIGITS = 65;
  private static final int MOST_SCALE = 30;

  @Override
  public Optional<String> text(Column column, String name, Digest.Cell cell) {
    return switch (cell.form()) {
      case NUMBER -> number(column, name, cell.scale());
      // A FLOAT prints only six digits.
      case FLOATING -> Optional.of(name + " + 0e0");
      case TIME -> Optional.of(withoutZeros(column, name));
      case CLOCK ->
          Optional.of(
              String.format(
                  Locale.ROOT,
                  "IF(UNIX_TIMESTAMP(%1$s) > 0, %2$s, CONCAT('zero ', %1$s))",
                  name,
                  withoutZeros(
                      column,
                      "CONCAT(TIMESTAMP '1970-01-01 00:00:00' + INTERVAL UNIX_TIMESTAMP("
                          + name
                          + ") + "
                          + cell.offsetSeconds()
                          + " SECOND)")));
      case TEXT -> utf8(column, name);
      case TRIMMED_TEXT -> utf8(column, name).map(text -> "RTRIM(" + text + ")");
      case BYTES -> Optional.of("MD5(" + name + ")");
    };
  }

  @Override
  public String length(String text) {
    return "OCTET_LENGTH(" + text + ")";
  }

  @Override
  public String joined(List<String> pieces) {
    return "CONCAT_WS(',', " + String.join(", ", pieces) + ")";
  }

  @Override
  public String orEmpty(String piece) {
    return "CONCAT_WS('', " + piece + ")";
  }

  /** A row over max_allowed_packet has no text, and must not pass for equal to another such. */
  @Override
  public String hash(String text) {
    return "IFNULL(CAST(CONV(LEFT(MD5("
        + text
        + "), 15), 16, 10) AS SIGNED), CAST(RAND() * 1e18 AS SIGNED))";
  }

  private static Optional<String> number(Column column, String name, int scale) {
    ValueType type = column.type();
    int own = type.kind() == Kind.DECIMAL ? type.scale() : 0;
    if (own < scale) {
      return Optional.of(name + " * 1." + "0".repeat(scale - own))
          .filter(
              any -> scale <= MOST_SCALE && Math.max(type.size(), 20) + scale - own <= MOST_DIGITS);
    }
    boolean printsPlainly =
        column.raw().name().matches("\\w*int|decimal")
            && !column.raw().declaration().contains("zerofill");
    return Optional.of(printsPlainly ? name : name + " + 0");
  }

  private static String withoutZeros(Column column, String time) {
    return column.type().kind() == Kind.DATE || column.type().scale() == 0
        ? time
        : "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM " + time + "))";
  }

  /** As bytes, so that columns of different collations can be joined. */
  private static Optional<String> utf8(Column column, String name) {
    if (column.type().kind() == Kind.BITS) {
      return Optional.of("LPAD(BIN(" + name + "), " + column.type().size() + ", '0')");
    }
    String text =
        String.valueOf(column.raw().charset()).startsWith("utf8")
            ? name
            : "CONVERT(" + name + " USING utf8mb4)";
    return Optional.of("CAST(" + text + " AS BINARY)")
        .filter(any -> !MySqlTypes.hasUnmappedBytes(column.raw()));
  }
}
