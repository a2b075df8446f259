package io.chunjun.server.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import io.chunjun.server.Refusal;
import io.chunjun.server.Wire;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Moves the secrets out of a job's text into variables, so that the text can be shown and
 * downloaded. It goes by the text alone, which need not be a valid job.
 */
public final class SecretMover {
  private static final String DOUBLE_QUOTED = "\"(?:[^\"\\\\]++|\\\\.)*+\"";
  private static final Pattern IN_JSON =
      Pattern.compile(
          "(?s)(?<comment>//[^\\r\\n]*+|#[^\\r\\n]*+|/\\*.*?(?:\\*/|\\z))|(?<text>"
              + DOUBLE_QUOTED
              + "|'(?:[^'\\\\]++|\\\\.)*+')|(?<word>\\$\\{[\\w.-]++}|[\\w$.+-]++)|\\S");
  private static final Pattern IN_SQL =
      Pattern.compile(
          "(?s)(?<comment>--[^\\r"
              + "\\n"
              + "]*+|/\\*(?!\\+).*?(?:\\*/|\\z))|(?<text>'(?:[^']++|'')*+')|(?<word>`[^`]*+`|\\w++)|\\S");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\w.-]+)}|\\$(\\w+)");

  /** Their keys are columns, whose names may look like a secret's. */
  private static final Set<String> TYPE_MAPS = Set.of("columnTypes", "mapTypes");

  /** A setting that was commented out. */
  private static final Pattern IN_COMMENT =
      Pattern.compile(
          "(?<![\\w.-])([\\w.-]++)([\"']?\\s*+[:=]\\s*+)("
              + DOUBLE_QUOTED
              + "|'[^']*+'|[^\\s*,]++)");

  private static final ObjectReader LITERALS =
      Wire.JSON
          .readerFor(String.class)
          .withFeatures(
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
              JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER);

  private final Script given;
  private final SecretNames names;
  private final boolean isSql;
  private final Map<String, String> variables;
  private final Map<String, String> secrets;

  private SecretMover(Script given, SecretNames names) {
    this.given = given;
    this.names = names;
    this.isSql = given.format() == Script.Format.SQL;
    this.variables = new TreeMap<>(given.variables());
    this.secrets = new TreeMap<>(given.secrets());
  }

  /** The same job, with no secret in its text or among its plain variables. */
  public static Script clean(Script given, SecretNames names) {
    return new SecretMover(given, names).clean();
  }

  private Script clean() {
    StringBuilder text = new StringBuilder();
    Matcher token = (isSql ? IN_SQL : IN_JSON).matcher(given.text());
    Set<Integer> secretPairs = secretPairs();
    String last = "";
    String key = "";
    int object = -1;
    boolean isInTypes = false;
    while (token.find()) {
      String written = token.group();
      if (token.group("comment") != null) {
        written = masked(written);
      } else {
        boolean isValue = last.equals(isSql ? "=" : ":");
        if (token.group("text") != null || (isValue && !isSql && token.group("word") != null)) {
          boolean isSecret =
              (names.has(key) && !isInTypes)
                  || (key.equals("value") && secretPairs.contains(object));
          written = cleaned(written, key, isValue && isSecret);
        } else if (written.equals("{") || written.equals("}")) {
          object = token.start();
          isInTypes = written.equals("{") && TYPE_MAPS.contains(key);
        } else if (written.equals(isSql ? "=" : ":")) {
          // In SQL, a bare name is a column's.
          key = isSql && !last.startsWith("'") ? "" : bare(last);
        }
        last = token.group();
      }
      token.appendReplacement(text, Matcher.quoteReplacement(written));
    }
    token.appendTail(text);
    List.copyOf(variables.keySet()).stream()
        .filter(name -> names.hides(name, variables.getOrDefault(name, "")))
        .forEach(this::hide);
    secrets.keySet().removeIf(name -> !text.toString().contains(name));
    return new Script(given.format(), text.toString(), variables, secrets, given.local());
  }

  /** Where the objects begin whose name or key says that their value is a secret. */
  private Set<Integer> secretPairs() {
    Set<Integer> starts = new HashSet<>();
    List<MatchResult> tokens = isSql ? List.of() : IN_JSON.matcher(given.text()).results().toList();
    int object = -1;
    for (int i = 0; i + 2 < tokens.size(); i++) {
      if (tokens.get(i).group().equals("{")) {
        object = tokens.get(i).start();
      } else if (tokens.get(i + 1).group().equals(":")
          && bare(tokens.get(i).group()).matches("name|key")
          && names.hasInRequest(bare(tokens.get(i + 2).group()))) {
        starts.add(object);
      }
    }
    return starts;
  }

  private static String bare(String literal) {
    return literal.replaceAll("[\"']", "");
  }

  private String cleaned(String literal, String key, boolean isSecret) {
    boolean isQuoted = literal.matches("(?s)[\"'].*");
    String quote = isQuoted ? literal.substring(0, 1) : "\"";
    String inside = isQuoted ? literal.substring(1, literal.length() - 1) : literal;
    if (inside.isEmpty() || (!isQuoted && inside.matches("null|true|false"))) {
      return literal;
    }
    String clean =
        isSecret
            ? moved(inside, quote)
            : names.replaceInside(key, inside, part -> moved(part, quote));
    return clean.equals(inside) ? literal : quote + clean + quote;
  }

  /** What stands in the place of a secret. One that has variables stays, and they are hidden. */
  private String moved(String written, String quote) {
    List<String> used =
        REFERENCE
            .matcher(written)
            .results()
            .filter(found -> found.group(1) != null || (!isSql && isVariable(found.group(2))))
            .map(found -> requireNonNullElse(found.group(1), found.group(2)))
            .toList();
    if (!used.isEmpty() || written.isEmpty()) {
      used.forEach(this::hide);
      return written;
    }
    String name =
        IntStream.iterate(1, number -> number + 1)
            .mapToObj(number -> "saved" + number + "_password")
            .filter(
                free ->
                    !given.text().contains(free)
                        && !secrets.containsKey(free)
                        && !variables.containsKey(free))
            .findFirst()
            .orElseThrow();
    secrets.put(name, isSql ? written.replace("''", "'") : unescaped(quote + written + quote));
    return "${" + name + "}";
  }

  /** Without braces, a dollar sign is text unless the job has such a variable. */
  private boolean isVariable(String name) {
    return variables.containsKey(name) || secrets.containsKey(name);
  }

  private void hide(String name) {
    Optional.ofNullable(variables.remove(name)).ifPresent(value -> secrets.put(name, value));
  }

  /** A comment's variables are not filled in, so its secrets are only dropped. */
  private String masked(String comment) {
    return IN_COMMENT
        .matcher(names.replaceInside("", comment, password -> "xxx"))
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    names.has(found.group(1)) && !found.group(3).contains("${")
                        ? found.group(1) + found.group(2) + "xxx"
                        : found.group()));
  }

  private static String unescaped(String literal) {
    try {
      return LITERALS.readValue(literal);
    } catch (JsonProcessingException quotesTheSecret) {
      throw Refusal.bad(
          "A password in the job has a backslash that starts no escape. Write \\\\ for it.");
    }
  }
}
