package io.chunjun.connector.sqlite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.sqlite.SqliteInspector.Relation;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.type.RawType;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes one table from SQLite's pragmas and its stored statement. */
final class TableReader {
  private final SqliteSession session;
  private final Relation relation;
  private final String name;
  private final @Nullable CreateText text;
  private final List<NativeFeature> features = new ArrayList<>();

  private record Declared(
      String name, String type, boolean notNull, @Nullable String defaultSql, int keyPosition) {}

  private record Listed(String name, boolean unique, String origin, boolean partial) {}

  private record Indexed(@Nullable String column, boolean descending, String collation) {}

  private record Link(
      int id, String parent, String from, @Nullable String to, String onDelete, String onUpdate) {}

  private TableReader(SqliteSession session, Relation relation, @Nullable CreateText text) {
    this.session = session;
    this.relation = relation;
    this.name = relation.name().name();
    this.text = text;
  }

  static Table read(SqliteSession session, Relation relation) throws SQLException {
    CreateText text =
        relation.type().equals("table")
            ? new CreateText(storedSql(session, relation, "table", relation.name().name()))
            : null;
    return new TableReader(session, relation, text).table();
  }

  private Table table() throws SQLException {
    List<Declared> declared = declared(name);
    List<String> key = keyOf(declared);
    List<Listed> listed =
        session.query(
            "SELECT name, `unique`, origin, partial FROM pragma_index_list(?, ?) ORDER BY seq DESC",
            row ->
                new Listed(
                    row.getString(1), row.getBoolean(2), row.getString(3), row.getBoolean(4)),
            name,
            relation.schema());
    // A primary key that needs no index is the rowid.
    boolean rowid =
        text != null
            && key.size() == 1
            && listed.stream().noneMatch(index -> index.origin.equals("pk"));
    List<Column> columns = new ArrayList<>();
    for (Declared column : declared) {
      columns.add(column(column, rowid && column.keyPosition > 0 ? nextNumber(column.name) : null));
    }
    List<Index> indexes = new ArrayList<>();
    for (Listed index : listed) {
      Index described = index(index, columns);
      if (!index.origin.equals("pk")) {
        indexes.add(described);
      }
    }
    List<ForeignKey> foreignKeys = List.of();
    if (text != null) {
      foreignKeys = foreignKeys(text);
      features.add(text.asFeature());
      text.clauses("CHECK").forEach(check -> list(check.text().replaceAll("\\s+", " ")));
      text.clauses("CONFLICT")
          .forEach(
              clause ->
                  list(
                      clause.text()
                          + (clause.column() == null ? "" : " of column " + clause.column())));
    }
    return new Table(
        relation.name(),
        SqliteTypes.ENGINE,
        relation.type().equals("view"),
        columns,
        key.isEmpty() ? null : Index.key(name + "_pkey", key),
        indexes,
        foreignKeys,
        List.copyOf(features),
        null,
        text != null && session.isSource() ? number("SELECT count(*) FROM " + quoted()) : -1,
        -1);
  }

  private List<Declared> declared(String table) throws SQLException {
    return session.query(
        "SELECT name, type, `notnull`, dflt_value, pk FROM pragma_table_xinfo(?, ?) WHERE hidden <>"
            + " 1 ORDER BY cid",
        row ->
            new Declared(
                row.getString(1),
                row.getString(2),
                row.getBoolean(3),
                row.getString(4),
                row.getInt(5)),
        table,
        relation.schema());
  }

  private Column column(Declared declared, @Nullable BigInteger nextNumber) {
    String collation =
        clause(declared, "COLLATE")
            .map(clause -> clause.tokens().get(1).name().toUpperCase(Locale.ROOT))
            .filter(given -> !given.equals("BINARY"))
            .orElse(null);
    // In a strict table ANY has no affinity, like a column without a type elsewhere.
    boolean any = relation.strict() && declared.type.equalsIgnoreCase("any");
    RawType raw = SqliteTypes.parse(any ? "" : declared.type, collation);
    ColumnDetails details =
        new ColumnDetails(
            Defaults.parse(declared.defaultSql, new SqliteTypes().toValueType(raw).kind()),
            nextNumber,
            clause(declared, "AS").map(CreateText.Clause::text).orElse(null),
            collation == null ? null : "COLLATE " + collation,
            null);
    // The rowid would turn a NULL into a new number.
    return SqliteTypes.column(declared.name, raw, !declared.notNull && nextNumber == null, details);
  }

  private Optional<CreateText.Clause> clause(Declared column, String word) {
    return text == null ? Optional.empty() : text.clause(column.name, word);
  }

