package io.chunjun.connector.mysql;

import java.util.ArrayList;
import java.util.List;

/** Takes apart the DDL that a server prints in the session's DDL mode. */
public final class DdlText {
  private DdlText() {}

  /**
   * Cuts text at spaces and commas outside quotes, parentheses and comments. A comma is a word of
   * its own; {@code decimal(5,2)} and {@code COMMENT='a b'} are one word each.
   */
  public static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      int start = at;
      while (at < text.length()
          && text.charAt(at) != ','
          && !Character.isWhitespace(text.charAt(at))) {
        at = endOfPiece(text, at);
      }
      if (at > start) {
        words.add(text.substring(start, at));
      } else if (text.charAt(at++) == ',') {
        words.add(",");
      }
    }
    return words;
  }

  /** The words of each item of a list in parentheses. */
  static List<List<String>> items(String list) {
    List<List<String>> items = new ArrayList<>();
    List<String> item = new ArrayList<>();
    for (String word : words(list.substring(1, list.length() - 1) + ",")) {
      if (word.equals(",")) {
        items.add(item);
        item = new ArrayList<>();
      } else {
        item.add(word);
      }
    }
    return items;
  }

  /** The end of the quoted text, group, comment or single character that starts here. */
  static int endOfPiece(String text, int start) {
    char first = text.charAt(start);
    int at = start + 1;
    if (first == '(') {
      while (at < text.length() && text.charAt(at) != ')') {
        at = endOfPiece(text, at);
      }
      at++;
    } else if (first == '\'' || first == '`') {
      while (at < text.length()
          && (text.charAt(at) != first || text.startsWith("" + first + first, at))) {
        at += text.charAt(at) == first || (first == '\'' && text.charAt(at) == '\\') ? 2 : 1;
      }
      at++;
    } else if (text.startsWith("/*", start)) {
      int end = text.indexOf("*/", start);
      at = end < 0 ? text.length() : end + 2;
    }
    return Math.min(at, text.length());
  }

  /** The name that a word starts with, without its backticks. */
  static String name(String word) {
    return word.substring(1, endOfPiece(word, 0) - 1).replace("``", "`");
  }

  /** The value of a string literal. */
  static String string(String literal) {
    StringBuilder value = new StringBuilder();
    int at = 1;
    while (at < literal.length() - 1) {
      char c = literal.charAt(at++);
      if (c == '\\') {
        int known = "0nrtbZ".indexOf(literal.charAt(at));
        c = known < 0 ? literal.charAt(at) : "\0\n\r\t\b\032".charAt(known);
        at++;
      } else if (c == '\'') {
        at++;
      }
      value.append(c);
    }
    return value.toString();
  }
}
