package io.chunjun.connector.mysql;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds what MySQL's JSON type would lose of a document. It keeps one of two members with the same
 * name, and makes a double, not always the nearest, of any number but a 64-bit integer. Spacing and
 * the order of members count as no loss. Malformed text is left for the server to refuse.
 */
final class JsonLoss {
  private static final Pattern NUMBER =
      Pattern.compile("-?\\d++(?:\\.\\d++)?(?:[eE][+-]?\\d{1,9}+)?");

  /** Short integers, and fractions of so few digits that one exact division gives their double. */
  private static final Pattern SAFE_NUMBER = Pattern.compile("-?(?:\\d{1,18}|[\\d.]{1,16})");

  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))");

  /** Has the server read a document and print it again. */
  @FunctionalInterface
  interface Printer {
    String reprint(String json) throws SQLException;
  }

  private JsonLoss() {}

  static Optional<String> of(String json, Printer server) throws SQLException {
    Deque<Set<String>> objects = new ArrayDeque<>();
    List<String> doubtful = new ArrayList<>();
    Matcher number = NUMBER.matcher(json);
    String lastString = "";
    int at = 0;
    while (at < json.length()) {
      char c = json.charAt(at);
      int next = at + 1;
      if (c == '"') {
        next = endOfString(json, at);
        lastString = json.substring(at, next);
      } else if (c == '{') {
        objects.push(new HashSet<>());
      } else if (c == '}') {
        objects.poll();
      } else if (c == ':' && !objects.isEmpty() && !objects.element().add(unescape(lastString))) {
        return Optional.of(
            "the JSON type would keep only one of the members named "
                + lastString
                + "; use a LONGTEXT column");
      } else if ((c == '-' || Character.isDigit(c))
          && number.region(at, json.length()).lookingAt()) {
        next = number.end();
        if (!SAFE_NUMBER.matcher(number.group()).matches()) {
          doubtful.add(number.group());
        }
      }
      at = next;
    }
    return doubtful.isEmpty() ? Optional.empty() : changedNumber(doubtful, server);
  }

  private static Optional<String> changedNumber(List<String> numbers, Printer server)
      throws SQLException {
    Matcher stored = NUMBER.matcher(server.reprint("[" + String.join(",", numbers) + "]"));
    for (String number : numbers) {
      if (stored.find() && new BigDecimal(stored.group()).compareTo(new BigDecimal(number)) != 0) {
        return Optional.of(
            "the JSON type would turn "
                + number
                + " into "
                + stored.group()
                + "; use a LONGTEXT column");
      }
    }
    return Optional.empty();
  }

  private static int endOfString(String json, int start) {
    int at = start + 1;
    while (at < json.length() && json.charAt(at) != '"') {
      at += json.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(at + 1, json.length());
  }

  private static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            escape -> {
              String plain = escape.group(2);
              if (plain == null) {
                plain = Character.toString(Integer.parseInt(escape.group(1), 16));
              } else if ("bfnrt".contains(plain)) {
                plain = ("\\" + plain).translateEscapes();
              }
              return Matcher.quoteReplacement(plain);
            });
  }
}
