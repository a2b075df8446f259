package io.chunjun.connector.redis;

import io.chunjun.connector.documents.write.WrittenColumns;
import io.chunjun.core.fit.TimePattern;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import io.chunjun.core.option.Rule;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The options that say which keys a job has, and what they hold. */
final class KeyOptions {
  /** ChunJun takes a larger expireTime for a point in time. */
  static final long LONGEST_RELATIVE_SECONDS = Duration.ofDays(30).toSeconds();

  private static final Option<Type> TYPE =
      Option.of("type", OptionType.choice(Type.class), "What each key holds.")
          .withDefault(Type.HASH);

  static final Option<Mode> MODE =
      Option.of(
          "mode",
          OptionType.choice(Mode.class),
          "The command, which follows from the type. Only a list has a choice, and takes rpush by"
              + " default.");

  static final Option<String> PREFIX =
      Option.of(
              "keyPrefix",
              OptionType.TEXT,
              "What the keys start with. For a reader, one with a * is a pattern of SCAN. For a"
                  + " log's writer, {table} and {schema} stand for each table's.")
          .inSql("table-name")
          .withExample("orders");

  static final Option<String> DELIMITER =
      Option.of(
          "keyFieldDelimiter",
          OptionType.TEXT,
          "What stands between a key's parts. By default _ in SQL, the six characters \\u0001 with"
              + " keyIndexes, and otherwise a colon. A JSON job's reader has none by default.");

  static final Option<List<String>> KEY_COLUMNS =
      Option.of(
              "keyColumns",
              OptionType.listOf(OptionType.TEXT),
              "The columns that make the key. In SQL by default the primary key.")
          .withExample(List.of("id"));

  static final Option<List<Long>> KEY_INDEXES =
      Option.of(
          "keyIndexes",
          OptionType.listOf(OptionType.wholeNumber(0, Short.MAX_VALUE)),
          "The same by their positions, from 0. Keys and times are then as ChunJun writes them.");

  static final Option<Boolean> KEEPS_KEY =
      Option.of(
              "indexFillHash",
              OptionType.BOOLEAN,
              "Whether a hash has the key's columns as fields too.")
          .withDefault(true);

  static final Option<String> DATE_FORMAT =
      Option.of(
          "dateFormat",
          TimePattern.OPTION_TYPE,
          "A SimpleDateFormat pattern for dates and timestamps. By default they are as in SQL, but"
              + " with keyIndexes milliseconds since 1970.");

  static final Option<Long> EXPIRE_TIME =
      Option.of(
              "expireTime",
              OptionType.wholeNumber(0, Long.MAX_VALUE / 1_000_000),
              "Seconds until a written key expires; above 30 days, the second since 1970 at which"
                  + " it does. 0 is never.")
          .withDefault(0L);

  static final Option<Long> EXPIRE_AFTER =
      Option.of(
              "expireAfter",
              OptionType.wholeNumber(0, Integer.MAX_VALUE),
              "Seconds until it expires, however many.")
          .inSql("key.expired-time");

  static final OptionSet READER = OptionSet.of(TYPE, MODE, PREFIX, DELIMITER);

  static final OptionSet WRITER =
      READER
          .and(KEY_COLUMNS, KEY_INDEXES, KEEPS_KEY, DATE_FORMAT, EXPIRE_TIME, EXPIRE_AFTER)
          .with(new Rule.Exclusive(List.of(EXPIRE_TIME, EXPIRE_AFTER)));

  private KeyOptions() {}

  /** Redis's types of value. */
  enum Type {
    STRING,
    HASH,
    LIST,
    SET,
    ZSET;

    boolean isCollection() {
      return this != STRING && this != HASH;
    }
  }

  /** ChunJun's names of commands. */
  enum Mode {
    SET(Type.STRING),
    GET(Type.STRING),
    HSET(Type.HASH),
    HGET(Type.HASH),
    LPUSH(Type.LIST),
    RPUSH(Type.LIST),
    SADD(Type.SET),
    ZADD(Type.ZSET);

    private final Type type;

    Mode(Type type) {
      this.type = type;
    }
  }

  static Type type(Options options) {
    return options.isSet(TYPE)
        ? options.get(TYPE)
        : options.find(MODE).map(mode -> mode.type).orElse(Type.HASH);
  }

  /** ChunJun's hash writer without columns takes a field's name and its value from each row. */
  static boolean writesPairs(Options options) {
    return type(options) == Type.HASH
        && options.isSet(KEY_INDEXES)
        && options.list(WrittenColumns.COLUMN).isEmpty();
  }

  static boolean hasRowAtKey(Options options) {
    return !type(options).isCollection() && !writesPairs(options);
  }

  /** ChunJun puts it only before a hash of columns. */
  static boolean usesPrefix(Options options) {
    return !options.isSet(KEY_INDEXES) || (type(options) == Type.HASH && !writesPairs(options));
  }

  static void checkMode(Options options, Findings findings) {
    options
        .find(MODE)
        .filter(mode -> mode.type != type(options))
        .ifPresent(
            mode ->
                findings.problem(options.path(MODE), "is a command for another type. Remove it."));
  }

  static void checkWriter(Options options, Findings findings) {
    checkMode(options, findings);
    long keys =
        Stream.of(options.list(KEY_COLUMNS), options.list(KEY_INDEXES))
            .filter(key -> !key.isEmpty())
            .count();
    if (options.find(PREFIX).orElse("").contains(Keys.TABLE)) {
      checkWriterOfTables(options, findings);
    } else if (keys != 1) {
      findings.problem(
          options.path(),
          "needs the columns of its keys, by one of keyColumns and keyIndexes, or in SQL by a"
              + " PRIMARY KEY.");
    }
    if (options.isSet(PREFIX) && !usesPrefix(options)) {
      findings.note(
          options.path(PREFIX),
          "has no effect. With keyIndexes it is only for a hash of columns; use keyColumns.");
    }
    if (options.isSet(KEEPS_KEY) && (type(options) != Type.HASH || writesPairs(options))) {
      findings.note(options.path(KEEPS_KEY), "has no effect. It is only for a hash of columns.");
    }
  }

  private static void checkWriterOfTables(Options options, Findings findings) {
    Stream.of(KEY_COLUMNS, KEY_INDEXES, DELIMITER, DATE_FORMAT, WrittenColumns.COLUMN)
        .filter(options::isSet)
        .forEach(
            option ->
                findings.problem(
                    options.path(option),
                    "cannot apply, as each {table} has its own columns and key."));
    if (type(options) != Type.HASH) {
      findings.problem(options.path(TYPE), "must be hash for the rows of a {table}.");
    } else if (options.get(PREFIX).startsWith(Keys.TABLE)
        || options.get(PREFIX).startsWith(Keys.SCHEMA)) {
      findings.problem(
          options.path(PREFIX), "must start with text that sets these keys apart from all others.");
    }
  }
}
