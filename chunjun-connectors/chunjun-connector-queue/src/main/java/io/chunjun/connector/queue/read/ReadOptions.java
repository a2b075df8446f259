package io.chunjun.connector.queue.read;

import io.chunjun.connector.queue.format.Formats;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.fit.TimePattern;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The options that every reader of messages has. */
public final class ReadOptions {
  static final Option<String> NAME =
      Option.of("name", OptionType.TEXT, "The field's name, or * for all.")
          .alsoNamed("key")
          .required();
  static final Option<String> TYPE =
      Option.of(
          "type",
          OptionType.TEXT,
          "Such as int, decimal(9,2), timestamp or string. By default that of the target's"
              + " column.");
  static final Option<String> PATTERN =
      Option.of(
          "format",
          OptionType.scalar("pattern", ReadOptions::pattern),
          "The SimpleDateFormat pattern of its times.");

  public static final Option<List<Options>> COLUMN =
      Option.of(
              "column",
              OptionType.listOf(OptionType.objectOr(NAME, OptionSet.of(NAME, TYPE, PATTERN))),
              "The fields to read. By default, those that the writer has columns for, or else all.")
          .withExample(List.of("*"));
  public static final Option<Long> MOST =
      Option.of(
              "maxMessageNumber",
              OptionType.wholeNumber(0, Long.MAX_VALUE),
              "Ends each run after so many messages. 0 is no limit.")
          .withDefault(0L);
  static final Option<Boolean> SKIP_BAD =
      Option.of(
              "ignoreParseErrors",
              OptionType.BOOLEAN,
              "Skips a message that cannot be decoded, with a warning, in the place of keeping it"
                  + " as a dirty row.")
          .inSql("json.ignore-parse-errors")
          .withDefault(false);

  public static final OptionSet ALL =
      OptionSet.of(COLUMN, MOST, SKIP_BAD).and(Formats.OPTIONS).and(Formats.FOR_READERS);

  private ReadOptions() {}

  /** None if the job leaves them open. */
  public static List<Options> listed(Options options) {
    List<Options> columns = options.list(COLUMN);
    return columns.size() == 1 && columns.get(0).get(NAME).equals("*") ? List.of() : columns;
  }

  public static Formats.Name format(Options options) {
    return Formats.chosen(options)
        .orElse(options.isSet(COLUMN) ? Formats.Name.JSON : Formats.Name.TEXT);
  }

  public static void check(Options options, Findings findings) {
    check(options, MessageTypes.names(), findings);
  }

  /** For a system that has further names of types. */
  public static void check(Options options, Set<String> types, Findings findings) {
    check(listed(options), NAME, TYPE, types, findings);
  }

  /** For any list of fields with names and types. */
  public static void check(
      List<Options> listed,
      Option<String> name,
      Option<String> declared,
      Set<String> types,
      Findings findings) {
    Set<String> names = new HashSet<>();
    for (Options column : listed) {
      if (!names.add(column.get(name)) || column.get(name).equals("*")) {
        findings.problem(column.path(), "repeats a field. List each once, or only *.");
      }
      column
          .find(declared)
          .filter(type -> !types.contains(MessageTypes.parse(type).name()))
          .ifPresent(
              type ->
                  findings.problem(
                      column.path(declared),
                      "is no known type. " + Suggestions.offer(type, types)));
    }
  }

  private static String pattern(String text) {
    try {
      new TimePattern(text, ZoneOffset.UTC).parse("");
      return text;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("must be a pattern such as yyyy-MM-dd HH:mm:ss.", e);
    }
  }
}
