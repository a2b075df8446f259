package io.chunjun.connector.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of one printed column definition that its type does not cover.
 *
 * @param jsonCheck whether it is what MariaDB makes of a JSON column
 */
public record ColumnDdl(
    @Nullable String defaultSql,
    boolean numbered,
    @Nullable String generatedAs,
    @Nullable String nativeClause,
    boolean jsonCheck) {
  private static final Pattern NOW =
      Pattern.compile(
          "(?i)\\(?(current_timestamp|now|localtime(stamp)?|curdate|curtime|current_date|current_time)(\\(\\d?\\))?\\)?");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");
  private static final Pattern STRING = Pattern.compile("(?s)(?:_\\w+)?('.*')");
  private static final Pattern HEX = Pattern.compile("(?i)(?:0x|x')(\\p{XDigit}*)'?");
  private static final Pattern BITS = Pattern.compile("b'([01]+)'");

  /** The words start with the type. */
  static ColumnDdl parse(String name, List<String> words) {
    String jsonValid = "(json_valid(" + MySqlSyntax.backticked(name) + "))";
    boolean jsonType = !words.isEmpty() && words.get(0).equals("longtext");
    String defaultSql = null;
    String generatedAs = null;
    boolean numbered = false;
    boolean jsonCheck = false;
    List<String> rest = new ArrayList<>();
    Deque<String> open = new ArrayDeque<>(words);
    open.poll();
    while (!open.isEmpty()) {
      String word = open.pop();
      switch (word) {
        case "unsigned", "zerofill", "NOT", "NULL" -> {}
        case "CHARACTER" -> take(open, 2);
        case "COLLATE", "COMMENT" -> take(open, 1);
        case "AUTO_INCREMENT" -> numbered = true;
        case "DEFAULT" -> defaultSql = take(open, 1);
        // ALWAYS AS, then a formula and its storage, or ROW START or ROW END.
        case "GENERATED" -> generatedAs = word + " " + take(open, 4);
        case "CHECK" -> {
          String condition = take(open, 1);
          jsonCheck = jsonType && condition.equals(jsonValid);
          if (!jsonCheck) {
            rest.add(word + " " + condition);
          }
        }
        default -> {
          // The catalog gives MariaDB's notes on storage as part of the type.
          if (!word.matches("/\\*(M!\\d+ COMPRESSED| mariadb-5.3 | 5.5 binary format )\\*/")) {
            rest.add(word);
          }
        }
      }
    }
    return new ColumnDdl(
        "NULL".equals(defaultSql) ? null : defaultSql,
        numbered,
        generatedAs,
        rest.isEmpty() ? null : String.join(" ", rest),
        jsonCheck);
  }

  /** What a default means for a column of this type. It was printed in UTC. */
  public static ColumnDefault meaning(String sql, ValueType type) {
    if (NOW.matcher(sql).matches()) {
      return ColumnDefault.of(ColumnDefault.Form.NOW, sql);
    } else if (sql.matches("(?i)\\(?uuid\\(\\)\\)?")) {
      return ColumnDefault.of(ColumnDefault.Form.RANDOM_UUID, sql);
    }
    String bare = sql.startsWith("(") ? sql.substring(1, sql.length() - 1) : sql;
    return literal(bare, type)
        .map(value -> ColumnDefault.literal(sql, value))
        .orElseGet(() -> ColumnDefault.of(ColumnDefault.Form.OTHER, sql));
  }

  private static Optional<String> literal(String sql, ValueType type) {
    Kind kind = type.kind();
    Matcher bits = BITS.matcher(sql);
    Matcher hex = HEX.matcher(sql);
    Matcher string = STRING.matcher(sql);
    if (bits.matches()) {
      return Optional.of(
          "0".repeat((int) Math.max(0, type.size() - bits.group(1).length())) + bits.group(1));
    } else if (hex.matches() && kind == Kind.BYTES) {
      return Optional.of(hex.group(1).toLowerCase(Locale.ROOT));
    } else if (hex.matches() && kind == Kind.TEXT && hex.group(1).length() % 2 == 0) {
      return Optional.of(new String(HexFormat.of().parseHex(hex.group(1)), UTF_8));
    } else if (NUMBER.matcher(sql).matches() && kind != Kind.BYTES) {
      return Optional.of(sql);
    } else if (!string.matches()
        || DdlText.endOfPiece(string.group(1), 0) < string.group(1).length()) {
      return Optional.empty();
    }
    String text = DdlText.string(string.group(1));
    if (kind == Kind.BYTES) {
      return isGarbled(text) ? Optional.empty() : Optional.of(ValueText.of(text.getBytes(UTF_8)));
    }
    return Optional.of(kind == Kind.INSTANT && !text.startsWith("0000") ? text + "+00:00" : text);
  }

  /** Whether the server printed bytes that are no text, so that they did not arrive. */
  static boolean isGarbled(String sql) {
    return sql.indexOf(0xFFFD) >= 0;
  }

  private static String take(Deque<String> words, int count) {
    StringJoiner taken = new StringJoiner(" ");
    for (int i = 0; i < count && !words.isEmpty(); i++) {
      taken.add(words.pop());
    }
    return taken.toString();
  }
}
