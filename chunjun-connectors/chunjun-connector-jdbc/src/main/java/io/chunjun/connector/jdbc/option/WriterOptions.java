package io.chunjun.connector.jdbc.option;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.jdbc.dialect.Dialect;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options of every JDBC writer. */
public final class WriterOptions {
  private static final OptionType<List<String>> TEXTS = OptionType.listOf(OptionType.TEXT);
  private static final OptionType<Long> COUNT = OptionType.wholeNumber(0, Long.MAX_VALUE);
  private static final String BY_BYTES =
      "Batches are sized by bytes, and a split commits as a whole.";
  private static final String ESCAPED = "The bulk path escapes every value.";
  private static final Pattern MODE_WITH_KEY = Pattern.compile("([^(]*)\\((.*)\\)");
  private static final Map<String, WriteMode> SPELLINGS = spellings();

  /** A write mode, with the key of Addax's {@code update (k1,k2)}. */
  public record Mode(WriteMode mode, List<String> key) {
    @Override
    public String toString() {
      return OptionType.spelling(mode.name());
    }
  }

  /** The way by which new rows go in. */
  public enum InsertPath {
    COPY,
    INSERT
  }

  /** DataWorks' refinement of upsert. */
  public enum ConflictMode {
    REPLACE,
    IGNORE
  }

  /** The guarantee that a ChunJun job asks for. */
  public enum Semantic {
    AT_LEAST_ONCE,
    EXACTLY_ONCE
  }

  public static final Option<Mode> WRITE_MODE =
      Option.of(
              "writeMode",
              OptionType.scalar(
                  "insert, upsert, replace, ignore, update-only", WriterOptions::parseMode),
              "What happens to a row whose key exists. Also spelt update, update (k1,k2), insert"
                  + " ignore and copy.")
          .alsoNamed("mode")
          .withDefault(new Mode(WriteMode.INSERT, List.of()))
          .withExample("insert");
  public static final Option<ConflictMode> CONFLICT_MODE =
      Option.of(
          "conflictMode", OptionType.choice(ConflictMode.class), "With upsert: overwrite or skip.");
  public static final Option<List<String>> UNIQUE_KEY =
      Option.of(
              "uniqueKey",
              new OptionType<>(TEXTS.description(), WriterOptions::parseKey, null, false),
              "The columns that identify a row. By default the first unique key that is written"
                  + " whole.")
          .alsoNamed("updateKey");
  public static final Option<Boolean> ALL_REPLACE =
      Option.of(
              "allReplace",
              OptionType.BOOLEAN,
              "If false, an upsert keeps the old value where the new one is NULL.")
          .inSql("sink.all-replace")
          .withDefault(true);
  public static final Option<List<String>> PRE_SQL =
      Option.of(
              "preSql",
              TEXTS,
              "Statements to run once before writing; one with @table runs for each table.")
          .inSql("sink.pre-sql");
  public static final Option<List<String>> POST_SQL =
      Option.of("postSql", TEXTS, "As preSql, after the last row is committed.")
          .inSql("sink.post-sql");
  public static final Option<InsertPath> INSERT_PATH =
      Option.of(
              "insertSqlMode",
              OptionType.choice(InsertPath.class),
              "The database's bulk path, or INSERT statements.")
          .withDefault(InsertPath.COPY);

  public static final Option<Semantic> SEMANTIC =
      Option.of(
              "semantic",
              OptionType.choice(Semantic.class),
              "With exactly-once, a target that cannot keep the ledger is refused.")
          .inSql("sink.semantic")
          .withDefault(Semantic.AT_LEAST_ONCE);

  public static final Option<Boolean> APPLY_DDL =
      Option.of(
              "executeDdlAble",
              OptionType.BOOLEAN,
              "With the table *, apply the schema changes of the reader's log.")
          .withDefault(false);

  /** The same key as the declaration in {@link #of}, for reading values. */
  public static final Option<List<Options>> CONNECTION = connection("");

  /** What a sync can set on its target. */
  public static final OptionSet FOR_SYNC =
      ConnectionOptions.COMMON.and(INSERT_PATH).and(FitPolicy.OPTIONS);

  private static final OptionSet OF_OTHER_TOOLS =
      OptionSet.of(
          Option.of("batchSize", COUNT, "Rows in a batch.").withoutEffect(BY_BYTES),
          Option.of("batchByteSize", COUNT, "Bytes in a batch.").withoutEffect(BY_BYTES),
          Option.of("flushIntervalMills", COUNT, "Milliseconds between flushes.")
              .withoutEffect(BY_BYTES),
          Option.of("isAutoCommit", OptionType.BOOLEAN, "Commits each batch.")
              .withoutEffect(BY_BYTES),
          Option.of("fieldDelim", OptionType.TEXT, "COPY's delimiter.").withoutEffect(ESCAPED),
          Option.of("nullDelim", OptionType.TEXT, "COPY's NULL marker.").withoutEffect(ESCAPED),
          SEMANTIC,
          APPLY_DDL);

  private WriterOptions() {}

  public static OptionSet of(String exampleUrl, OptionSet inPlaceOfConnection) {
    Option<List<Options>> connection = connection(exampleUrl);
    return OptionSet.of(
            ConnectionOptions.USERNAME,
            ConnectionOptions.PASSWORD,
            inPlaceOfConnection.options().isEmpty() ? connection : connection.optional(),
            ColumnOptions.WRITE,
            WRITE_MODE,
            CONFLICT_MODE,
            UNIQUE_KEY,
            ALL_REPLACE,
            PRE_SQL,
            POST_SQL)
        .and(inPlaceOfConnection)
        .and(FOR_SYNC)
        .and(OF_OTHER_TOOLS);
  }

