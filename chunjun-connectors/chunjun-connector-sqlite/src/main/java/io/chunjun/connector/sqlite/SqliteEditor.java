package io.chunjun.connector.sqlite;

import io.chunjun.connector.jdbc.dialect.SchemaEditor;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.connector.jdbc.dialect.TableAlterer;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.type.Kind;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates and changes SQLite tables. An SQLite model is created from its own statement, so nothing
 * in it is lost. Foreign keys go in with the table, as SQLite cannot add them later.
 */
final class SqliteEditor extends SchemaEditor {
  private static final String ROWID_TYPE = "INTEGER";

  private final SqliteSession session;
  private final JobContext context;

  SqliteEditor(SqliteSession session, JobContext context) {
    super(session, new SqliteTypes(), context);
    this.session = session;
    this.context = context;
  }

  @Override
  public TableAlterer alterer() {
    return new SqliteAlterer(session, this);
  }

  @Override
  public boolean isNative(Table model) {
    return CreateText.of(model).isPresent();
  }

  @Override
  public boolean enforcesForeignKeys() {
    return session.enforcesForeignKeys();
  }

  @Override
  public void create(NewTable table) throws SQLException {
    Optional<CreateText> own = CreateText.of(table.model());
    if (own.isPresent()) {
      session.execute(own.get().rewritten(table));
    } else {
      super.create(table);
    }
  }

  @Override
  public void clear(List<Table> tables) throws SQLException {
    session.execute("BEGIN IMMEDIATE");
    try {
      super.clear(tables);
      session.execute("COMMIT");
    } catch (SQLException e) {
      try {
        session.execute("ROLLBACK");
      } catch (SQLException alreadyRolledBack) {
        e.addSuppressed(alreadyRolledBack);
      }
      throw e;
    }
  }

  @Override
  public void addIndex(Table model, Index index) throws SQLException {
    String exists = "SELECT 1 FROM pragma_index_list(?) WHERE name = ? COLLATE NOCASE";
    if (!isNative(model)
        || (index.nativeSql() != null
            && session.texts(exists, model.name().name(), index.name()).isEmpty())) {
      super.addIndex(model, index);
    }
  }

  @Override
  protected boolean addsForeignKeys() {
    return false;
  }

  @Override
  public void addForeignKey(Table model, ForeignKey key) throws SQLException {
    if (described(model).foreignKeys().stream().noneMatch(key::joinsSameAs)) {
      omit(model, "foreign key " + key.name() + " (SQLite cannot add one to an existing table)");
    }
  }

  @Override
  public void dropForeignKey(Table table, ForeignKey key) throws SQLException {
    throw new SQLException(
        "SQLite cannot take one off; remove the setting foreign_keys from the target");
  }

  @Override
  public void complete(Table model) throws SQLException {
    if (isNative(model)) {
      // An index can look like a constraint that is there already, and yet differ in its collation.
      for (Index index : model.indexes()) {
        addIndex(model, index);
      }
    }
    checkForeignKeys(model);
  }

  /** Nothing has checked them during the load. */
  private void checkForeignKeys(Table model) throws SQLException {
    List<String> broken;
    try {
      broken =
          session.texts(
              """
              SELECT count(*) || ' of its rows refer by (' || (
                  SELECT group_concat(k.`from`, ', ') FROM pragma_foreign_key_list(?1) k WHERE k.id = c.fkid
                ) || ') to no row of ' || c.parent
              FROM pragma_foreign_key_check(?1) c GROUP BY c.fkid\
              """,
              model.name().name());
    } catch (SQLException e) {
      if (!SqlErrors.message(e).contains("foreign key mismatch")) {
        throw e;
      }
      context.note(
          "The foreign keys of "
              + model.name()
              + " are not checked: SQLite needs a unique index on the columns that each refers"
              + " to.");
      return;
    }
    if (!broken.isEmpty()) {
      throw new SQLException(
          String.join(", and ", broken)
              + ". PRAGMA foreign_key_check lists them; correct or delete them");
    }
  }

