package io.chunjun.connector.mysql.log.schema;

import io.chunjun.connector.mysql.MySqlSyntax;
import io.chunjun.core.catalog.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A place in some tokens. What is expected and missing throws UnclearException. */
final class Words {
  private final List<Token> tokens;
  private int at;

  Words(List<Token> tokens) {
    this.tokens = tokens;
  }

  boolean isOver() {
    return at == tokens.size();
  }

  /** Whether the words, which have spaces between them, come next. */
  boolean sees(String phrase) {
    String[] words = phrase.split(" ", -1);
    for (int i = 0; i < words.length; i++) {
      if (at + i >= tokens.size() || !tokens.get(at + i).is(words[i])) {
        return false;
      }
    }
    return true;
  }

  boolean sees(Token.Type type) {
    return !isOver() && tokens.get(at).type() == type;
  }

  boolean seesAny(String... phrases) {
    return Stream.of(phrases).anyMatch(this::sees);
  }

  /** Moves past the first of the phrases that comes next, if any does. */
  boolean accept(String... phrases) {
    for (String phrase : phrases) {
      if (sees(phrase)) {
        at += phrase.split(" ", -1).length;
        return true;
      }
    }
    return false;
  }

  void expect(String phrase) {
    if (!accept(phrase)) {
      throw unexpected();
    }
  }

  void expectEnd() {
    if (!isOver()) {
      throw unexpected();
    }
  }

  /** Whether the phrase comes later, outside parentheses. If it does, this moves past it. */
  boolean skipPast(String phrase) {
    int start = at;
    while (!isOver()) {
      if (accept(phrase)) {
        return true;
      } else if (sees("(")) {
        group();
      } else {
        at++;
      }
    }
    at = start;
    return false;
  }

  Token next() {
    if (isOver()) {
      throw unexpected();
    }
    return tokens.get(at++);
  }

  String name() {
    if (isOver() || !tokens.get(at).isName()) {
      throw unexpected();
    }
    return next().text();
  }

  /** A column's name, without the table and database that older servers allow before it. */
  String column() {
    accept(".");
    String name = next().text();
    return sees(".") ? column() : name;
  }

  /** A table's name, always with a database. */
  TableName table(String defaultDatabase) {
    accept(".");
    String first = name();
    return accept(".") ? new TableName(first, name()) : new TableName(defaultDatabase, first);
  }

  /** A word, a name or a string, after an optional equals sign. */
  String value() {
    accept("=");
    return next().text();
  }

  long number() {
    if (!sees(Token.Type.NUMBER) || !tokens.get(at).text().matches("\\d{1,18}")) {
      throw unexpected();
    }
    return Long.parseLong(next().text());
  }

  /** What is inside the parentheses that come next. */
  Words group() {
    expect("(");
    int start = at;
    for (int depth = 1; depth > 0; ) {
      Token token = next();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }
    return new Words(tokens.subList(start, at - 1));
  }

  /** The rest, cut at its commas outside parentheses. */
  List<Words> items() {
    List<Words> items = new ArrayList<>();
    int start = at;
    while (skipPast(",")) {
      items.add(new Words(tokens.subList(start, at - 1)));
      start = at;
    }
    items.add(new Words(rest()));
    at = tokens.size();
    return items;
  }

  /** It does not move. */
  List<Token> rest() {
    return tokens.subList(at, tokens.size());
  }

  /** Strings are left out of the message, as they can be secrets. */
  UnclearException unexpected() {
    return UnclearException.notUnderstood(
        isOver() ? "an ending" : sees(Token.Type.STRING) ? "a string" : tokens.get(at).sql());
  }

  /** The text of an expression, in which the names of these columns are quoted. */
  static String sql(List<Token> tokens, List<String> columns) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token previous = i == 0 ? null : tokens.get(i - 1);
      boolean isCall = i + 1 < tokens.size() && tokens.get(i + 1).is("(");
      boolean joined =
          previous == null
              || previous.is("(")
              || previous.is(".")
              || Stream.of(")", ",", ".").anyMatch(token::is)
              || (token.is("(") && previous.type() == Token.Type.WORD)
              || (token.type() == Token.Type.STRING && previous.is("N"));
      text.append(joined ? "" : " ")
          .append(
              columns.stream()
                  .filter(name -> token.isName() && !isCall && name.equalsIgnoreCase(token.text()))
                  .findFirst()
                  .map(MySqlSyntax::backticked)
                  .orElse(token.sql()));
    }
    return text.toString();
  }
}
