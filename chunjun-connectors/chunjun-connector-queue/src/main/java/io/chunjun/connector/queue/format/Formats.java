package io.chunjun.connector.queue.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import io.chunjun.core.option.Rule;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The options that choose and tune a format. A message's key and its value share the tuning. */
public final class Formats {
  /** The formats, as jobs spell them. */
  public enum Name {
    TEXT,
    /** Flink's name for text. */
    RAW,
    /** That of ChunJun's MQTT reader. */
    PLAIN,
    JSON,
    CSV,
    AVRO,
    PROTOBUF,
    /** ChunJun's name for it. */
    PROTOBUF_X,
    DEBEZIUM_JSON,
    CANAL_JSON,
    MAXWELL_JSON,
    CHANGE_JSON
  }

  /** What Debezium's times count. */
  enum TimeUnit {
    MILLIS,
    MICROS,
    NANOS
  }

  /** Flink's two ways to write a timestamp. */
  enum TimeStyle {
    SQL,
    ISO_8601
  }

  private static final OptionType<Character> CHARACTER =
      OptionType.scalar("one character", Formats::character);
  private static final OptionType<Pattern> EXPRESSION =
      OptionType.scalar("regular expression", Formats::expression);
  private static final Pattern ANY_NAME = Pattern.compile("(?s).*");

  /** Flink's names of a format's options start with the format's, and perhaps with key or value. */
  private static final Pattern SQL_NAME =
      Pattern.compile("(?:(?:key|value)\\.)?(?:\\w+-)?(json|csv|avro|protobuf)(?:-x)?\\.(.+)");

  public static final Option<Name> FORMAT =
      Option.of(
              "format",
              OptionType.choice(Name.class),
              "How rows stand in a message. The default is json, but text for a reader without"
                  + " columns.")
          .alsoNamed("codec", "parse")
          .withExample("json");
  static final Option<Name> VALUE_FORMAT =
      Option.of("valueFormat", OptionType.choice(Name.class), "The same as format.")
          .inSql("value.format");
  static final Option<String> ENCODING =
      Option.of(
              "encoding",
              OptionType.scalar("character set", Formats::charset),
              "That of text and CSV.")
          .withDefault("UTF-8");
  static final Option<TimeStyle> TIME_STYLE =
      Option.of(
              "timestampFormat",
              OptionType.choice(TimeStyle.class),
              "Whether JSON is written with a space or a T before the time of day. Both are read.")
          .inSql("json.timestamp-format.standard")
          .withDefault(TimeStyle.SQL);
  public static final Option<Boolean> FAIL_ON_MISSING =
      Option.of(
              "failOnMissingField",
              OptionType.BOOLEAN,
              "Whether a JSON object that lacks a column is a bad row. Otherwise the column is"
                  + " NULL. By default only Canal's and Maxwell's updates are.")
          .inSql("json.fail-on-missing-field");
  static final Option<String> MISSING_VALUE =
      Option.of(
          "missingKeyValue", OptionType.EXACT_TEXT, "What a column gets that a JSON object lacks.");
  public static final Option<Boolean> ADD_MESSAGE =
      Option.of(
              "addMessage",
              OptionType.BOOLEAN,
              "Whether a column named message, listed with its type, gets the whole text of a JSON"
                  + " object that lacks it.")
          .withDefault(true);

  static final Option<Character> DELIMITER =
      Option.of("fieldDelimiter", CHARACTER, "That of CSV.")
          .inSql("csv.field-delimiter")
          .withDefault(',');
  static final Option<Character> QUOTE =
      Option.of("quoteCharacter", CHARACTER, "That of CSV.")
          .inSql("csv.quote-character")
          .withDefault('"');
  static final Option<String> NULL_TEXT =
      Option.of(
              "nullFormat",
              OptionType.EXACT_TEXT,
              "What stands for NULL in CSV, unless it is quoted.")
          .inSql("csv.null-literal")
          .withDefault("");
  static final Option<String> AVRO_SCHEMA =
      Option.of(
              "avroSchema",
              OptionType.TEXT,
              "The record's schema, as JSON text. By default it is derived from the columns.")
          .inSql("avro.schema");
  static final Option<String> MESSAGE_CLASS =
      Option.of(
              "messageClassName",
              OptionType.TEXT,
              "Protobuf's generated class, in one of a SQL job's jars.")
          .inSql("protobuf.message-class-name");
  static final Option<String> DESCRIPTORS =
      Option.of(
              "descriptorFile",
              OptionType.TEXT,
              "In its place, what protoc --include_imports --descriptor_set_out writes.")
          .inSql("protobuf.descriptor-file");
  static final Option<String> MESSAGE_NAME =
      Option.of("messageName", OptionType.TEXT, "The message's full name in that file.")
          .inSql("protobuf.message-name");
  static final Option<Pattern> SCHEMAS =
      Option.of(
              "databaseInclude",
              EXPRESSION,
              "Reads only the changes of the databases or schemas that match.")
          .inSql("json.database.include");
  static final Option<Pattern> TABLES =
      Option.of("tableInclude", EXPRESSION, "Reads only the changes of the tables that match.")
          .inSql("json.table.include");
  static final Option<TimeUnit> TIME_UNIT =
      Option.of(
              "timeUnit",
              OptionType.choice(TimeUnit.class),
              "What a time counts that is a number, in Debezium's messages without a schema.")
          .inSql("json.time-unit");
  static final Option<Boolean> SCHEMA_INCLUDE =
      Option.of(
              "schemaInclude", OptionType.BOOLEAN, "Whether Debezium's messages have their schema.")
          .inSql("json.schema-include")
          .withoutEffect("Both forms are read.");
  static final Option<Boolean> PLAIN_DECIMALS =
      Option.of(
              "decimalAsPlainNumber",
              OptionType.BOOLEAN,
              "Whether decimals are written without an exponent.")
          .inSql("json.encode.decimal-as-plain-number")
          .withoutEffect("They always are.");

