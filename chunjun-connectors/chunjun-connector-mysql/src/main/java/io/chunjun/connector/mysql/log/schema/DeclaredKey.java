package io.chunjun.connector.mysql.log.schema;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key, an index or a foreign key as DDL writes it.
 *
 * @param name empty if the server is to choose it
 * @param parts empty for an index on expressions
 * @param formula for such an index, its list of parts
 * @param reference for a foreign key; its name is empty if the server is to choose it
 */
record DeclaredKey(
    Type type,
    String name,
    boolean ifNotExists,
    List<Index.Part> parts,
    String formula,
    boolean hashed,
    @Nullable ForeignKey reference) {

  enum Type {
    PRIMARY,
    UNIQUE,
    PLAIN,
    FULLTEXT,
    SPATIAL,
    FOREIGN
  }

  static DeclaredKey on(String column, Type type) {
    return new DeclaredKey(type, "", false, List.of(Index.Part.of(column)), "", false, null);
  }

  /** The words start at REFERENCES. */
  static DeclaredKey reference(String column, Words words, TableName table, DdlContext context) {
    ForeignKey key = foreignKey("", List.of(column), words, table, context);
    return new DeclaredKey(Type.FOREIGN, "", false, List.of(Index.Part.of(column)), "", false, key);
  }

  static DeclaredKey read(Words words, TableName table, DdlContext context) {
    String constraint = "";
    if (words.accept("CONSTRAINT") && !words.seesAny("PRIMARY", "UNIQUE", "FOREIGN")) {
      constraint = words.name();
    }
    Type type = Type.PLAIN;
    for (Type named : Type.values()) {
      type = named != Type.PLAIN && words.accept(named.name()) ? named : type;
    }
    words.accept("KEY", "INDEX");
    boolean ifNotExists = words.accept("IF NOT EXISTS");
    String index = words.seesAny("(", "USING") ? "" : words.name();
    boolean hashed = options(words);
    Words list = words.group();
    String formula = Words.sql(list.rest(), List.of());
    List<Words> items = list.items();
    List<Index.Part> parts =
        items.stream().anyMatch(item -> item.sees("("))
            ? List.of()
            : items.stream().map(item -> part(item, context)).toList();
    if (type != Type.FOREIGN) {
      hashed |= options(words);
      words.expectEnd();
      String name = index.isEmpty() ? constraint : index;
      return new DeclaredKey(type, name, ifNotExists, parts, formula, hashed, null);
    }
    String name = constraint.isEmpty() ? index : constraint;
    boolean takesIndexName = context.isMariaDb() || context.server().version().number() < 80_016;
    ForeignKey key =
        foreignKey(
            takesIndexName ? name : constraint,
            parts.stream().map(Index.Part::column).toList(),
            words,
            table,
            context);
    return new DeclaredKey(type, name, ifNotExists, parts, "", false, key);
  }

  private static Index.Part part(Words item, DdlContext context) {
    String column = item.name();
    int prefix = item.sees("(") ? (int) item.group().number() : 0;
    boolean descending = item.accept("DESC");
    item.accept("ASC");
    item.expectEnd();
    // Older servers read DESC and drop it.
    boolean keeps = context.server().version().number() >= (context.isMariaDb() ? 100_800 : 80_000);
    return new Index.Part(column, descending && keeps, prefix);
  }

  /** Returns whether they ask for a hash. The others do not change what the index means. */
  private static boolean options(Words words) {
    boolean hashed = false;
    while (!words.isOver() && !words.sees("(")) {
      if (words.accept("USING", "TYPE")) {
        hashed = words.next().is("HASH");
      } else if (words.accept("COMMENT", "KEY_BLOCK_SIZE", "WITH PARSER")) {
        words.value();
      } else if (!words.accept("VISIBLE", "INVISIBLE", "IGNORED", "NOT IGNORED")) {
        throw words.unexpected();
      }
    }
    return hashed;
  }

  private static ForeignKey foreignKey(
      String name, List<String> columns, Words words, TableName table, DdlContext context) {
    words.expect("REFERENCES");
    TableName parent = context.server().ownName(words.table(context.database(table)));
    List<String> parentColumns =
        words.sees("(") ? words.group().items().stream().map(Words::name).toList() : columns;
    if (words.accept("MATCH")) {
      // MySQL's manual says that the actions then have no effect.
      throw UnclearException.notUnderstood("MATCH");
    }
    Map<String, String> actions = new TreeMap<>();
    while (words.accept("ON")) {
      String event = words.name().toUpperCase(Locale.ROOT);
      String action =
          Stream.of("RESTRICT", "CASCADE", "SET NULL", "NO ACTION")
              .filter(words::accept)
              .findFirst()
              .orElseThrow(words::unexpected);
      // Each server leaves its own default out of its catalog.
      if (!action.equals(context.isMariaDb() ? "RESTRICT" : "NO ACTION")) {
        actions.put(event, action);
      }
    }
    words.expectEnd();
    return new ForeignKey(
        name,
        columns,
        parent,
        parentColumns,
        actions.getOrDefault("DELETE", "NO ACTION"),
        actions.getOrDefault("UPDATE", "NO ACTION"),
        actions.entrySet().stream()
            .map(action -> "ON " + action.getKey() + " " + action.getValue())
            .collect(joining(" ")));
  }
}
