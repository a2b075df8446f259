package io.chunjun.connector.mysql;

import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.TableName;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What SHOW CREATE TABLE says. It is one quick look-up, and the only place that tells all. */
public final class TableDdl {
  static final String PARTITIONING = "partitioning";
  private static final Set<String> INDEX_STARTS =
      Set.of("PRIMARY", "UNIQUE", "KEY", "FULLTEXT", "SPATIAL", "VECTOR");
  private static final Pattern OPTION = Pattern.compile("(?s)(`?\\w+`?)=(.*)");
  private static final Pattern ACTION =
      Pattern.compile("ON (DELETE|UPDATE) (RESTRICT|CASCADE|SET NULL|SET DEFAULT|NO ACTION)");

  private final TableName table;
  private final Map<String, List<String>> columns = new HashMap<>();
  private final List<Index> indexes = new ArrayList<>();
  private final List<ForeignKey> foreignKeys = new ArrayList<>();
  private final List<NativeFeature> features = new ArrayList<>();
  private @Nullable Index primaryKey;
  private BigInteger nextNumber = BigInteger.ONE;

  /** A table of which nothing is known but its columns' types. */
  TableDdl(TableName table) {
    this.table = table;
  }

  static TableDdl parse(TableName table, String sql) {
    TableDdl ddl = new TableDdl(table);
    List<String> words = DdlText.words(sql);
    int list = firstGroup(words);
    DdlText.items(words.get(list)).forEach(ddl::addElement);
    ddl.addOptions(words.subList(list + 1, words.size()));
    return ddl;
  }

  /** The statement that adds an index, up to the index's own definition. */
  public static String addingTo(TableName table) {
    String schema = table.schema();
    return "ALTER TABLE "
        + (schema == null ? "" : MySqlSyntax.backticked(schema) + ".")
        + MySqlSyntax.backticked(table.name())
        + " ADD ";
  }

  /** The words of a column's definition after its name. */
  List<String> column(String name) {
    return columns.getOrDefault(name, List.of());
  }

  @Nullable Index primaryKey() {
    return primaryKey;
  }

  List<Index> indexes() {
    return indexes;
  }

  List<ForeignKey> foreignKeys() {
    return foreignKeys;
  }

  List<NativeFeature> features() {
    return features;
  }

  BigInteger nextNumber() {
    return nextNumber;
  }

  private void addElement(List<String> words) {
    String first = words.get(0);
    if (first.startsWith("`")) {
      columns.put(DdlText.name(first), words.subList(1, words.size()));
    } else if (first.equals("PRIMARY")) {
      primaryKey = index("PRIMARY", words);
    } else if (INDEX_STARTS.contains(first)) {
      indexes.add(index(DdlText.name(words.get(words.indexOf("KEY") + 1)), words));
    } else if (words.contains("FOREIGN")) {
      foreignKeys.add(foreignKey(words));
    } else {
      String sql = String.join(" ", words);
      String description = first.equals("CONSTRAINT") ? "check " + DdlText.name(words.get(1)) : sql;
      features.add(new NativeFeature(description, NativeFeature.Place.IN_COLUMNS, sql));
    }
  }

  private Index index(String name, List<String> words) {
    List<Index.Part> parts = new ArrayList<>();
    boolean onColumns = true;
    for (List<String> part : DdlText.items(words.get(firstGroup(words)))) {
      String word = part.get(0);
      onColumns &= word.startsWith("`") && !part.contains("OVERLAPS");
      if (onColumns) {
        String prefix = word.substring(DdlText.endOfPiece(word, 0)).replaceAll("\\D", "");
        parts.add(
            new Index.Part(
                DdlText.name(word),
                part.contains("DESC"),
                prefix.isEmpty() ? 0 : Integer.parseInt(prefix)));
      }
    }
    boolean unique = words.get(0).equals("PRIMARY") || words.get(0).equals("UNIQUE");
    return new Index(
        name,
        unique,
        onColumns ? parts : List.of(),
        onColumns && (unique || words.get(0).equals("KEY")),
        addingTo(table) + String.join(" ", words));
  }

  private ForeignKey foreignKey(List<String> words) {
    int references = words.indexOf("REFERENCES");
    String parent = words.get(references + 1);
    int dot = DdlText.endOfPiece(parent, 0);
    Map<String, String> actions = new HashMap<>();
    String printed = String.join(" ", words.subList(references + 3, words.size()));
    ACTION
        .matcher(printed)
        .results()
        .forEach(action -> actions.put(action.group(1), action.group(2)));
    return new ForeignKey(
        DdlText.name(words.get(1)),
        names(words.get(references - 1)),
        dot == parent.length()
            ? new TableName(table.schema(), DdlText.name(parent))
            : new TableName(DdlText.name(parent), DdlText.name(parent.substring(dot + 1))),
        names(words.get(references + 2)),
        actions.getOrDefault("DELETE", "NO ACTION"),
        actions.getOrDefault("UPDATE", "NO ACTION"),
        printed);
  }

  private void addOptions(List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      Matcher option = OPTION.matcher(word);
      if (word.equals("PARTITION") || word.matches("(?s)/\\*!\\d+ PARTITION .*")) {
        addOption(PARTITIONING, String.join(" ", words.subList(i, words.size())));
        return;
      } else if (word.equals("VERSIONING")) {
        addOption("system versioning", "WITH SYSTEM VERSIONING");
      } else if (word.startsWith("AUTO_INCREMENT=")) {
        nextNumber = new BigInteger(word.substring(word.indexOf('=') + 1));
      } else if (word.startsWith("/*")
          || (option.matches()
              && !Set.of("CHARSET", "COLLATE", "COMMENT").contains(option.group(1)))) {
        addOption("", word);
      }
    }
  }

  private void addOption(String description, String sql) {
    features.add(new NativeFeature(description, NativeFeature.Place.AFTER_COLUMNS, sql));
  }

  private static List<String> names(String list) {
    return DdlText.items(list).stream().map(item -> DdlText.name(item.get(0))).toList();
  }

  private static int firstGroup(List<String> words) {
    return IntStream.range(0, words.size())
        .filter(i -> words.get(i).startsWith("("))
        .findFirst()
        .orElseThrow();
  }
}