  /** For readers and writers. */
  public static final OptionSet OPTIONS =
      OptionSet.of(
              FORMAT,
              VALUE_FORMAT,
              ENCODING,
              TIME_STYLE,
              PLAIN_DECIMALS,
              DELIMITER,
              QUOTE,
              NULL_TEXT,
              AVRO_SCHEMA,
              MESSAGE_CLASS,
              DESCRIPTORS,
              MESSAGE_NAME)
          .with(
              new Rule.Exclusive(List.of(FORMAT, VALUE_FORMAT)),
              new Rule.Exclusive(List.of(MESSAGE_CLASS, DESCRIPTORS)),
              new Rule.Needs(DESCRIPTORS, MESSAGE_NAME),
              new Rule.Needs(MESSAGE_NAME, DESCRIPTORS));

  public static final OptionSet FOR_READERS =
      OptionSet.of(
              FAIL_ON_MISSING,
              MISSING_VALUE,
              ADD_MESSAGE,
              SCHEMAS,
              TABLES,
              TIME_UNIT,
              SCHEMA_INCLUDE)
          .with(new Rule.Exclusive(List.of(FAIL_ON_MISSING, MISSING_VALUE)));

  /** What a connector does where the job says nothing, after the tool whose options the job has. */
  public record Habits(boolean rejectsMissing, boolean writesStrings) {
    public static final Habits PLAIN = new Habits(false, false);
  }

  private Formats() {}

  /** The format of the messages' values, if the job names one. */
  public static Optional<Name> chosen(Options options) {
    return options.find(FORMAT).or(() -> options.find(VALUE_FORMAT));
  }

  /** The options must have passed {@link #check}. It refuses a schema that it cannot read. */
  public static Format of(Name name, Options options, Habits habits) {
    return switch (name) {
      case TEXT, RAW, PLAIN -> new TextFormat(options.get(ENCODING));
      case JSON -> json(options, habits);
      case CSV ->
          new CsvFormat(
              options.get(DELIMITER),
              options.get(QUOTE),
              options.get(NULL_TEXT),
              options.get(ENCODING));
      case AVRO -> AvroFormat.of(options.find(AVRO_SCHEMA).orElse(null));
      case PROTOBUF, PROTOBUF_X ->
          new ProtobufFormat(
              options
                  .find(MESSAGE_CLASS)
                  .map(ProtobufSchema::ofClass)
                  .orElseGet(
                      () ->
                          ProtobufSchema.ofFile(
                              Path.of(options.get(DESCRIPTORS)), options.get(MESSAGE_NAME))));
      case DEBEZIUM_JSON ->
          changes(
              new DebeziumEnvelope(
                  options
                      .find(TIME_UNIT)
                      .map(unit -> ChronoUnit.valueOf(unit.name()))
                      .orElse(null)),
              options);
      case CANAL_JSON -> changes(new CanalEnvelope(), options);
      case MAXWELL_JSON -> changes(new MaxwellEnvelope(), options);
      case CHANGE_JSON -> changes(new OwnEnvelope(), options);
    };
  }

