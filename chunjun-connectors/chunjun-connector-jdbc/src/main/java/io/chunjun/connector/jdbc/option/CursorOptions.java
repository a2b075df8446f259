package io.chunjun.connector.jdbc.option;

import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.stream.Stream;

/** The options of incremental and polling reads. */
public final class CursorOptions {
  private static final long SECONDS_PER_YEAR = 366 * 86_400;

  public static final Option<String> COLUMN =
      Option.of(
              "increColumn",
              OptionType.TEXT,
              "Reads only new rows, by this number, date or timestamp: a name, or a position in"
                  + " column.")
          .inSql("scan.increment.column");
  public static final Option<String> START =
      Option.of(
              "startLocation",
              OptionType.TEXT,
              "The first run reads after this value. Later runs go on by themselves.")
          .inSql("scan.start-location");
  public static final Option<Boolean> USE_MAX =
      Option.of(
              "useMaxFunc",
              OptionType.BOOLEAN,
              "Reads from startLocation itself, and leaves the rows at the maximum for the next"
                  + " run.")
          .withDefault(false);
  public static final Option<Boolean> POLLING =
      Option.of("polling", OptionType.BOOLEAN, "Keeps reading new rows until it is stopped.")
          .withDefault(false);
  public static final Option<Boolean> FROM_MAX =
      Option.of(
              "pollingFromMax", OptionType.BOOLEAN, "The first run skips the rows that are there.")
          .withDefault(false);
  public static final Option<Long> INTERVAL =
      Option.of(
              "pollingInterval",
              OptionType.wholeNumber(0, SECONDS_PER_YEAR * 1000),
              "Milliseconds between polls.")
          .inSql("scan.polling-interval")
          .withDefault(5_000L);
  public static final Option<Long> LOOK_BACK =
      Option.of(
              "lookBack",
              OptionType.wholeNumber(0, SECONDS_PER_YEAR),
              "Seconds by which a row's commit may come after its cursor value was drawn.")
          .withDefault(60L);

  static final OptionSet ALL =
      OptionSet.of(COLUMN, START, USE_MAX, POLLING, FROM_MAX, INTERVAL, LOOK_BACK);

  private CursorOptions() {}

  static void check(Options job, Findings findings) {
    if (!job.isSet(COLUMN)) {
      Stream.concat(
              Stream.of(USE_MAX, POLLING, FROM_MAX).filter(job::get),
              Stream.of(START, LOOK_BACK).filter(job::isSet))
          .forEach(option -> findings.problem(job.path(option), "needs increColumn."));
    } else if (job.list(ReaderOptions.CONNECTION).stream()
        .anyMatch(each -> !ReaderOptions.queries(job, each).isEmpty())) {
      findings.problem(job.path(COLUMN), "cannot apply to querySql. Use customSql.");
    } else {
      Stream.of(ReaderOptions.SPLIT_PK, ReaderOptions.ORDER_BY)
          .filter(job::isSet)
          .forEach(
              option ->
                  findings.note(
                      job.path(option),
                      "has no effect. Each table is read by one reader, in the order of"
                          + " increColumn."));
    }
    if (job.get(USE_MAX) && job.get(POLLING)) {
      findings.problem(job.path(USE_MAX), "cannot be combined with polling. Remove one.");
    }
    if (job.get(FROM_MAX) && job.isSet(START)) {
      findings.problem(job.path(FROM_MAX), "contradicts startLocation. Remove one.");
    }
    if (job.find(START)
        .filter(text -> Stream.of(text.split(",")).map(String::strip).distinct().count() > 1)
        .isPresent()) {
      findings.problem(job.path(START), "has a different value for each channel. Give one.");
    }
  }
}
