package io.chunjun.core.logrows;

import io.chunjun.core.log.TableFilter;
import io.chunjun.core.option.Findings;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Turns a job's table names, which are regular expressions with or without a schema, into those of
 * a {@link TableFilter}. A schema's name never matches a longer one.
 */
public final class TableExpressions {
  /** A comma between braces belongs to a quantifier. */
  private static final Pattern COMMA = Pattern.compile(",(?![^{]*})");

  /** The schema ends at the first dot that is neither repeated nor in a group. */
  private static final Pattern QUALIFIED =
      Pattern.compile("(?s)((?:[^.\\\\(\\[]|\\\\.|\\([^)]*\\)|\\[[^]]*]|\\.[*+?{])++)\\.(.+)");

  private static final Pattern ALL_OF_A_NAME = Pattern.compile("([\\w$-]+)\\.\\*");
  private static final Pattern LITERAL = Pattern.compile("[\\p{L}\\w -]+(\\.[\\p{L}\\w -]+)?");

  private TableExpressions() {}

  /** The single entries of a list whose items can hold several, between commas. */
  public static List<String> entries(List<String> items) {
    return items.stream()
        .flatMap(COMMA::splitAsStream)
        .map(String::strip)
        .filter(entry -> !entry.isEmpty())
        .toList();
  }

  /** No entries stand for all tables of the default schema. */
  static List<String> of(List<String> entries, String defaultSchema) {
    return entries.isEmpty()
        ? TableFilter.everything(defaultSchema).expressions()
        : entries.stream().map(entry -> expression(entry, defaultSchema)).toList();
  }

  /** Whether the entry can only mean one table. */
  static boolean isLiteral(String entry) {
    return LITERAL.matcher(entry).matches();
  }

  static void check(List<String> entries, String path, Findings findings) {
    for (String entry : entries) {
      try {
        Pattern.compile(entry);
        Pattern.compile(expression(entry, ""));
      } catch (PatternSyntaxException e) {
        findings.problem(
            path, "\"" + entry + "\" is no regular expression: " + e.getDescription() + ".");
      }
    }
  }

  private static String expression(String entry, String defaultSchema) {
    if (entry.contains("\\.")) {
      return entry;
    }
    Matcher qualified = QUALIFIED.matcher(entry);
    if (qualified.matches()) {
      return "(?:" + qualified.group(1) + ")\\.(?:" + qualified.group(2) + ")";
    }
    String inDefault = Pattern.quote(defaultSchema) + "\\.(?:" + entry + ")";
    Matcher all = ALL_OF_A_NAME.matcher(entry);
    return all.matches() ? Pattern.quote(all.group(1)) + "\\..*|" + inDefault : inDefault;
  }
}
