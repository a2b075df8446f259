package io.chunjun.clients.cli;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.clients.follow.FollowRequest;
import io.chunjun.clients.sync.DatabaseSync;
import io.chunjun.clients.sync.TableSelection;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.follow.WritePolicy;
import io.chunjun.core.log.LogStart;
import io.chunjun.core.log.TableFilter;
import io.chunjun.ddl.NameMapping;
import io.chunjun.ddl.SchemaPolicy;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The options by which a sync follows its source's log. A job file has its own for these. */
final class SyncLogFlags {
  @CommandLine.Option(
      names = "--follow",
      description = "After the copy, apply the source's changes until stopped.")
  boolean follows;

  @CommandLine.Option(
      names = "--start",
      paramLabel = "FROM",
      description =
          "For a new job: snapshot (default), now, a position of the log, or a time with its"
              + " offset.")
  @Nullable String start;

  @CommandLine.Option(
      names = "--map-table",
      paramLabel = "NAME=TARGET",
      description = "Follow these tables into this one; * stands for any text.")
  Map<String, String> mappedTables = new LinkedHashMap<>();

  @CommandLine.Mixin FollowFlags shared = new FollowFlags();

  void checkUse() {
    if (!follows && (start != null || !mappedTables.isEmpty() || shared.isAnySet())) {
      throw new RefusedException(
          "The options for following a log need --follow.\nSee \"chunjun sync --help\".");
    }
  }

  void checkUseForQueue(boolean hasOptionsOfTables) {
    if (!follows) {
      throw new RefusedException(
          "A queue as the target needs --follow. For a table's rows alone, use a job file.");
    } else if (hasOptionsOfTables || !mappedTables.isEmpty() || shared.isAnySetForTables()) {
      throw new RefusedException(
          "A queue has no tables. Of the options for following, it takes only --tables, --start and"
              + " --ignore-cascades.");
    }
  }

  FollowRequest request(String name, DatabaseSync.Request sync) {
    List<NameMapping.Rule> rules = new ArrayList<>();
    mappedTables.forEach(
        (source, target) ->
            rules.add(
                new NameMapping.Rule(
                    Pattern.compile(
                        "(?s)(?:[^.]*\\.)"
                            + (source.contains(".") ? "?" : "")
                            + TableSelection.regex(source.strip())),
                    TableName.of(target.strip()))));
    return new FollowRequest(
        name,
        schema ->
            sync.tables().isEmpty()
                ? TableFilter.everything(schema).expressions()
                : expressions(schema, sync.tables()),
        sync.tables(),
        start(),
        WritePolicy.ALL_KINDS,
        true,
        true,
        sync.types(),
        new NameMapping(rules, Map.of(), NameMapping.Casing.UNCHANGE),
        sync.fit(),
        shared.choices(sync.ifExists(), SchemaPolicy.DEFAULT));
  }

  /** An entry with a dot can also name tables in other schemas. */
  private static List<String> expressions(String schema, List<String> entries) {
    return entries.stream()
        .map(String::strip)
        .map(
            entry ->
                "(?:"
                    + Pattern.quote(schema + ".")
                    + ")"
                    + (entry.contains(".") ? "?" : "")
                    + TableSelection.regex(entry))
        .toList();
  }

  LogStart start() {
    String text = requireNonNullElse(start, "snapshot").strip();
    if (text.equalsIgnoreCase("snapshot")) {
      return new LogStart.Snapshot();
    } else if (text.equalsIgnoreCase("now")) {
      return new LogStart.Now();
    } else if (!text.matches("\\d{4}-\\d\\d-\\d\\d([T ].*)?")) {
      return new LogStart.At(text);
    }
    try {
      return new LogStart.Since(OffsetDateTime.parse(text.replaceFirst(" ", "T")).toInstant());
    } catch (DateTimeParseException e) {
      throw new RefusedException(
          "--start: write a time with its offset, such as 2026-01-31T08:00:00+08:00.", e);
    }
  }
}
