package io.chunjun.clients.job;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import io.chunjun.ddl.NameMapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** ChunJun's sections for a job that follows a log into a whole database. */
final class LogSections {
  private static final String IN_ORDER =
      "Schema changes are applied in the log's order, so no row has to wait.";

  private static final Option<Map<String, String>> IDENTIFIERS =
      Option.of(
          "identifierMappings",
          OptionType.textMap(),
          "From a regular expression for schema.table to the target's name, in which ${schemaName}"
              + " and ${tableName} stand for the source's. The first match wins.");
  private static final Option<Map<String, String>> TYPES =
      Option.of(
          "columnTypeMappings",
          OptionType.textMap(),
          "From a source's type to that of the columns created for it.");
  private static final Option<NameMapping.Casing> CASING =
      Option.of(
              "casing",
              OptionType.choice(NameMapping.Casing.class),
              "The letter case of the target's names.")
          .withDefault(NameMapping.Casing.UNCHANGE);
  private static final Option<Map<String, String>> SCHEMAS =
      Option.of("schemaMappings", OptionType.textMap(), "From a source's schema to the target's.");
  private static final Option<Map<String, Map<String, String>>> TABLES =
      Option.of(
          "tableMappings", byName(OptionType.textMap()), "By schema, from a table to its target.");
  private static final Option<Map<String, Map<String, Map<String, String>>>> FIELDS =
      Option.of(
          "fieldMappings",
          byName(byName(OptionType.textMap())),
          "By schema and table, from a column to its target.");

  static final Option<Options> NAME_MAPPING =
      Option.of(
          "nameMapping",
          OptionType.object(
              OptionSet.of(
                  IDENTIFIERS,
                  TYPES,
                  CASING,
                  SCHEMAS,
                  TABLES,
                  FIELDS,
                  Option.of("sourceName", OptionType.TEXT, "The source's dialect.")
                      .withoutEffect("The reader knows it."))),
          "Renames a log's tables and columns, for a writer of all tables.");

  static final Option<Object> RESTORATION =
      Option.of("restoration", OptionType.ANY, "Holds rows back while DDL is pending.")
          .withoutEffect(IN_ORDER);

  private LogSections() {}

  static Map<String, String> types(Options mapping) {
    return mapping.find(TYPES).orElse(Map.of());
  }

  static NameMapping names(Options mapping, Findings findings) {
    List<NameMapping.Rule> rules = new ArrayList<>();
    mapping
        .find(IDENTIFIERS)
        .orElse(Map.of())
        .forEach(
            (source, target) -> {
              List<String> parts = Lists.reverse(Splitter.on('.').splitToList(target));
              try {
                rules.add(
                    new NameMapping.Rule(
                        Pattern.compile(source),
                        new TableName(parts.size() > 1 ? parts.get(1) : null, parts.get(0))));
              } catch (PatternSyntaxException e) {
                findings.problem(
                    mapping.path(IDENTIFIERS),
                    "has a key that is no regular expression: " + e.getDescription() + ".");
              }
            });
    Map<String, String> schemas = mapping.find(SCHEMAS).orElse(Map.of());
    mapping
        .find(TABLES)
        .orElse(Map.of())
        .forEach(
            (schema, tables) ->
                tables.forEach(
                    (source, target) ->
                        rules.add(
                            new NameMapping.Rule(
                                Pattern.compile(Pattern.quote(schema + "." + source)),
                                new TableName(schemas.get(schema), target)))));
    schemas.forEach(
        (source, target) ->
            rules.add(
                new NameMapping.Rule(
                    Pattern.compile(Pattern.quote(source + ".") + ".*"),
                    new TableName(target, "${tableName}"))));
    Map<String, Map<String, String>> columns = new HashMap<>();
    mapping
        .find(FIELDS)
        .orElse(Map.of())
        .forEach(
            (schema, tables) ->
                tables.forEach((table, fields) -> columns.put(schema + "." + table, fields)));
    return new NameMapping(rules, columns, mapping.get(CASING));
  }

  private static <T> OptionType<Map<String, T>> byName(OptionType<T> member) {
    return new OptionType<>(
        "object of objects",
        (json, path, findings) -> {
          if (!(json instanceof Map<?, ?> members)) {
            findings.problem(path, "must be an object, in braces.");
            return Optional.empty();
          }
          Map<String, T> values = new LinkedHashMap<>();
          members.forEach(
              (name, value) ->
                  member
                      .parse(requireNonNullElse(value, Map.of()), path + "." + name, findings)
                      .ifPresent(parsed -> values.put(name.toString(), parsed)));
          return Optional.of(values);
        },
        null,
        false);
  }
}