  /** SQLite numbers past the highest row by itself; only AUTOINCREMENT remembers deleted ones. */
  @Override
  public void advanceNumbering(Table table, Table model) throws SQLException {
    for (String statement : advancing(table, model, session.syntax())) {
      session.execute(statement);
    }
  }

  static List<String> advancing(Table table, Table model, Syntax syntax) {
    Index key = table.primaryKey();
    if (key == null || CreateText.of(table).filter(CreateText::autoincrements).isEmpty()) {
      return List.of();
    }
    Optional<BigInteger> next =
        model.column(key.columns().get(0)).map(column -> column.details().nextNumber());
    if (next.isEmpty()) {
      return List.of();
    }
    BigInteger last = next.get().subtract(BigInteger.ONE).min(BigInteger.valueOf(Long.MAX_VALUE));
    return Stream.of(
            "INSERT INTO sqlite_sequence SELECT %1$s, 0 WHERE NOT EXISTS (SELECT 1 FROM"
                + " sqlite_sequence WHERE name = %1$s)",
            "UPDATE sqlite_sequence SET seq = %2$s WHERE name = %1$s AND seq < %2$s")
        .map(form -> String.format(form, syntax.text(table.name().name()), last))
        .toList();
  }

  @Override
  protected Optional<String> numbering(Table model, Column column, String type) {
    return isNumberedKey(model, column) && type.equalsIgnoreCase(ROWID_TYPE)
        ? Optional.of("PRIMARY KEY AUTOINCREMENT")
        : Optional.empty();
  }

  @Override
  protected boolean isFreeIndexName(Table model, String name) throws SQLException {
    return session
        .texts("SELECT 1 FROM sqlite_schema WHERE name = ? COLLATE NOCASE", name)
        .isEmpty();
  }

  /**
   * An unsigned 64-bit key could not number its rows as text, and is in practice far below 2^63.
   */
  @Override
  protected String type(NewTable table, Column column) {
    return isNumberedKey(table.model(), column) && !table.types().containsKey(column.name())
        ? ROWID_TYPE
        : super.type(table, column);
  }

  @Override
  protected List<String> elements(NewTable table) {
    Table model = table.model();
    List<String> elements = super.elements(table);
    Index key = model.primaryKey();
    if (key != null
        && model.columns().stream()
            .anyMatch(c -> numbering(model, c, type(table, c)).isPresent())) {
      elements.remove(primaryKey(model, key));
    }
    model.foreignKeys().forEach(foreign -> elements.add(foreignKey(model, foreign).strip()));
    // SQLite keeps no text from before the parenthesis.
    comment(model, model.comment(), "the table's comment")
        .ifPresent(comment -> elements.set(0, comment + "\n  " + elements.get(0)));
    return elements;
  }

  @Override
  protected List<String> columnClauses(NewTable table, Column column) {
    List<String> clauses = super.columnClauses(table, column);
    if (!column.type().labels().isEmpty()) {
      omit(table.model(), "the list of values that column " + column.name() + " allows");
    }
    comment(table.model(), column.details().comment(), "the comment of column " + column.name())
        .ifPresent(clauses::add);
    return clauses;
  }

  @Override
  protected Optional<String> defaultValue(Column column, ColumnDefault given, String type) {
    return given.form() == ColumnDefault.Form.NOW && column.type().kind() == Kind.INSTANT
        ? Optional.of("(" + Defaults.NOW_IN_UTC + ")")
        : super.defaultValue(column, given, type);
  }

  private Optional<String> comment(Table model, @Nullable String comment, String what) {
    if (comment == null || comment.isEmpty()) {
      return Optional.empty();
    } else if (comment.contains("*/") || comment.indexOf(0) >= 0) {
      omit(model, what);
      return Optional.empty();
    }
    return Optional.of("/* " + comment + " */");
  }

  private Table described(Table model) throws SQLException {
    return session
        .inspector()
        .describe(model.name())
        .orElseThrow(() -> new SQLException("the table is gone"));
  }

  private static boolean isNumberedKey(Table model, Column column) {
    Index key = model.primaryKey();
    return column.details().nextNumber() != null
        && !column.isGenerated()
        && key != null
        && key.columns().equals(List.of(column.name()));
  }
}
