package io.chunjun.clients.job;

import io.chunjun.clients.cluster.LocalCluster;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** The options of a job file outside its reader and writer. */
public final class Settings {
  /** The most reader and writer pairs in one job. */
  public static final int MOST_PARALLELISM = LocalCluster.SLOTS;

  private static final OptionType<Long> CHANNELS = OptionType.wholeNumber(-1, MOST_PARALLELISM);
  private static final OptionType<Long> ANY_NUMBER =
      OptionType.wholeNumber(Long.MIN_VALUE, Long.MAX_VALUE);
  private static final String NO_DIRTY_ROWS =
      "This version stops at the first bad row; set it to 0.";
  private static final String NO_RESUME = "This version does not resume; remove it.";
  private static final String NO_LIMITS =
      "This version has no rate limits; remove it, or lower the channels.";
  private static final String OWN_LOG = "Each run writes its own log file.";

  static final Option<Long> CHANNEL =
      Option.of(
              "channel",
              OptionType.wholeNumber(1, MOST_PARALLELISM),
              "How many splits are copied at a time.")
          .alsoNamed("concurrent")
          .withDefault(1L);
  static final Option<Long> READER_CHANNEL =
      Option.of("readerChannel", CHANNELS, "Overrides channel for the reader, if above 0.");
  static final Option<Long> WRITER_CHANNEL =
      Option.of(
          "writerChannel",
          CHANNELS,
          "Overrides channel for the writer. The lower of the two counts.");
  static final Option<Options> SPEED =
      section(
          "speed",
          "Parallelism.",
          CHANNEL,
          READER_CHANNEL,
          WRITER_CHANNEL,
          rateLimit("bytes", "Bytes for each second.").alsoNamed("byte"),
          rateLimit("record", "Rows for each second."),
          off("throttle", "Turns mbps on.", NO_LIMITS),
          Option.of("mbps", OptionType.TEXT, "Megabytes for each second.")
              .withoutEffect("throttle is off."),
          Option.of("batchSize", ANY_NUMBER, "Rows in a batch.")
              .withoutEffect("Batches are sized by bytes."),
          Option.of("rebalance", OptionType.BOOLEAN, "Deals rows out to the writers.")
              .withoutEffect("Readers take splits as they become free."));

  static final Option<Long> ERROR_RECORDS =
      Option.of("record", OptionType.wholeNumber(0, Long.MAX_VALUE), "Bad rows allowed.")
          .withDefault(0L)
          .unsupported(NO_DIRTY_ROWS);
  static final Option<BigDecimal> ERROR_PERCENTAGE =
      Option.of(
          "percentage",
          OptionType.scalar("number", Settings::number),
          "The share of bad rows allowed. record overrides it.");
  static final Option<Options> ERROR_LIMIT =
      section(
          "errorLimit", "How many bad rows a job may leave out.", ERROR_RECORDS, ERROR_PERCENTAGE);
  static final Option<Boolean> DRY_RUN =
      Option.of(
              "dryRun",
              OptionType.BOOLEAN,
              "Checks the job against its databases and moves no rows.")
          .withDefault(false);
  static final Option<Options> SETTING =
      section(
              "setting",
              "How the job runs.",
              SPEED,
              ERROR_LIMIT,
              DRY_RUN,
              section(
                  "restore",
                  "ChunJun's resume settings.",
                  off("isRestore", "Resumes from a checkpoint.", NO_RESUME),
                  off("isStream", "Marks an endless job that resumes.", NO_RESUME),
                  idle("restoreColumnName", "The column to resume by.", "isRestore is off."),
                  idle("restoreColumnIndex", "Its position.", "isRestore is off."),
                  idle("maxRowNumForCheckpoint", "Rows between checkpoints.", "isRestore is off.")),
              section(
                  "log",
                  "ChunJun's log settings.",
                  off("isLogger", "Writes a log of the job.", OWN_LOG + " Remove it."),
                  idle("level", "The log's level.", OWN_LOG),
                  idle("path", "The log's folder.", OWN_LOG),
                  idle("pattern", "The log's layout.", OWN_LOG)),
              absent(
                  "dirty",
                  "Where bad rows go.",
                  "This version stops at the first bad row; remove it."),
              absent(
                      "metricPluginConf",
                      "Publishes positions.",
                      "Use --report for a run's figures.")
                  .alsoNamed("metricPluginConfig"),
              absent(
                  "keyVersion",
                  "Marks encrypted passwords.",
                  "Write ${password} and pass it with -p."))
          .alsoNamed("settings");

