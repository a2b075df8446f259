package io.chunjun.connector.mysql;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the values that ALTER TABLE would round or trim. Strict mode stops only at the rest. */
final class RoundedValues {
  private static final Pattern TYPE = Pattern.compile("([a-z]+)(\\([\\d, ]+\\))?");
  private static final int EXACT_IN_FLOAT = 1 << 24;

  private RoundedValues() {}

  /** The condition that such a row meets, if there can be any. */
  static Optional<String> condition(Column old, String newType) {
    Matcher type = TYPE.matcher(newType.toLowerCase(Locale.ROOT));
    if (!type.lookingAt()) {
      return Optional.empty();
    }
    String size = requireNonNullElse(type.group(2), "");
    Kind kind = old.type().kind();
    boolean exact = kind == Kind.INTEGER || kind == Kind.DECIMAL;
    String condition =
        switch (type.group(1)) {
          case "tinyint", "smallint", "mediumint", "int", "integer", "bigint" ->
              kind == Kind.INTEGER ? "" : "? <> ROUND(?)";
          case "decimal", "numeric" -> "? <> CAST(? AS DECIMAL" + size + ")";
          case "float" -> kind == Kind.FLOAT ? "" : "? <> ROUND(?) OR ABS(?) > " + EXACT_IN_FLOAT;
          case "double" -> exact ? "? <> CAST(? + 0e0 AS DECIMAL(65,30))" : "";
          case "date" -> "? <> CAST(? AS DATE)";
          case "time" -> "? <> CAST(? AS TIME" + size + ")";
          case "datetime", "timestamp" -> "? <> CAST(? AS DATETIME" + size + ")";
          case "char" -> "? LIKE '% '";
          case "varchar" -> kind.isText() ? "CHAR_LENGTH(?) > " + size : "";
          default -> "";
        };
    return Optional.of(condition.replace("?", MySqlSyntax.backticked(old.name())))
        .filter(sql -> !sql.isEmpty());
  }
}