  private BigInteger nextNumber(String column) throws SQLException {
    long last = number("SELECT max(" + session.syntax().quote(column) + ") FROM " + quoted());
    if (requireNonNull(text).autoincrements()) {
      String sequences =
          session.syntax().quote(new TableName(relation.schema(), "sqlite_sequence"));
      last = Math.max(last, number("SELECT max(seq) FROM " + sequences + " WHERE name = ?", name));
    }
    return BigInteger.valueOf(Math.max(0, last)).add(BigInteger.ONE);
  }

  /** An index without native SQL is a constraint in the table's own statement. */
  private Index index(Listed index, List<Column> columns) throws SQLException {
    List<Indexed> indexed =
        session.query(
            "SELECT name, `desc`, upper(coll) FROM pragma_index_xinfo(?, ?) WHERE key ORDER BY"
                + " seqno",
            row -> new Indexed(row.getString(1), row.getBoolean(2), row.getString(3)),
            index.name,
            relation.schema());
    String sql =
        index.origin.equals("c") ? storedSql(session, relation, "index", index.name) : null;
    if (indexed.stream().anyMatch(part -> part.column == null)) {
      return new Index(index.name, index.unique, List.of(), false, sql);
    }
    List<Index.Part> parts =
        indexed.stream()
            .map(part -> new Index.Part(requireNonNull(part.column), part.descending, 0))
            .toList();
    String shown =
        sql != null
            ? index.name
            : parts.stream().map(Index.Part::column).collect(joining("_", name + "_", "_key"));
    for (Indexed part : indexed) {
      Column column = Names.match(requireNonNull(part.column), columns, Column::name).orElseThrow();
      if (!index.partial
          && !part.collation.equals(requireNonNullElse(column.raw().collation(), "BINARY"))) {
        list(
            "COLLATE "
                + part.collation
                + " in "
                + (index.origin.equals("pk") ? "the primary key" : "index " + shown));
      }
    }
    return new Index(shown, index.unique, parts, !index.partial, sql);
  }

  private List<ForeignKey> foreignKeys(CreateText create) throws SQLException {
    List<Link> links =
        session.query(
            "SELECT id, `table`, `from`, `to`, on_delete, on_update FROM pragma_foreign_key_list(?,"
                + " ?) ORDER BY id, seq",
            row ->
                new Link(
                    row.getInt(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4),
                    row.getString(5),
                    row.getString(6)),
            name,
            relation.schema());
    List<String> names = create.foreignKeyNames(name);
    List<ForeignKey> keys = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      // SQLite numbers them from the last.
      int id = names.size() - 1 - i;
      keys.add(
          foreignKey(
              names.get(i),
              links.stream().filter(link -> link.id == id).toList(),
              create.clauses("REFERENCES").get(i)));
    }
    return keys;
  }

  /** The parent and its columns are stored as they were typed, and the columns may be implied. */
  private ForeignKey foreignKey(String keyName, List<Link> links, CreateText.Clause clause)
      throws SQLException {
    Link first = links.get(0);
    TableName typed = new TableName(relation.name().schema(), first.parent);
    List<Declared> ofParent = declared(first.parent);
    List<String> parentColumns =
        first.to == null
            ? keyOf(ofParent)
            : links.stream()
                .map(link -> requireNonNull(link.to))
                .map(to -> Names.match(to, ofParent, Declared::name).map(Declared::name).orElse(to))
                .toList();
    return new ForeignKey(
        keyName,
        links.stream().map(Link::from).toList(),
        session.inspector().find(typed).map(Relation::name).orElse(typed),
        parentColumns,
        first.onDelete,
        first.onUpdate,
        clause.has("DEFERRED") && !clause.has("NOT") ? "DEFERRABLE INITIALLY DEFERRED" : "");
  }

  /** Names something for other engines to list. SQLite itself gets it from the whole statement. */
  private void list(String description) {
    features.add(new NativeFeature(description, NativeFeature.Place.IN_COLUMNS, ""));
  }

  private long number(String query, Object... parameters) throws SQLException {
    return session.query(query, row -> row.getLong(1), parameters).get(0);
  }

  private String quoted() {
    return session.syntax().quote(new TableName(relation.schema(), name));
  }

  private static List<String> keyOf(List<Declared> columns) {
    return columns.stream()
        .filter(column -> column.keyPosition > 0)
        .sorted(Comparator.comparingInt(Declared::keyPosition))
        .map(Declared::name)
        .toList();
  }

  private static String storedSql(Session session, Relation owner, String type, String name)
      throws SQLException {
    String catalog = session.syntax().quote(new TableName(owner.schema(), "sqlite_schema"));
    return session
        .texts("SELECT sql FROM " + catalog + " WHERE type = ? AND name = ?", type, name)
        .get(0);
  }
}
