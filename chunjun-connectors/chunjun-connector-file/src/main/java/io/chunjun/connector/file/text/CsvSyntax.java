package io.chunjun.connector.file.text;

import java.io.Serializable;

/**
 * How a file of delimited text is spelt.
 *
 * @param quote {@link #NO_QUOTE} if no field is quoted
 * @param nullText stands for NULL where it is not quoted
 * @param trims whether spaces around a field are no part of it
 */
record CsvSyntax(char delimiter, char quote, String nullText, String encoding, boolean trims)
    implements Serializable {
  /** No field starts with the second half of a pair. */
  static final char NO_QUOTE = '\uDFFF';

  /** The delimiters that spreadsheets use besides the comma. */
  static final String OTHER_DELIMITERS = ";\t|";

  boolean quotes() {
    return quote != NO_QUOTE;
  }

  CsvSyntax delimitedBy(char other) {
    return new CsvSyntax(other, quote, nullText, encoding, trims);
  }

  static String shown(char delimiter) {
    return delimiter == '\t'
        ? "\\t"
        : delimiter < ' ' ? String.format("\\u%04x", (int) delimiter) : "" + delimiter;
  }
}
