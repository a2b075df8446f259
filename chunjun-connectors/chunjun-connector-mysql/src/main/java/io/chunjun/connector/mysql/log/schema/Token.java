package io.chunjun.connector.mysql.log.schema;

import io.chunjun.connector.mysql.MySqlSyntax;

/** A piece of a statement. The text of a name or a string is its value, without quotes. */
record Token(Type type, String text) {
  enum Type {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** Its text is the digits. */
    HEX,
    /** Its text is the digits. */
    BITS,
    SYMBOL
  }

  boolean is(String word) {
    return (type == Type.WORD || type == Type.SYMBOL) && text.equalsIgnoreCase(word);
  }

  boolean isName() {
    return type == Type.WORD || type == Type.QUOTED_NAME;
  }

  /** As a session in the DDL mode would take it. */
  String sql() {
    return switch (type) {
      case QUOTED_NAME -> MySqlSyntax.backticked(text);
      case STRING -> MySqlSyntax.ddlText(text);
      case HEX -> "0x" + text;
      case BITS -> "b'" + text + "'";
      case WORD, NUMBER, SYMBOL -> text;
    };
  }
}
