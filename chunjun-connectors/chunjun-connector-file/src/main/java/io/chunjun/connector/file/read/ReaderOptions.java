package io.chunjun.connector.file.read;

import io.chunjun.connector.queue.read.MessageTypes;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.fit.TimePattern;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import io.chunjun.core.option.Rule;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The options of every reader of files. */
public final class ReaderOptions {
  /** The column that ChunJun fills with a file's name. */
  static final String FILE_NAME = "internal_file_name";

  public static final Option<String> NAME =
      Option.of(
          "name",
          OptionType.TEXT,
          "A column of the header or schema, a partition's key, " + FILE_NAME + ", or * for all.");
  static final Option<String> INDEX =
      Option.of(
          "index",
          OptionType.TEXT,
          "The field's position, from 0. In JSON it is a path such as $.a.b.");
  public static final Option<String> TYPE =
      Option.of(
          "type",
          OptionType.scalar("type", ReaderOptions::type),
          "How text is read, such as long, decimal(9,2) or date. A file's own types win.");
  static final Option<String> VALUE =
      Option.of(
          "value", OptionType.EXACT_TEXT, "A constant that is given in the place of a field.");
  static final Option<String> PATTERN =
      Option.of("format", TimePattern.OPTION_TYPE, "The SimpleDateFormat pattern of its times.")
          .alsoNamed("parseFormat");
  static final Option<Boolean> IN_PATH =
      Option.of(
              "isPart",
              OptionType.BOOLEAN,
              "Whether it is the key of partition folders such as day=1.")
          .withDefault(false);

  public static final Option<List<String>> PATH =
      Option.of(
              "path",
              OptionType.listOf(OptionType.TEXT),
              "Files, folders, or patterns with *, ? and **.")
          .withExample(List.of("data/*.csv"));
  public static final Option<String> FILTER =
      Option.of(
          "filterRegex",
          OptionType.scalar("regular expression", ReaderOptions::expression),
          "Reads only the files whose whole name matches.");
  static final Option<List<Options>> COLUMN =
      Option.of(
              "column",
              OptionType.listOf(
                  OptionType.objectOr(
                      NAME,
                      OptionSet.of(NAME, INDEX, TYPE, VALUE, PATTERN, IN_PATH)
                          .with(
                              new Rule.AnyOf(List.of(NAME, INDEX, VALUE)),
                              new Rule.Needs(IN_PATH, NAME)))),
              "What to read, in the order of the writer's columns. By default all.")
          .withExample(List.of("*"));
  static final Option<Boolean> ALLOWS_NONE =
      Option.of("allowEmpty", OptionType.BOOLEAN, "Lets a path match no file, or only empty ones.")
          .withDefault(false);
  static final Option<Long> SPLIT_BYTES =
      Option.of(
          "splitSize",
          OptionType.wholeNumber(1, Long.MAX_VALUE),
          "The bytes that one reader takes at a time. By default they follow from the"
              + " parallelism.");
  static final Option<String> NULL_REPLACEMENT =
      Option.of(
              "nullIsReplacedWithValue", OptionType.TEXT, "What ChunJun gives for an empty field.")
          .unsupported("Use COALESCE in a transformSql.");

  /** Those that a sync can set too. */
  public static final OptionSet SHARED = OptionSet.of(FILTER, SPLIT_BYTES, ALLOWS_NONE);

  public static final OptionSet OF_JOBS = OptionSet.of(COLUMN, NULL_REPLACEMENT).and(SHARED);

  private ReaderOptions() {}

  /** The columns that the job lists; none for all. */
  static List<Options> listed(Options options) {
    List<Options> listed = options.list(COLUMN);
    return listed.size() == 1 && isAll(listed.get(0)) ? List.of() : listed;
  }

  public static boolean listsColumns(Options options) {
    return !listed(options).isEmpty();
  }

  public static void check(Options options, Findings findings) {
    for (Options entry : listed(options)) {
      if (isAll(entry)) {
        findings.problem(entry.path(), "is *, which must stand alone. List each column.");
      } else if (entry
          .find(INDEX)
          .filter(index -> !index.strip().matches("(?s)-1|\\d{1,9}|\\$[.\\[].*"))
          .isPresent()) {
        findings.problem(entry.path(INDEX), "must be a position from 0, or a path such as $.a.b.");
      }
    }
  }

  private static boolean isAll(Options entry) {
    return entry.find(NAME).filter(name -> name.strip().equals("*")).isPresent();
  }

  private static String type(String text) {
    String plain =
        text.strip()
            .replaceFirst("(?i)^logical$", "boolean")
            .replaceFirst("(?is)^(array|map)<.*", "$1")
            .replaceFirst("(?is)^(struct|row)<.*", "object");
    if (!MessageTypes.knows(plain)) {
      throw new IllegalArgumentException(
          "is not a type. " + Suggestions.offer(text, MessageTypes.names()));
    }
    return plain;
  }

  private static String expression(String text) {
    try {
      return Pattern.compile(text).pattern();
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "is no regular expression: " + e.getDescription() + ".", e);
    }
  }
}
