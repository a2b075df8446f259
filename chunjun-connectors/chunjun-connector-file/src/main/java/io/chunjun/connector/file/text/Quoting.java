package io.chunjun.connector.file.text;

/** Follows delimited text from one character to the next, to tell where its records end. */
final class Quoting {
  /** What a character has shown. */
  enum Sign {
    NOTHING,
    RECORD_END,
    PADDING,
    TEXT_AFTER_QUOTE
  }

  private enum State {
    FIELD_START,
    BARE,
    QUOTED,
    AFTER_QUOTE
  }

  private final char delimiter;
  private final char quote;
  private final boolean trims;
  private State state = State.FIELD_START;

  Quoting(CsvSyntax syntax) {
    this.delimiter = syntax.delimiter();
    this.quote = syntax.quote();
    this.trims = syntax.trims();
  }

  boolean isQuoted() {
    return state == State.QUOTED;
  }

  /** Each of CR and LF ends a record, unless it is quoted. */
  Sign next(char next) {
    if (state == State.QUOTED) {
      state = next == quote ? State.AFTER_QUOTE : state;
    } else if (next == delimiter) {
      state = State.FIELD_START;
    } else if (next == '\n' || next == '\r') {
      state = State.FIELD_START;
      return Sign.RECORD_END;
    } else if (trims && next == ' ' && state != State.BARE) {
      return Sign.PADDING;
    } else if (next == quote && state != State.BARE) {
      state = State.QUOTED;
    } else if (state == State.AFTER_QUOTE) {
      return Sign.TEXT_AFTER_QUOTE;
    } else {
      state = State.BARE;
    }
    return Sign.NOTHING;
  }
}