  static final Option<String> PLUGIN =
      Option.of("name", OptionType.TEXT, "The connector, such as streamreader.").required();
  static final Option<Object> PARAMETER =
      Option.of("parameter", OptionType.ANY, "The connector's options.").withDefault(Map.of());
  static final Option<String> SEMANTIC =
      Option.of("semantic", OptionType.TEXT, "The same as in the parameter.");
  private static final Option<Object> VIEW =
      idle("table", "The side's name in transformSql.", "There is no transformSql.");
  static final Option<Options> READER =
      section("reader", "Where the rows come from.", PLUGIN, PARAMETER, VIEW).required();
  static final Option<Options> WRITER =
      section("writer", "Where the rows go.", PLUGIN, PARAMETER, VIEW, SEMANTIC).required();
  static final Option<List<Options>> CONTENT =
      Option.of(
              "content",
              OptionType.listOf(
                  OptionType.object(
                      OptionSet.of(
                          READER,
                          WRITER,
                          absent(
                              "transformer",
                              "Changes rows on their way.",
                              "Use SQL expressions in the reader's column and where."),
                          absent(
                              "nameMapping",
                              "Renames a log's tables.",
                              "This version reads no logs."),
                          absent(
                              "restoration",
                              "Orders a log's DDL.",
                              "This version reads no logs.")))),
              "One reader and writer.")
          .required();
  static final Option<Options> JOB = section("job", "The job.", CONTENT, SETTING, SPEED).required();

  static final Option<ZoneId> TIME_ZONE =
      Option.of("timeZone", OptionType.ZONE, "The writer's timeZone, unless it has its own.");
  static final Option<Options> COLUMN =
      section(
          "column",
          "DataX's conversions.",
          TIME_ZONE,
          builtIn("datetimeFormat", "yyyy-MM-dd HH:mm:ss"),
          builtIn("dateFormat", "yyyy-MM-dd"),
          builtIn("timeFormat", "HH:mm:ss"),
          builtIn("extraFormats", "yyyyMMdd"),
          builtIn("encoding", "utf-8"));
  static final Option<Options> COMMON = section("common", "DataX's shared settings.", COLUMN);

  /** The top level of a job file. */
  public static final OptionSet FILE = OptionSet.of(JOB, COMMON, engine());

  private Settings() {}

  private static Option<Options> engine() {
    String own = "It tunes DataX's own engine.";
    return section(
        "core",
        "DataX's engine settings.",
        idle("container", "Task groups.", own),
        section(
            "transport",
            "Channels.",
            idle("exchanger", "Buffers.", own),
            section(
                "channel",
                "One channel.",
                idle("capacity", "Rows in its queue.", own),
                idle("byteCapacity", "Bytes in its queue.", own),
                idle("flowControlInterval", "How often its limits are checked.", own),
                section(
                    "speed",
                    "Its limits.",
                    rateLimit("byte", "Bytes for each second."),
                    rateLimit("record", "Rows for each second.")))));
  }

  private static Option<Options> section(String key, String help, Option<?>... members) {
    return Option.of(key, OptionType.object(OptionSet.of(members)), help);
  }

  private static Option<Boolean> off(String key, String help, String remedy) {
    return Option.of(key, OptionType.BOOLEAN, help).withDefault(false).unsupported(remedy);
  }

  private static Option<Object> idle(String key, String help, String reason) {
    return Option.of(key, OptionType.ANY, help).withoutEffect(reason);
  }

  private static Option<Object> absent(String key, String help, String remedy) {
    return Option.of(key, OptionType.ANY, help).unsupported(remedy);
  }

  private static Option<Long> rateLimit(String key, String help) {
    OptionType<Long> offBelowOne =
        new OptionType<>(
            "whole number",
            (json, path, findings) ->
                ANY_NUMBER.parse(json, path, findings).map(rate -> Math.max(0, rate)),
            null,
            false);
    return Option.of(key, offBelowOne, help).withDefault(0L).unsupported(NO_LIMITS);
  }

  private static Option<List<String>> builtIn(String key, String value) {
    OptionType<String> type =
        OptionType.scalar("text", text -> text.equalsIgnoreCase("utf-8") ? "utf-8" : text);
    return Option.of(key, OptionType.listOf(type), "A conversion to and from text.")
        .withDefault(List.of(value))
        .unsupported("Give the column a format, or convert it in SQL.");
  }

  private static BigDecimal number(String text) {
    try {
      return new BigDecimal(text.strip());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("must be a number.", e);
    }
  }
}
