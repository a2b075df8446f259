package io.chunjun.core.log;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.TableName;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;

/** Chooses tables by regular expressions, each of which must match all of {@code schema.table}. */
public final class TableFilter implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<Pattern> patterns;
  private final String defaultSchema;

  public TableFilter(List<String> expressions, String defaultSchema) {
    this.patterns =
        expressions.stream().map(text -> Pattern.compile(text, Pattern.DOTALL)).toList();
    this.defaultSchema = defaultSchema;
  }

  /** All tables of the default schema. */
  public static TableFilter everything(String defaultSchema) {
    return new TableFilter(List.of(Pattern.quote(defaultSchema) + "\\..*"), defaultSchema);
  }

  public List<String> expressions() {
    return patterns.stream().map(Pattern::pattern).toList();
  }

  /** The product's own tables never match. */
  public boolean matches(TableName table) {
    String dotted = requireNonNullElse(table.schema(), defaultSchema) + "." + table.name();
    return !table.name().startsWith(Catalog.OWN_TABLE_PREFIX)
        && patterns.stream().anyMatch(pattern -> pattern.matcher(dotted).matches());
  }
}
