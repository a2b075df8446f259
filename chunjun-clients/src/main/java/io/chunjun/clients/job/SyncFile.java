package io.chunjun.clients.job;

import io.chunjun.clients.sync.IfExists;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The arguments of a sync as a job file: {@code {"sync": {"source": ..., "target": ...}}}. */
public final class SyncFile {
  public static final Option<String> SOURCE =
      Option.of("source", OptionType.URL_TEXT, "A database's URL, or a data source's name.")
          .required();
  public static final Option<String> TARGET =
      Option.of("target", OptionType.URL_TEXT, "The same for the copy.").required();
  public static final Option<List<String>> TABLES =
      Option.of(
          "tables",
          OptionType.listOf(OptionType.TEXT),
          "Only these tables; * stands for any text.");
  public static final Option<IfExists> IF_EXISTS =
      Option.of("ifExists", OptionType.choice(IfExists.class), "For a table that has rows.")
          .withDefault(IfExists.FAIL);
  public static final Option<Map<String, String>> COLUMN_TYPES =
      Option.of(
          "columnTypes", OptionType.textMap(), "The types of created columns, by TABLE.COLUMN.");
  public static final Option<Map<String, String>> MAPPED_TYPES =
      Option.of("mapTypes", OptionType.textMap(), "The same, by the source's type.");
  public static final Option<Map<String, String>> SOURCE_OPTIONS =
      Option.of("sourceOptions", OptionType.textMap(), "Reader options, such as splitSize.");
  public static final Option<Map<String, String>> TARGET_OPTIONS =
      Option.of("targetOptions", OptionType.textMap(), "Writer options, such as zeroDateAsNull.");
  public static final Option<Boolean> FOLLOW =
      Option.of(
              "follow",
              OptionType.BOOLEAN,
              "After the copy, applies the source's changes until stopped.")
          .withDefault(false);
  public static final Option<String> NAME =
      Option.of(
          "name",
          OptionType.TEXT,
          "Tells it from other jobs that follow the same source into the same target.");
  public static final Option<Long> PARALLELISM =
      Option.of(
          "parallelism",
          OptionType.wholeNumber(1, Settings.MOST_PARALLELISM),
          "How many splits to copy at a time.");

  static final String KEY = "sync";

  private static final Option<Options> SYNC =
      Option.of(
              KEY,
              OptionType.object(
                  OptionSet.of(
                      SOURCE,
                      TARGET,
                      TABLES,
                      IF_EXISTS,
                      COLUMN_TYPES,
                      MAPPED_TYPES,
                      SOURCE_OPTIONS,
                      TARGET_OPTIONS,
                      FOLLOW,
                      NAME,
                      PARALLELISM)),
              "A copy of a database's tables, as by the command sync.")
          .required();

  /** The top level of such a file. */
  public static final OptionSet FILE = OptionSet.of(SYNC);

  private SyncFile() {}

  /** Its options; nothing for another kind of job. */
  public static Optional<Options> parse(JobText text, List<String> parameters) {
    if (text.isSql() || !text.text().contains(KEY)) {
      return Optional.empty();
    }
    Variables.Filled filled = JobFile.fill(text, parameters);
    JsonTree tree = JsonTree.parse(filled.text(), text.file());
    if (!((Map<?, ?>) tree.root()).containsKey(KEY)) {
      return Optional.empty();
    }
    Findings findings = new Findings();
    Options top = FILE.parse(tree.root(), "", findings);
    JobFile.refuseIfAny(text.file(), filled, tree, findings);
    return Optional.of(top.get(SYNC));
  }
}
