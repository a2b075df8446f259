package io.chunjun.connector.file.format;

import org.jspecify.annotations.Nullable;

/**
 * What a connector's files are like where the job does not say.
 *
 * @param format null if the files' names tell it
 */
public record Habits(
    char delimiter,
    String nullText,
    boolean quotes,
    boolean header,
    boolean keepsEmptyRows,
    @Nullable String format) {
  public static final Habits PLAIN = new Habits(',', "", true, false, false, null);

  /** Hive's text. */
  public static final Habits HIVE = new Habits('\u0001', "\\N", false, false, true, null);

  /** Those of a sync, whose files have their columns' names. */
  public Habits withHeader() {
    return new Habits(delimiter, nullText, quotes, true, keepsEmptyRows, format);
  }

  /** For files that a sync has written. */
  public Habits keepingEmptyRows() {
    return new Habits(delimiter, nullText, quotes, header, true, format);
  }

  public Habits inFormat(String name) {
    return new Habits(delimiter, nullText, quotes, header, keepsEmptyRows, name);
  }
}
