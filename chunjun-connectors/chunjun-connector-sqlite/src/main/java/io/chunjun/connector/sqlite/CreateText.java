package io.chunjun.connector.sqlite;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.sqlite.SqlTokens.Token;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A stored CREATE TABLE statement, which alone tells of checks, collations and formulas. */
final class CreateText {
  private static final Set<String> TABLE_WORDS =
      Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN");
  private static final Set<String> COLUMN_WORDS =
      Set.of(
          "CONSTRAINT",
          "PRIMARY",
          "UNIQUE",
          "CHECK",
          "NOT",
          "NULL",
          "DEFAULT",
          "COLLATE",
          "REFERENCES",
          "GENERATED",
          "AS");

  /** After these a keyword goes on with the clause, as in SET NULL. */
  private static final Set<String> UNFINISHED = Set.of("NOT", "SET", "DEFAULT", "ALWAYS");

  private final String sql;
  private final Map<String, Span> types = new HashMap<>();
  private final List<Clause> clauses = new ArrayList<>();
  private final int bodyStart;
  private int endOfColumns;
  private int endOfElements;

  /** A stretch of the statement. */
  record Span(int start, int end) {}

  /**
   * A constraint of a column or, without one, of the table.
   *
   * @param tokens those after its name
   * @param span what to cut out in order to be rid of it
   */
  record Clause(
      @Nullable String column, @Nullable String name, List<Token> tokens, String text, Span span) {
    boolean has(String word) {
      return tokens.stream().anyMatch(token -> token.word().equals(word));
    }
  }

  CreateText(String sql) {
    this.sql = sql;
    Token body = SqlTokens.of(sql).stream().filter(Token::isGroup).findFirst().orElseThrow();
    List<Token> element = new ArrayList<>();
    bodyStart = body.start();
    int comma = body.start();
    for (Token token : body.inside()) {
      if (token.text().equals(",")) {
        readElement(element, comma);
        element = new ArrayList<>();
        comma = token.start();
      } else {
        element.add(token);
      }
    }
    readElement(element, comma);
  }

  /** The statement of an SQLite table; nothing for a view, a virtual table or another engine's. */
  static Optional<CreateText> of(Table table) {
    return table.featuresAt(NativeFeature.Place.BEFORE_CREATE).stream()
        .filter(feature -> table.engine().equals(SqliteTypes.ENGINE))
        .findFirst()
        .map(feature -> new CreateText(feature.sql()));
  }

  /** The form in which the statement travels with its table. */
  NativeFeature asFeature() {
    return new NativeFeature("", NativeFeature.Place.BEFORE_CREATE, sql);
  }

  /** The clauses that have this keyword, in their order. */
  List<Clause> clauses(String word) {
    return clauses.stream().filter(clause -> clause.has(word)).toList();
  }

  /** The last counts, if a column has several. */
  Optional<Clause> clause(String column, String word) {
    return clauses(word).stream()
        .filter(clause -> column.equals(clause.column))
        .reduce((a, b) -> b);
  }

  boolean resolvesConflicts() {
    return !clauses("CONFLICT").isEmpty();
  }

  boolean autoincrements() {
    return SqlTokens.flat(sql).stream().anyMatch(token -> token.word().equals("AUTOINCREMENT"));
  }

  /** A distinct name for each foreign key, in their order. */
  List<String> foreignKeyNames(String table) {
    List<String> names = new ArrayList<>();
    for (Clause clause : clauses("REFERENCES")) {
      String given = clause.name;
      names.add(
          given == null || names.contains(given) ? table + "_fk" + (names.size() + 1) : given);
    }
    return names;
  }

  /**
   * The statement with the user's choice of types, and only the foreign keys that the model has.
   */
  String rewritten(NewTable table) {
    Map<Span, String> edits = new HashMap<>();
    table
        .types()
        .forEach((column, type) -> edits.put(requireNonNull(types.get(column)), " " + type + " "));
    List<String> kept = table.model().foreignKeys().stream().map(ForeignKey::name).toList();
    List<String> names = foreignKeyNames(table.model().name().name());
    List<Clause> keys = clauses("REFERENCES");
    for (int i = 0; i < keys.size(); i++) {
      if (!kept.contains(names.get(i))) {
        edits.put(keys.get(i).span, " ");
      }
    }
    return sql.substring(0, bodyStart) + body(edits);
  }

  /** The statement from its parenthesis on, with these stretches replaced. */
  String body(Map<Span, String> edits) {
    TreeMap<Span, String> ordered =
        new TreeMap<>(Comparator.comparingInt(Span::start).thenComparingInt(Span::end));
    ordered.putAll(edits);
    StringBuilder text = new StringBuilder(sql);
    ordered
        .descendingMap()
        .forEach((span, replacement) -> text.replace(span.start, span.end, replacement));
    return text.substring(bodyStart);
  }

  /** Empty for a column without a type. */
  Span typeOf(String column) {
    return requireNonNull(types.get(column));
  }

  int endOfColumns() {
    return endOfColumns;
  }

  int endOfElements() {
    return endOfElements;
  }

  private void readElement(List<Token> tokens, int comma) {
    String column = TABLE_WORDS.contains(tokens.get(0).word()) ? null : tokens.get(0).name();
    int at = 0;
    endOfElements = tokens.get(tokens.size() - 1).end();
    if (column != null) {
      endOfColumns = endOfElements;
      at = nextClause(tokens, 1, COLUMN_WORDS);
      types.put(column, new Span(tokens.get(0).end(), tokens.get(at - 1).end()));
    }
    while (at < tokens.size()) {
      boolean named = tokens.get(at).word().equals("CONSTRAINT");
      int first = named ? at + 2 : at;
      if (first >= tokens.size()) {
        return;
      }
      int end = nextClause(tokens, first + 1, column == null ? TABLE_WORDS : COLUMN_WORDS);
      int last = tokens.get(end - 1).end();
      clauses.add(
          new Clause(
              column,
              named ? tokens.get(at + 1).name() : null,
              tokens.subList(first, end),
              sql.substring(tokens.get(first).start(), last),
              new Span(at == 0 && end == tokens.size() ? comma : tokens.get(at).start(), last)));
      at = end;
    }
  }

  private static int nextClause(List<Token> tokens, int from, Set<String> starters) {
    for (int i = from; i < tokens.size(); i++) {
      String word = tokens.get(i).word();
      boolean setDefault = i >= 2 && tokens.get(i - 2).word().equals("SET");
      boolean goesOn =
          (i > 1 && UNFINISHED.contains(tokens.get(i - 1).word()) && !setDefault)
              || (i + 1 < tokens.size()
                  && word.equals("NOT")
                  && tokens.get(i + 1).word().equals("DEFERRABLE"));
      if (starters.contains(word) && !goesOn) {
        return i;
      }
    }
    return tokens.size();
  }
}
