package io.chunjun.core.logrows;

import com.google.common.collect.ImmutableMap;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.flink.types.RowKind;

/** The options of every reader of a log. */
public final class LogOptions {
  private static final Map<String, RowKind> KINDS =
      ImmutableMap.of(
          "insert", RowKind.INSERT, "update", RowKind.UPDATE_AFTER, "delete", RowKind.DELETE);

  static final Option<List<RowKind>> KINDS_READ =
      Option.of(
              "cat",
              OptionType.scalar("insert, update, delete", LogOptions::parseKinds),
              "The changes to read, between commas. By default all.")
          .withExample("insert,update,delete");
  public static final Option<Boolean> SNAPSHOT =
      flag("snapshot", "Begin with the rows that the tables have, and then read the log.");
  static final Option<Boolean> SPLIT =
      flag(
          "split",
          "One image in a row, under the table's own column names. A database applies these rows"
              + " by key.");
  static final Option<Boolean> SPLIT_UPDATE =
      flag("splitUpdate", "An update is two rows, UPDATE_BEFORE and UPDATE_AFTER.");
  static final Option<String> COLUMN_NAME =
      Option.of("name", OptionType.TEXT, "The field's name.").required();
  static final Option<List<Options>> COLUMN =
      Option.of(
          "column",
          OptionType.listOf(
              OptionType.objectOr(
                  COLUMN_NAME,
                  OptionSet.of(
                      COLUMN_NAME,
                      Option.of("type", OptionType.TEXT, "Its type.")
                          .withoutEffect("The table's own type is what counts.")))),
          "The fields to give, in the order of the writer's columns. By default those that have the"
              + " names of the writer's columns.");
  static final Option<Boolean> SKIP_DDL =
      Option.of(
              "ddlSkip",
              OptionType.BOOLEAN,
              "Pass over a harmless schema change, with a warning. If false, a writer of all tables"
                  + " gets the change, and any other job with fixed columns stops.")
          .withDefault(true);
  static final Option<List<Loss>> PASS_OVER =
      Option.of(
          "passOver",
          commaList(OptionType.listOf(OptionType.choice(Loss.class))),
          "The changes at which the job is to go on, although its target then differs from the"
              + " source.");
  static final Option<Boolean> IGNORE_CASCADES =
      flag("ignoreCascades", "Read a table even if the log lacks what its foreign keys do to it.");
  static final Option<Boolean> CREATE_TABLES =
      flag("initialTableStructure", "A writer of all tables creates those that it lacks.");

  /** Those by which a stopped job is let go on. It stays the same job when they change. */
  public static final OptionSet POLICIES = OptionSet.of(SKIP_DDL, PASS_OVER, IGNORE_CASCADES);

  private LogOptions() {}

  /** {@code paving} is the connector's declaration of {@link #paving}. */
  static OptionSet with(Option<Boolean> paving) {
    return OptionSet.of(
        KINDS_READ,
        SNAPSHOT,
        paving,
        SPLIT,
        SPLIT_UPDATE,
        COLUMN,
        SKIP_DDL,
        PASS_OVER,
        IGNORE_CASCADES,
        CREATE_TABLES);
  }

  /** Its default is the connector's choice. */
  public static Option<Boolean> paving() {
    return Option.of(
        "pavingData",
        OptionType.BOOLEAN,
        "Give before_NAME and after_NAME for each column, not the JSON objects before and after.");
  }

  static Set<RowKind> kinds(Options options) {
    return EnumSet.copyOf(options.find(KINDS_READ).orElseGet(() -> List.copyOf(KINDS.values())));
  }

  /** The fields that the job lists; none for all. */
  static List<String> columns(Options options) {
    List<String> names =
        options.list(COLUMN).stream().map(entry -> entry.get(COLUMN_NAME)).toList();
    return names.equals(List.of("*")) ? List.of() : names;
  }

  private static Option<Boolean> flag(String key, String help) {
    return Option.of(key, OptionType.BOOLEAN, help).withDefault(false);
  }

  private static List<RowKind> parseKinds(String text) {
    List<RowKind> kinds = new ArrayList<>();
    for (String word : TableExpressions.entries(List.of(text.toLowerCase(Locale.ROOT)))) {
      RowKind kind = KINDS.get(word);
      if (kind == null) {
        throw new IllegalArgumentException(
            "has an unknown kind of change. " + Suggestions.offer(word, KINDS.keySet()));
      }
      kinds.add(kind);
    }
    return List.copyOf(EnumSet.copyOf(kinds.isEmpty() ? KINDS.values() : kinds));
  }

  /** SQL has no lists. */
  private static <T> OptionType<List<T>> commaList(OptionType<List<T>> list) {
    return new OptionType<>(
        list.description(),
        (json, path, findings) ->
            list.parse(
                json instanceof String text ? TableExpressions.entries(List.of(text)) : json,
                path,
                findings),
        null,
        false);
  }
}
