package io.chunjun.clients.job;

import io.chunjun.clients.job.SqlLexer.Kind;
import io.chunjun.clients.job.SqlLexer.Token;
import io.chunjun.core.error.RefusedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Puts the values of {@code ${name}} into SQL. A value arrives unchanged, and never becomes syntax.
 */
final class SqlVariables {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(" + Variables.NAME + ")}");
  private static final Pattern BARE =
      Pattern.compile("[\\p{L}\\p{N}_.]+|-?\\d+(\\.\\d+)?(, ?-?\\d+(\\.\\d+)?)*+");

  private final String file;
  private final Map<String, String> values;
  private final Map<String, String> problems = new LinkedHashMap<>();

  /** The string before the token, which in a WITH clause is its option's name. */
  private String option = "";

  private SqlVariables(String file, Map<String, String> values) {
    this.file = file;
    this.values = values;
  }

  static List<Token> fill(List<Token> tokens, String file, List<String> parameters) {
    Set<String> used =
        tokens.stream()
            .flatMap(token -> REFERENCE.matcher(token.text()).results())
            .map(found -> found.group(1))
            .collect(Collectors.toSet());
    SqlVariables variables = new SqlVariables(file, Parameters.parse(parameters, used::contains));
    List<Token> filled = tokens.stream().map(variables::fill).toList();
    if (!variables.problems.isEmpty()) {
      throw new RefusedException(String.join("\n", variables.problems.values()));
    }
    return filled;
  }

  private Token fill(Token token) {
    if (token.kind() == Kind.BLANK || token.kind() == Kind.OTHER) {
      return token;
    }
    String text =
        REFERENCE
            .matcher(token.text())
            .replaceAll(found -> Matcher.quoteReplacement(valueOf(found.group(1), token)));
    option = text.replace("'", "");
    return new Token(token.kind() == Kind.VARIABLE ? Kind.OTHER : token.kind(), text, token.line());
  }

  private String valueOf(String name, Token in) {
    String value = values.get(name);
    String where = file + ":" + in.line() + ": the variable " + name;
    if (value == null
        && in.text().startsWith("'")
        && (RequestPlaceholders.has(option, false, name)
            || (name.contains(".") && option.startsWith("properties.")))) {
      return "${" + name + "}";
    } else if (value == null) {
      problems.putIfAbsent(name, where + " has no value. Pass -p " + name + "=VALUE.");
      return name;
    } else if (in.kind() != Kind.VARIABLE) {
      String quote = in.text().substring(0, 1);
      return value.replace(quote, quote + quote);
    } else if (!BARE.matcher(value).matches()) {
      problems.putIfAbsent(
          name, where + " is neither numbers nor a name. Write it in quotes: '${" + name + "}'.");
    }
    // After another minus sign, a negative number would start a comment.
    return value.startsWith("-") ? " " + value : value;
  }
}
