package io.chunjun.ddl;

import io.chunjun.core.catalog.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names that a source's tables and columns get in a target.
 *
 * @param tables the first that matches wins
 * @param columns by {@code schema.table}, and then by column
 */
public record NameMapping(
    List<Rule> tables, Map<String, Map<String, String>> columns, Casing casing) {
  public static final NameMapping NONE = new NameMapping(List.of(), Map.of(), Casing.UNCHANGE);

  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{(dataBaseName|schemaName|tableName)}");

  /** The letter case of all names. */
  public enum Casing {
    UNCHANGE,
    UPPER,
    LOWER;

    String apply(String name) {
      return switch (this) {
        case UNCHANGE -> name;
        case UPPER -> name.toUpperCase(Locale.ROOT);
        case LOWER -> name.toLowerCase(Locale.ROOT);
      };
    }
  }

  /**
   * One mapping.
   *
   * @param source must match all of {@code schema.table} or {@code database.schema.table}
   * @param target its schema and name can use the source's, as {@code ${schemaName}} and {@code
   *     ${tableName}}
   */
  public record Rule(Pattern source, TableName target) {}

  /**
   * The source's name must have its schema. A result without one is in the target's default one.
   */
  public TableName table(TableName source, Optional<String> database) {
    TableName target =
        rule(source, database).map(Rule::target).orElse(TableName.of("${tableName}"));
    String schema = target.schema();
    return new TableName(
        schema == null ? null : filled(schema, source, database),
        casing.apply(filled(target.name(), source, database)));
  }

  /** Whether a rule names this table, so that it may share its target on purpose. */
  public boolean maps(TableName source, Optional<String> database) {
    return rule(source, database).isPresent();
  }

  public String column(TableName source, String column) {
    return casing.apply(
        columns.getOrDefault(source.toString(), Map.of()).getOrDefault(column, column));
  }

  private Optional<Rule> rule(TableName source, Optional<String> database) {
    List<String> names =
        List.of(source.toString(), database.map(name -> name + ".").orElse("") + source);
    return tables.stream()
        .filter(rule -> names.stream().anyMatch(rule.source.asMatchPredicate()))
        .findFirst();
  }

  private static String filled(String template, TableName source, Optional<String> database) {
    String schema = String.valueOf(source.schema());
    return VARIABLE
        .matcher(template)
        .replaceAll(
            variable ->
                Matcher.quoteReplacement(
                    switch (variable.group(1)) {
                      case "tableName" -> source.name();
                      case "schemaName" -> schema;
                      default -> database.orElse(schema);
                    }));
  }
}
