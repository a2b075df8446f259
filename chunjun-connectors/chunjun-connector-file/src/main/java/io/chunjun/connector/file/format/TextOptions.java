package io.chunjun.connector.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionType;
import java.nio.charset.Charset;

/** The options that several formats have. */
public final class TextOptions {
  /** What becomes of a row whose fields are all empty. */
  public enum EmptyRows {
    KEEP,
    SKIP
  }

  public static final Option<String> ENCODING =
      Option.of(
              "encoding",
              OptionType.scalar("character set", TextOptions::charset),
              "That of the text. Bytes that it lacks are an error.")
          .withDefault(UTF_8.name());
  public static final Option<Boolean> HEADER =
      Option.of(
              "skipHeader",
              OptionType.BOOLEAN,
              "Whether each file's first row names its columns. By default only in a sync.")
          .alsoNamed("isFirstLineHeader", "withHeader")
          .inSql("first-line-header");
  public static final Option<Long> SKIP_LINES =
      Option.of(
              "skipLines",
              OptionType.wholeNumber(0, Integer.MAX_VALUE),
              "Lines to pass over at the top of each file, such as a title.")
          .alsoNamed("skipRows")
          .withDefault(0L);
  public static final Option<EmptyRows> EMPTY_ROWS =
      Option.of(
          "emptyRows",
          OptionType.choice(EmptyRows.class),
          "For a row of only empty fields. By default it is a bad row under a header, and otherwise"
              + " all NULL.");
  public static final Option<Long> LONGEST =
      Option.of(
              "maxFieldSize",
              OptionType.wholeNumber(1, 1 << 30),
              "The most characters in a field, or in a line of JSON.")
          .withDefault(16L << 20);

  private TextOptions() {}

  private static String charset(String name) {
    try {
      return Charset.forName(name.strip()).name();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("must be a character set such as UTF-8 or GBK.", e);
    }
  }
}