  public static WriteMode mode(Options job) {
    return job.find(CONFLICT_MODE).equals(Optional.of(ConflictMode.IGNORE))
        ? WriteMode.IGNORE
        : job.get(WRITE_MODE).mode();
  }

  /** The key that the job names; empty if it leaves the choice to the table. */
  public static List<String> key(Options job) {
    return job.isSet(UNIQUE_KEY) ? job.list(UNIQUE_KEY) : job.get(WRITE_MODE).key();
  }

  /** The table * stands for all that the reader's log has. */
  public static boolean takesAllTables(Options job) {
    return job.list(CONNECTION).stream()
        .anyMatch(connection -> connection.list(ConnectionOptions.TABLE).contains("*"));
  }

  public static void check(Dialect dialect, Options job, Findings findings) {
    if (takesAllTables(job)) {
      checkForAllTables(job, findings);
    } else if (job.get(APPLY_DDL)) {
      findings.problem(
          job.path(APPLY_DDL),
          "needs the table [\"*\"]. A nameMapping can then choose each target.");
    } else if (!job.isSet(ColumnOptions.WRITE)) {
      findings.problem(job.path(ColumnOptions.WRITE), "is missing. " + ColumnOptions.WRITE.help());
    }
    ConnectionOptions.check(dialect, job, job.list(CONNECTION), findings);
    ColumnOptions.check(job.list(ColumnOptions.WRITE), findings);
    Mode mode = job.get(WRITE_MODE);
    if (job.list(CONNECTION).isEmpty()) {
      findings.problem(job.path(CONNECTION), "is empty. Give a jdbcUrl and a table.");
    }
    if (job.isSet(CONFLICT_MODE) && mode.mode() != WriteMode.UPSERT) {
      findings.problem(job.path(CONFLICT_MODE), "applies only to the writeMode upsert.");
    }
    if (!mode.key().isEmpty() && !mode.key().equals(key(job))) {
      findings.problem(job.path(UNIQUE_KEY), "contradicts the key in writeMode. Keep one.");
    }
    if (mode.mode() == WriteMode.INSERT && !key(job).isEmpty()) {
      findings.note(job.path(UNIQUE_KEY), "has no effect. The writeMode is insert.");
    }
  }

  private static void checkForAllTables(Options job, Findings findings) {
    List<Options> connections = job.list(CONNECTION);
    if (connections.size() > 1
        || connections.get(0).list(ConnectionOptions.TABLE).size() > 1
        || connections.get(0).list(ConnectionOptions.JDBC_URL).size() > 1) {
      findings.problem(
          job.path(CONNECTION),
          "can have only one database, and no other table, beside the table *.");
    }
    Stream.of(PRE_SQL, POST_SQL, UNIQUE_KEY)
        .filter(job::isSet)
        .forEach(
            option ->
                findings.problem(job.path(option), "cannot apply to the table *. Remove it."));
    if (mode(job) == WriteMode.UPDATE_ONLY) {
      findings.problem(job.path(WRITE_MODE), "would skip the new rows of the table *. Use upsert.");
    }
    if (!job.get(ALL_REPLACE)) {
      findings.problem(
          job.path(ALL_REPLACE), "must be true for the table *, whose rows follow the log's.");
    }
    if (!job.list(ColumnOptions.WRITE).stream().allMatch(ColumnOptions::isAll)) {
      findings.problem(
          job.path(ColumnOptions.WRITE),
          "cannot apply to the table *, which gets all columns. Remove it.");
    }
  }

  private static Option<List<Options>> connection(String exampleUrl) {
    return ConnectionOptions.connections(
        exampleUrl, OptionSet.of(ConnectionOptions.TABLE.required()));
  }

  private static Mode parseMode(String text) {
    Matcher withKey = MODE_WITH_KEY.matcher(text.strip());
    boolean hasKey = withKey.matches();
    String word = (hasKey ? withKey.group(1) : text).strip().replaceAll("\\s+", " ");
    WriteMode mode = SPELLINGS.get(word.toLowerCase(Locale.ROOT));
    if (mode == null) {
      throw new IllegalArgumentException(
          "is not a write mode. " + Suggestions.offer(word, SPELLINGS.keySet()));
    }
    return new Mode(
        mode,
        hasKey ? Stream.of(withKey.group(2).split(",")).map(String::strip).toList() : List.of());
  }

  /** ChunJun's examples wrap the list in an object with one member, named after the index. */
  private static Optional<List<String>> parseKey(Object json, String path, Findings findings) {
    Object list =
        json instanceof Map<?, ?> named && named.size() == 1
            ? named.values().iterator().next()
            : json;
    return TEXTS.parse(requireNonNullElse(list, List.of()), path, findings);
  }

  private static Map<String, WriteMode> spellings() {
    Map<String, WriteMode> spellings = new LinkedHashMap<>();
    for (WriteMode mode : WriteMode.values()) {
      spellings.put(OptionType.spelling(mode.name()), mode);
    }
    spellings.put("update", WriteMode.UPSERT);
    spellings.put("insert ignore", WriteMode.IGNORE);
    spellings.put("copy", WriteMode.INSERT);
    return spellings;
  }
}
