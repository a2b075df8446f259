package io.chunjun.connector.sqlite;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.jdbc.dialect.Inspector;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads SQLite's catalog. A schema is the main database or an attached one. */
final class SqliteInspector implements Inspector {
  private static final String RELATIONS =
      " FROM pragma_table_list WHERE schema = ? COLLATE NOCASE AND name NOT LIKE 'sqlite\\_%'"
          + " ESCAPE '\\'";

  private final SqliteSession session;

  /** A table, view, virtual table or shadow table, under its real name. */
  record Relation(TableName name, String type, boolean strict) {
    String schema() {
      return schemaOr(name.schema());
    }
  }

  SqliteInspector(SqliteSession session) {
    this.session = session;
  }

  @Override
  public String identity() {
    return session.identity();
  }

  @Override
  public List<String> schemaNames() throws SQLException {
    return session.texts("SELECT name FROM pragma_database_list");
  }

  @Override
  public List<String> tableNames(@Nullable String schema) throws SQLException {
    return names(schema, "table");
  }

  @Override
  public List<String> viewNames(@Nullable String schema) throws SQLException {
    return names(schema, "view");
  }

  @Override
  public Optional<Table> describe(TableName name) throws SQLException {
    Optional<Relation> found = find(name);
    return found.isEmpty() ? Optional.empty() : Optional.of(TableReader.read(session, found.get()));
  }

  @Override
  public List<String> otherObjects() throws SQLException {
    List<String> objects = new ArrayList<>();
    names(null, "view").forEach(name -> objects.add("view " + name));
    names(null, "virtual").forEach(name -> objects.add("virtual table " + name));
    objects.addAll(
        session.texts(
            "SELECT 'trigger ' || name || ' on ' || tbl_name FROM sqlite_schema WHERE type ="
                + " 'trigger' ORDER BY name"));
    return objects;
  }

  @Override
  public List<TableName> referrers(Table table) throws SQLException {
    return session.query(
        """
        SELECT DISTINCT t.name FROM pragma_table_list t, pragma_foreign_key_list(t.name, t.schema) k
        WHERE t.schema = ? COLLATE NOCASE AND t.type = 'table' AND k.`table` = ? COLLATE NOCASE
        ORDER BY 1\
        """,
        row -> new TableName(table.name().schema(), row.getString(1)),
        schemaOr(table.name().schema()),
        table.name().name());
  }

  /** Whether a unique index of the table takes different texts for equal. */
  boolean hasLooseKey(TableName table) throws SQLException {
    return !session
        .texts(
            """
            SELECT 1 FROM pragma_index_list(?1, ?2) i, pragma_index_xinfo(i.name, ?2) c
            WHERE i.`unique` AND c.key AND upper(c.coll) <> 'BINARY'\
            """,
            table.name(),
            schemaOr(table.schema()))
        .isEmpty();
  }

  /** SQLite ignores the case of ASCII letters in names. */
  Optional<Relation> find(TableName name) throws SQLException {
    return session
        .query(
            "SELECT name, type, strict" + RELATIONS + " AND name = ? COLLATE NOCASE",
            row ->
                new Relation(
                    new TableName(name.schema(), row.getString(1)),
                    row.getString(2),
                    row.getBoolean(3)),
            schemaOr(name.schema()),
            name.name())
        .stream()
        .findFirst();
  }

  private List<String> names(@Nullable String schema, String type) throws SQLException {
    return session.texts(
        "SELECT name" + RELATIONS + " AND type = ? ORDER BY name", schemaOr(schema), type);
  }

  private static String schemaOr(@Nullable String schema) {
    return requireNonNullElse(schema, "main");
  }
}
