package io.chunjun.connector.mysql.log.schema;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.mysql.ServerVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts a statement into tokens as its server did: in its sql_mode, and with its versioned comments.
 */
final class Lexer {
  private static final String NAME_PART = "[\\w$\\x{80}-\\x{10FFFF}]";
  private static final Pattern WORD = Pattern.compile(NAME_PART + "++");
  private static final Pattern NUMBER =
      Pattern.compile("(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d++)?+(?!" + NAME_PART + ")");
  private static final Pattern HEX =
      Pattern.compile("0x(\\p{XDigit}++)(?!" + NAME_PART + ")|[xX]'(\\p{XDigit}*+)'");
  private static final Pattern BITS =
      Pattern.compile("0b([01]++)(?!" + NAME_PART + ")|[bB]'([01]*+)'");
  private static final Pattern VERSIONED = Pattern.compile("/\\*(M?)!(\\d{5,6})?");
  private static final Pattern LINE_COMMENT = Pattern.compile("(#|--(?=[\\x00-\\x20]|$))[^\\n]*+");
  private static final Pattern OPERATOR = Pattern.compile("<=>|->>|->|<=|>=|<>|!=|<<|>>|&&|\\|\\|");

  private final String sql;
  private final LoggedStatement statement;
  private final ServerVersion version;
  private final Matcher matcher;
  private final List<Token> tokens = new ArrayList<>();
  private int at;
  private boolean inVersioned;

  private Lexer(LoggedStatement statement, ServerVersion version) {
    this.sql = statement.sql();
    this.statement = statement;
    this.version = version;
    this.matcher = WORD.matcher(sql);
  }

  static List<Token> tokens(LoggedStatement statement, ServerVersion version) {
    Lexer lexer = new Lexer(statement, version);
    while (lexer.at < lexer.sql.length()) {
      lexer.next();
    }
    List<Token> tokens = lexer.tokens;
    while (!tokens.isEmpty() && tokens.get(tokens.size() - 1).is(";")) {
      tokens.remove(tokens.size() - 1);
    }
    return tokens;
  }

  private void next() {
    char c = sql.charAt(at);
    if (c <= ' ') {
      at++;
    } else if (sql.startsWith("/*", at)) {
      comment();
    } else if (inVersioned && sql.startsWith("*/", at)) {
      inVersioned = false;
      at += 2;
    } else if (c == '`' || (c == '"' && statement.has(LoggedStatement.Mode.ANSI_QUOTES))) {
      quoted(Token.Type.QUOTED_NAME);
    } else if (c == '\'' || c == '"') {
      quoted(Token.Type.STRING);
    } else if (take(HEX)) {
      add(Token.Type.HEX, requireNonNullElse(matcher.group(1), matcher.group(2)));
    } else if (take(BITS)) {
      add(Token.Type.BITS, requireNonNullElse(matcher.group(1), matcher.group(2)));
    } else if (take(NUMBER)) {
      add(Token.Type.NUMBER, matcher.group());
    } else if (take(WORD)) {
      add(Token.Type.WORD, matcher.group());
      qualified();
    } else if (take(OPERATOR)) {
      add(Token.Type.SYMBOL, matcher.group());
    } else if (!take(LINE_COMMENT)) {
      add(Token.Type.SYMBOL, sql.substring(at, ++at));
    }
  }

  /** What follows a name and a dot is a name, even if it looks like a number or a keyword. */
  private void qualified() {
    while (sql.startsWith(".", at)) {
      add(Token.Type.SYMBOL, sql.substring(at, ++at));
      if (take(WORD)) {
        add(Token.Type.QUOTED_NAME, matcher.group());
      }
    }
  }

  private void comment() {
    if (take(VERSIONED)) {
      boolean forMariaDb = !matcher.group(1).isEmpty();
      int needed = Integer.parseInt(requireNonNullElse(matcher.group(2), "0"));
      boolean foreign =
          version.mariaDb() ? !forMariaDb && needed >= 50_700 && needed <= 99_999 : forMariaDb;
      if (!foreign && needed <= version.number()) {
        inVersioned = true;
        return;
      }
    } else {
      at += 2;
    }
    int end = sql.indexOf("*/", at);
    at = end < 0 ? sql.length() : end + 2;
  }

  private void quoted(Token.Type type) {
    boolean escapes =
        type == Token.Type.STRING && !statement.has(LoggedStatement.Mode.NO_BACKSLASH_ESCAPES);
    char quote = sql.charAt(at++);
    StringBuilder value = new StringBuilder();
    while (at < sql.length()) {
      char c = sql.charAt(at++);
      if (c == '\\' && escapes && at < sql.length()) {
        char escaped = sql.charAt(at++);
        int known = "0nrtbZ".indexOf(escaped);
        value.append(escaped == '%' || escaped == '_' ? "\\" : "");
        value.append(known < 0 ? escaped : "\0\n\r\t\b\032".charAt(known));
      } else if (c != quote) {
        value.append(c);
      } else if (at < sql.length() && sql.charAt(at) == quote) {
        value.append(sql.charAt(at++));
      } else {
        break;
      }
    }
    add(type, value.toString());
    if (type == Token.Type.QUOTED_NAME) {
      qualified();
    }
  }

  private boolean take(Pattern pattern) {
    boolean found = matcher.usePattern(pattern).region(at, sql.length()).lookingAt();
    at = found ? matcher.end() : at;
    return found;
  }

  private void add(Token.Type type, String text) {
    tokens.add(new Token(type, text));
  }
}
