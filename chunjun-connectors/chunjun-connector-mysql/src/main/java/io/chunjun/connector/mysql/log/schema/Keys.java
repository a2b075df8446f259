package io.chunjun.connector.mysql.log.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.mysql.DdlText;
import io.chunjun.connector.mysql.MySqlSyntax;
import io.chunjun.connector.mysql.TableDdl;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.type.RawType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The indexes and foreign keys of a table while a statement changes them, by the server's rules.
 */
final class Keys {
  private static final String PRIMARY = "PRIMARY";
  private static final String HASH = " USING HASH";
  private static final String GENERATED_NAME = "_ibfk_";

  /**
   * @param kind the words that start its definition
   * @param formula the list of parts, where those are not plain columns
   * @param implied whether the server made it for a foreign key, and drops it once another serves
   */
  private record Entry(
      String name,
      String kind,
      List<Index.Part> parts,
      String formula,
      String options,
      boolean implied) {
    boolean isUnique() {
      return kind.equals("PRIMARY KEY") || kind.equals("UNIQUE KEY");
    }

    boolean isPortable() {
      return !parts.isEmpty() && (isUnique() || kind.equals("KEY"));
    }

    Entry with(String newName, List<Index.Part> newParts, String newFormula) {
      return new Entry(newName, kind, newParts, newFormula, options, implied);
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final List<ForeignKey> foreignKeys = new ArrayList<>();

  Keys() {}

  Keys(Table table, Set<String> implied) {
    for (Index index : table.allIndexes()) {
      List<String> words = DdlText.words(requireNonNull(index.nativeSql()));
      int start = words.indexOf("ADD") + 1;
      int list =
          IntStream.range(start, words.size())
              .filter(i -> words.get(i).startsWith("("))
              .findFirst()
              .orElseThrow();
      String options = String.join(" ", words.subList(list + 1, words.size()));
      entries.add(
          new Entry(
              index.name(),
              String.join(" ", words.subList(start, words.indexOf("KEY") + 1)),
              index.parts(),
              words.get(list).substring(1, words.get(list).length() - 1),
              options.isEmpty() ? "" : " " + options,
              implied.contains(index.name())));
    }
    foreignKeys.addAll(table.foreignKeys());
  }

  static ForeignKey withParent(ForeignKey key, TableName parent, List<String> columns) {
    return new ForeignKey(
        key.name(),
        key.columns(),
        parent,
        columns,
        key.onDelete(),
        key.onUpdate(),
        key.nativeClause());
  }

  boolean hasIndex(String name) {
    return entries.stream().anyMatch(entry -> entry.name.equalsIgnoreCase(name));
  }

  boolean hasForeignKey(String name) {
    return foreignKeys.stream().anyMatch(key -> key.name().equalsIgnoreCase(name));
  }

  boolean dropIndex(String name) {
    return entries.removeIf(entry -> entry.name.equalsIgnoreCase(name));
  }

  boolean dropUniqueKey(String name) {
    return entries.removeIf(entry -> entry.isUnique() && entry.name.equalsIgnoreCase(name));
  }

  boolean dropForeignKey(String name) {
    return foreignKeys.removeIf(key -> key.name().equalsIgnoreCase(name));
  }

  void dropForeignKeys() {
    foreignKeys.clear();
  }

  /** All at once, by the old names in lower case. */
  void renameIndexes(Map<String, String> names) {
    entries.replaceAll(
        entry -> {
          String name = names.get(entry.name.toLowerCase(Locale.ROOT));
          return name == null
              ? entry
              : new Entry(name, entry.kind, entry.parts, entry.formula, entry.options, false);
        });
  }

  /** Follows the columns to their new names; one that has none is gone. */
  void follow(Map<String, String> names) {
    for (int i = entries.size() - 1; i >= 0; i--) {
      Entry entry = entries.get(i);
      List<Index.Part> parts =
          entry.parts.stream()
              .filter(part -> names.containsKey(part.column()))
              .map(part -> named(part, requireNonNull(names.get(part.column()))))
              .toList();
      if (parts.isEmpty() && !entry.parts.isEmpty()) {
        entries.remove(i);
      } else {
        entries.set(i, entry.with(entry.name, parts, Draft.renamedIn(entry.formula, names)));
      }
    }
    foreignKeys.replaceAll(
        key ->
            own(
                key,
                key.name(),
                key.columns().stream().map(c -> names.getOrDefault(c, c)).toList()));
  }

  /** The names that the server has made up for foreign keys go with the table's. */
  void renameTable(String old, String name) {
    foreignKeys.replaceAll(
        key ->
            key.name().startsWith(old + GENERATED_NAME)
                ? own(key, name + key.name().substring(old.length()), key.columns())
                : key);
  }

  /** The highest number in the names that the server has made up for foreign keys. */
  int lastNumber(String table) {
    String start = table + GENERATED_NAME;
    return foreignKeys.stream()
        .map(ForeignKey::name)
        .filter(
            name ->
                name.startsWith(start) && name.substring(start.length()).matches("[1-9]\\d{0,8}"))
        .mapToInt(name -> Integer.parseInt(name.substring(start.length())))
        .max()
        .orElse(0);
  }

  /** Adds all of one statement's keys. {@code spelt} gives a column's name as it was declared. */
  void add(List<DeclaredKey> declared, String table, int lastNumber, UnaryOperator<String> spelt) {
    int number = lastNumber;
    for (DeclaredKey key : declared) {
      List<Index.Part> parts =
          key.parts().stream().map(part -> named(part, spelt.apply(part.column()))).toList();
      ForeignKey reference = key.reference();
      if (reference != null) {
        String name =
            reference.name().isEmpty() ? table + GENERATED_NAME + ++number : reference.name();
        foreignKeys.add(own(reference, name, parts.stream().map(Index.Part::column).toList()));
      }
      String kind =
          switch (key.type()) {
            case PLAIN, FOREIGN -> "KEY";
            default -> key.type() + " KEY";
          };
      String name = key.type() == DeclaredKey.Type.PRIMARY ? PRIMARY : key.name();
      addUnlessServed(
          new Entry(name, kind, parts, key.formula(), key.hashed() ? HASH : "", reference != null));
    }
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      if (entry.name.isEmpty()) {
        entries.set(i, entry.with(freeName(entry), entry.parts, entry.formula));
      }
    }
  }

  /** Drops prefixes that cover their whole column, and marks the keys that MariaDB must hash. */
  void fit(Function<String, RawType> types, Predicate<List<Index.Part>> needsHash) {
    entries.replaceAll(
        entry -> {
          List<Index.Part> parts =
              entry.parts.stream().map(part -> fitted(part, types.apply(part.column()))).toList();
          boolean hashes =
              entry.kind.equals("UNIQUE KEY") && !parts.isEmpty() && needsHash.test(parts);
          String options = entry.options;
          if (hashes && !options.contains(HASH)) {
            options = HASH + options;
          }
          if (hashes) {
            // A hash has no order.
            parts =
                parts.stream()
                    .map(part -> new Index.Part(part.column(), false, part.prefix()))
                    .toList();
          }
          return new Entry(entry.name, entry.kind, parts, entry.formula, options, entry.implied);
        });
  }

  /** Gives a plain index the prefix to which the server cuts a column that is too long for it. */
  void shorten(ToIntFunction<String> prefixes) {
    entries.replaceAll(
        entry -> {
          if (!entry.kind.equals("KEY")
              || entry.parts.size() != 1
              || entry.parts.get(0).prefix() != 0) {
            return entry;
          }
          Index.Part part = entry.parts.get(0);
          Index.Part cut =
              new Index.Part(part.column(), part.descending(), prefixes.applyAsInt(part.column()));
          return entry.with(entry.name, List.of(cut), entry.formula);
        });
  }

  /** MariaDB decides anew at each ALTER whether a key needs its hash. */
  void forgetHashes() {
    entries.replaceAll(
        entry ->
            new Entry(
                entry.name,
                entry.kind,
                entry.parts,
                entry.formula,
                entry.options.replace(HASH, ""),
                entry.implied));
  }

  List<String> primaryColumns() {
    return entries.stream()
        .filter(entry -> entry.name.equals(PRIMARY))
        .flatMap(entry -> entry.parts.stream().map(Index.Part::column))
        .toList();
  }

  Set<String> implied() {
    return entries.stream().filter(Entry::implied).map(Entry::name).collect(Collectors.toSet());
  }

  @Nullable Index primaryKey(TableName table) {
    return entries.stream()
        .filter(entry -> entry.name.equals(PRIMARY))
        .findFirst()
        .map(entry -> index(entry, table))
        .orElse(null);
  }

  List<Index> indexes(TableName table) {
    return entries.stream()
        .filter(entry -> !entry.name.equals(PRIMARY))
        .map(entry -> index(entry, table))
        .toList();
  }

  List<ForeignKey> foreignKeys() {
    return List.copyOf(foreignKeys);
  }

  private void addUnlessServed(Entry added) {
    for (Entry earlier : List.copyOf(entries)) {
      if (earlier.implied && serves(added, earlier)) {
        entries.remove(earlier);
      } else if (added.implied && serves(earlier, added)) {
        return;
      }
    }
    // If the name was free, the server had dropped an implied index that was not known to be one.
    if (!added.name.isEmpty()) {
      dropIndex(added.name);
    }
    entries.add(added);
  }

  private static boolean serves(Entry index, Entry implied) {
    return index.isPortable()
        && index.parts.size() >= implied.parts.size()
        && IntStream.range(0, implied.parts.size())
            .allMatch(
                i ->
                    index.parts.get(i).prefix() == 0
                        && index.parts.get(i).column().equals(implied.parts.get(i).column()));
  }

  private String freeName(Entry unnamed) {
    String base = unnamed.parts.isEmpty() ? "functional_index" : unnamed.parts.get(0).column();
    boolean mayHaveLeft =
        foreignKeys.stream().anyMatch(key -> key.columns().get(0).equals(base))
            && entries.stream()
                .anyMatch(old -> old.name.equals(base) && !old.isUnique() && serves(unnamed, old));
    if (unnamed.isUnique() && mayHaveLeft) {
      throw new UnclearException("the log does not tell the name of its new unique key");
    }
    String name = base;
    for (int number = 2; hasIndex(name) || name.equalsIgnoreCase(PRIMARY); number++) {
      name = base + "_" + number;
    }
    return name;
  }

  private static Index.Part fitted(Index.Part part, RawType type) {
    boolean whole =
        type.name().matches("(var)?(char|binary)")
            ? part.prefix() >= type.size()
            : !type.name().matches(".*(text|blob)|json");
    return whole ? new Index.Part(part.column(), part.descending(), 0) : part;
  }

  private static Index index(Entry entry, TableName table) {
    String list =
        entry.parts.isEmpty()
            ? entry.formula
            : entry.parts.stream()
                .map(
                    part ->
                        MySqlSyntax.backticked(part.column())
                            + (part.prefix() == 0 ? "" : "(" + part.prefix() + ")")
                            + (part.descending() ? " DESC" : ""))
                .collect(joining(","));
    String name = entry.name.equals(PRIMARY) ? "" : " " + MySqlSyntax.backticked(entry.name);
    String sql = TableDdl.addingTo(table) + entry.kind + name + " (" + list + ")" + entry.options;
    return new Index(entry.name, entry.isUnique(), entry.parts, entry.isPortable(), sql);
  }

  private static Index.Part named(Index.Part part, String column) {
    return new Index.Part(column, part.descending(), part.prefix());
  }

  private static ForeignKey own(ForeignKey key, String name, List<String> columns) {
    return new ForeignKey(
        name,
        columns,
        key.parent(),
        key.parentColumns(),
        key.onDelete(),
        key.onUpdate(),
        key.nativeClause());
  }
}
