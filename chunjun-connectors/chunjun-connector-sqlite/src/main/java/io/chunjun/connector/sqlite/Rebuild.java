package io.chunjun.connector.sqlite;

import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Replaces a table by one from an edited statement, with the same rows, indexes, triggers and
 * numbering. The statements need one transaction, and foreign keys switched off.
 */
final class Rebuild {
  private static final String SPARE = Catalog.OWN_TABLE_PREFIX + "_rebuilt";

  private final SqliteSession session;
  private final Table table;
  private final CreateText text;
  private final Map<CreateText.Span, String> edits = new HashMap<>();
  private final Map<String, String> values = new LinkedHashMap<>();

  Rebuild(SqliteSession session, Table table) throws SQLException {
    this.session = session;
    this.table = table;
    this.text = CreateText.of(table).orElseThrow(() -> new SQLException("it is no ordinary table"));
    table.columns().stream()
        .filter(column -> !column.isGenerated())
        .forEach(column -> values.put(column.name(), session.syntax().quote(column.name())));
  }

  boolean isEmpty() {
    return edits.isEmpty();
  }

  Rebuild setType(String column, String type) {
    edits.merge(text.typeOf(column), " " + type + " ", (clauses, added) -> added + clauses);
    return this;
  }

  /** Fills a column from an expression on the old row. */
  Rebuild setValue(String column, String expression) {
    values.replace(column, expression);
    return this;
  }

  Rebuild addClause(String column, String clause) {
    return insert(text.typeOf(column).end(), " " + clause + " ");
  }

  /** It goes in after the last column, where no comment can swallow it. */
  Rebuild addColumn(String definition) {
    return insert(text.endOfColumns(), ", " + definition);
  }

  Rebuild addConstraint(String constraint) {
    return insert(text.endOfElements(), ",\n  " + constraint);
  }

  /** Takes out the clauses that start with a keyword and pass a test. */
  Rebuild remove(String keyword, Predicate<CreateText.Clause> test) {
    text.clauses(keyword).stream()
        .filter(clause -> clause.tokens().get(0).word().equals(keyword) && test.test(clause))
        .forEach(clause -> edits.put(clause.span(), " "));
    return this;
  }

  List<String> statements() throws SQLException {
    Syntax syntax = session.syntax();
    String name = table.name().name();
    String body = text.body(edits);
    List<String> statements = new ArrayList<>();
    statements.add("CREATE TABLE " + SPARE + " " + body);
    if (text.autoincrements() && new CreateText(body).autoincrements()) {
      statements.add(
          String.format(
              "INSERT INTO sqlite_sequence SELECT '%s', seq FROM sqlite_sequence WHERE name = %s",
              SPARE, syntax.text(name)));
    }
    // A table's own ON CONFLICT clause could replace a NULL, or leave a row out.
    statements.add(
        String.format(
            "INSERT OR ABORT INTO %s (%s) SELECT %s FROM %s",
            SPARE,
            syntax.quoteAll(List.copyOf(values.keySet())),
            String.join(", ", values.values()),
            syntax.quote(name)));
    statements.add("DROP TABLE " + syntax.quote(name));
    // Otherwise the views and triggers that name the table would be found broken.
    statements.add("PRAGMA legacy_alter_table = ON");
    statements.add("ALTER TABLE " + SPARE + " RENAME TO " + syntax.quote(name));
    statements.add("PRAGMA legacy_alter_table = OFF");
    statements.addAll(
        session.texts(
            "SELECT sql FROM sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND type IN ('index',"
                + " 'trigger') AND sql IS NOT NULL ORDER BY rowid",
            name));
    return statements;
  }

  private Rebuild insert(int at, String addition) {
    edits.merge(new CreateText.Span(at, at), addition, String::concat);
    return this;
  }
}
