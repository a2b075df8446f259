package io.chunjun.connector.elasticsearch;

import com.google.common.collect.Maps;
import io.chunjun.connector.documents.write.WrittenColumns;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.fit.TimePattern;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A writer's own options. */
final class IndexOptions {
  static final Option<List<String>> IDS =
      Option.of(
              "ids",
              OptionType.listOf(OptionType.TEXT),
              "The columns that make a document's id. In SQL by default the primary key. Without an"
                  + " id the server makes one up.")
          .alsoNamed("keyColumns");

  static final Option<String> DELIMITER =
      Option.of("keyDelimiter", OptionType.TEXT, "What stands between them.").withDefault("_");

  static final Option<Action> ACTION =
      Option.of(
          "actionType",
          OptionType.choice(Action.class),
          "Whether a row replaces the whole document of its id, or only its own fields. With ids"
              + " the default is update.");

  static final Option<Mode> MODE =
      Option.of(
              "writeMode",
              OptionType.choice(Mode.class),
              "With overwrite, all documents are deleted first.")
          .withDefault(Mode.APPEND);

  static final Option<Boolean> CLEANUP =
      Option.of("cleanup", OptionType.BOOLEAN, "The same. The index and its mapping stay.")
          .alsoNamed("truncate")
          .withDefault(false);

  static final Option<Object> SETTINGS =
      Option.of("settings", OptionType.ANY, "The settings with which a missing index is created.");

  static final Option<Boolean> DYNAMIC =
      Option.of(
              "dynamic",
              OptionType.BOOLEAN,
              "With endpoint, leaves a new index's mapping to the server.")
          .withDefault(false);

  static final Option<String> DATE_FORMAT =
      Option.of(
          "dateFormat",
          TimePattern.OPTION_TYPE,
          "A SimpleDateFormat pattern for dates and timestamps. By default they are ISO 8601.");

  static final OptionSet ALL =
      OptionSet.of(
          IDS,
          DELIMITER,
          ACTION,
          MODE,
          CLEANUP,
          SETTINGS,
          DYNAMIC,
          DATE_FORMAT,
          Option.of("batchSize", OptionType.TEXT, "The rows in a request.")
              .withoutEffect("Requests are sized by bytes."),
          Option.of(
                  "ignoreParseError",
                  OptionType.BOOLEAN,
                  "Skips documents that the server refuses.")
              .withoutEffect("They are bad rows, which errorLimit can allow."),
          Option.of("ignoreWriteError", OptionType.BOOLEAN, "Skips requests that fail.")
              .withDefault(false)
              .unsupported("Rows would be lost. Remove it."));

  private IndexOptions() {}

  /** The bulk API's names. */
  enum Action {
    INDEX,
    UPDATE
  }

  /** What becomes of the documents that are there. */
  enum Mode {
    APPEND,
    OVERWRITE
  }

  /** The columns of DataX's type id, which are no fields. */
  static List<String> idColumns(Options options) {
    return List.copyOf(
        Maps.filterValues(WrittenColumns.declaredTypes(options), MappingTypes.ID::equals).keySet());
  }

  static boolean hasIds(Options options) {
    return !options.list(IDS).isEmpty() || !idColumns(options).isEmpty();
  }

  static boolean updates(Options options) {
    return options.find(ACTION).map(Action.UPDATE::equals).orElse(!options.list(IDS).isEmpty());
  }

  static boolean clears(Options options) {
    return options.get(CLEANUP) || options.get(MODE) == Mode.OVERWRITE;
  }

  /** What a missing index is created with; empty if that is left to the server. */
  static Map<String, Object> definition(Options options) {
    Map<String, Object> definition = new HashMap<>();
    settings(options).ifPresent(settings -> definition.put("settings", settings));
    Map<String, String> types =
        Maps.filterValues(
            WrittenColumns.declaredTypes(options), type -> !type.equals(MappingTypes.ID));
    if (options.isSet(Cluster.ENDPOINT) && !options.get(DYNAMIC) && !types.isEmpty()) {
      definition.put(
          "mappings",
          Map.of(
              "properties",
              Maps.transformValues(types, type -> Map.of("type", MappingTypes.inMapping(type)))));
    }
    return definition;
  }

  static void check(Options options, Findings findings) {
    String index = options.get(Cluster.INDEX);
    String plain = index.replace(IndexNames.TABLE, "t").replace(IndexNames.SCHEMA, "s");
    if (!plain.matches("[^-_+\\\\/*?\"<>|,#:{} ][^\\\\/*?\"<>|,#:{} ]*")
        || !plain.equals(plain.toLowerCase(Locale.ROOT))
        || index.equals(IndexEntries.INDEX)) {
      findings.problem(
          options.path(Cluster.INDEX),
          "must be one index's name, in small letters and with no pattern.");
    }
    if (options.isSet(SETTINGS) && settings(options).isEmpty()) {
      findings.problem(options.path(SETTINGS), "must be a JSON object.");
    }
    if (index.contains(IndexNames.TABLE)) {
      Stream.of(IDS, DELIMITER, ACTION, MODE, CLEANUP, SETTINGS, DATE_FORMAT, WrittenColumns.COLUMN)
          .filter(options::isSet)
          .forEach(
              option ->
                  findings.problem(
                      options.path(option),
                      "cannot apply, as each {table} has its own index, columns and key."));
      if (index.startsWith("{")) {
        findings.problem(
            options.path(Cluster.INDEX),
            "must start with text that sets these indexes apart from all others.");
      }
    } else if (idColumns(options).size() + (options.list(IDS).isEmpty() ? 0 : 1) > 1) {
      findings.problem(
          options.path(WrittenColumns.COLUMN),
          "the id can come from one column of the type id, or else from ids.");
    } else if (updates(options) && !hasIds(options)) {
      findings.problem(
          options.path(ACTION), "needs the documents' ids. Name their columns in ids.");
    }
  }

  private static Optional<Object> settings(Options options) {
    try {
      return options.isSet(SETTINGS)
          ? Optional.of(Tree.structure(options.get(SETTINGS), Map.class))
          : Optional.empty();
    } catch (MisfitException e) {
      return Optional.empty();
    }
  }
}