  /** Finds options that these formats, of a job's values and keys, lack or have no use for. */
  public static void check(Set<Name> used, Options options, Findings findings) {
    Set<Name> protobuf = Set.of(Name.PROTOBUF, Name.PROTOBUF_X);
    Set<Name> changes =
        Stream.of(Name.values()).filter(Formats::hasChanges).collect(Collectors.toSet());
    Map<List<Option<?>>, Set<Name>> owners =
        Map.of(
            List.of(DELIMITER, QUOTE, NULL_TEXT),
            Set.of(Name.CSV),
            List.of(AVRO_SCHEMA),
            Set.of(Name.AVRO),
            List.of(MESSAGE_CLASS, DESCRIPTORS),
            protobuf,
            List.of(SCHEMAS, TABLES),
            changes,
            List.of(TIME_UNIT),
            Set.of(Name.DEBEZIUM_JSON),
            List.of(MISSING_VALUE),
            Set.of(Name.JSON),
            List.of(FAIL_ON_MISSING),
            Sets.union(changes, Set.of(Name.JSON)));
    owners.forEach(
        (own, formats) ->
            own.stream()
                .filter(option -> options.isSet(option) && Collections.disjoint(used, formats))
                .forEach(
                    option ->
                        findings.problem(
                            options.path(option),
                            "is for another format. Remove it, or name that format.")));
    if (!options.get(ENCODING).equals(UTF_8.name())
        && Collections.disjoint(used, Set.of(Name.TEXT, Name.RAW, Name.PLAIN, Name.CSV))) {
      findings.problem(
          options.path(ENCODING), "is only for text and CSV. The other formats are UTF-8.");
    }
    if (!Collections.disjoint(used, protobuf)
        && !options.isSet(MESSAGE_CLASS)
        && !options.isSet(DESCRIPTORS)) {
      findings.problem(
          options.path(FORMAT),
          "needs the message's type. Set descriptorFile and messageName, or messageClassName.");
    }
    try {
      AvroFormat.of(options.find(AVRO_SCHEMA).orElse(null));
    } catch (RefusedException e) {
      findings.problem(options.path(AVRO_SCHEMA), String.valueOf(e.getMessage()));
    }
  }

  /** The one name of an option that Flink spells for each format. */
  public static String sqlName(String given) {
    Matcher name = SQL_NAME.matcher(given);
    if (!name.matches()) {
      return given;
    }
    return (name.group(2).equals("ignore-parse-errors") ? "json" : name.group(1))
        + "."
        + name.group(2);
  }

  /** A format for changes, with no tuning. */
  public static ChangeFormat ofChanges(Name name) {
    return (ChangeFormat)
        of(name, OPTIONS.and(FOR_READERS).parse(Map.of(), "", new Findings()), Habits.PLAIN);
  }

  public static boolean choosesTables(Options options) {
    return options.isSet(TABLES);
  }

  /** Whether its messages can be updates and deletes. */
  public static boolean hasChanges(Name name) {
    return name.name().endsWith("_JSON");
  }

  private static JsonFormat json(Options options, Habits habits) {
    JsonFormat.Missing missing =
        options.find(FAIL_ON_MISSING).orElse(habits.rejectsMissing)
            ? JsonFormat.Missing.REJECTED
            : JsonFormat.Missing.NULL;
    JsonFormat.Style typed =
        options.get(TIME_STYLE) == TimeStyle.SQL ? JsonFormat.Style.TYPED : JsonFormat.Style.ISO;
    return new JsonFormat(
        options.isSet(MISSING_VALUE) ? JsonFormat.Missing.TEXT : missing,
        options.find(MISSING_VALUE).orElse(""),
        options.get(ADD_MESSAGE),
        habits.writesStrings ? JsonFormat.Style.STRINGS : typed);
  }

  private static Format changes(Envelope envelope, Options options) {
    Set<RowChange.Type> whole = EnumSet.noneOf(RowChange.Type.class);
    if (options.find(FAIL_ON_MISSING).orElse(false)) {
      whole.add(RowChange.Type.INSERT);
    }
    if (options.find(FAIL_ON_MISSING).orElse(envelope.allowsPartialUpdates())) {
      whole.add(RowChange.Type.UPDATE);
    }
    return new ChangeJson(
        envelope,
        options.find(SCHEMAS).orElse(ANY_NAME),
        options.find(TABLES).orElse(ANY_NAME),
        json(options, Habits.PLAIN),
        whole);
  }

  private static char character(String text) {
    if (text.length() != 1 && !text.equals("\\t")) {
      throw new IllegalArgumentException("must be one character, or \\t.");
    }
    return text.length() == 1 ? text.charAt(0) : '\t';
  }

  private static Pattern expression(String text) {
    try {
      return Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "is no regular expression: " + e.getDescription() + ".", e);
    }
  }

  private static String charset(String name) {
    try {
      return Charset.forName(name.strip()).name();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("must be a character set such as UTF-8 or GBK.", e);
    }
  }
}
