package io.chunjun.connector.sqlite;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts SQLite's SQL into words, quoted texts and signs, leaving out spaces and comments. */
final class SqlTokens {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<gap>\\s++|--[^\\n]*+|/\\*.*?(?:\\*/|\\z))"
              + "|(?:'[^']*+')++|(?:\"[^\"]*+\")++|(?:`[^`]*+`)++|\\[[^]]*+]"
              + "|[\\w$[^\\x00-\\x7F]]++|.");

  /** A piece of the text, and where it starts. */
  record Token(String text, int start) {
    int end() {
      return start + text.length();
    }

    /** For comparing with keywords. A quoted name keeps its quotes, and so matches none. */
    String word() {
      return text.toUpperCase(Locale.ROOT);
    }

    /** The text without its quotes. */
    String name() {
      String quote = text.substring(0, 1);
      if (text.length() < 2 || !"'\"`[".contains(quote)) {
        return text;
      }
      String inner = text.substring(1, text.length() - 1);
      return quote.equals("[") ? inner : inner.replace(quote + quote, quote);
    }

    boolean isGroup() {
      return text.startsWith("(");
    }

    /** The tokens between a group's parentheses. */
    List<Token> inside() {
      return of(text.substring(1, text.length() - 1)).stream()
          .map(token -> new Token(token.text, start + 1 + token.start))
          .toList();
    }
  }

  private SqlTokens() {}

  static List<Token> flat(String sql) {
    List<Token> tokens = new ArrayList<>();
    Matcher matcher = TOKEN.matcher(sql);
    while (matcher.find()) {
      if (matcher.start("gap") < 0) {
        tokens.add(new Token(matcher.group(), matcher.start()));
      }
    }
    return tokens;
  }

  /** The outermost tokens: whatever stands in parentheses is one group. */
  static List<Token> of(String sql) {
    List<Token> tokens = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (Token token : flat(sql)) {
      if (depth == 0) {
        start = token.start;
      }
      if (token.text.equals("(")) {
        depth++;
      } else if (token.text.equals(")")) {
        depth--;
      }
      if (depth == 0) {
        tokens.add(new Token(sql.substring(start, token.end()), start));
      }
    }
    return tokens;
  }
}
