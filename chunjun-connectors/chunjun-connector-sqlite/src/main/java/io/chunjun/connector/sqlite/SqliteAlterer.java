package io.chunjun.connector.sqlite;

import io.chunjun.connector.jdbc.dialect.TableAlterer;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.RawType;
import io.chunjun.core.type.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** SQLite's ALTER TABLE, and a {@link Rebuild} for all that it cannot do. */
final class SqliteAlterer extends TableAlterer {
  private final SqliteSession session;

  SqliteAlterer(SqliteSession session, SqliteEditor editor) {
    super(session, editor);
    this.session = session;
  }

  @Override
  public void addColumn(Table table, NewTable model, String column) throws SQLException {
    String definition = String.join(" ", addedClauses(table, model, column));
    ColumnDefault given = column(model.model(), column).details().defaultValue();
    if (given != null && given.form() == ColumnDefault.Form.NOW) {
      // ADD COLUMN takes only constants.
      run(new Rebuild(session, table).addColumn(definition));
    } else {
      alter(table, "ADD COLUMN " + definition);
    }
  }

  @Override
  public void retypeColumn(Table table, NewTable model, String column) throws SQLException {
    Column old = column(table, column);
    String type = type(model, column);
    if (type.equalsIgnoreCase(old.raw().declaration())) {
      return;
    }
    Rebuild rebuild =
        new Rebuild(session, table)
            .setType(old.name(), type)
            .setValue(old.name(), converted(table, old, type))
            .remove("DEFAULT", clause -> old.name().equals(clause.column()));
    defaultAfterRetyping(table, model, column)
        .filter(sql -> !old.isGenerated())
        .ifPresent(sql -> rebuild.addClause(old.name(), "DEFAULT " + sql));
    if (old.details().nextNumber() != null
        && CreateText.of(table).filter(CreateText::autoincrements).isPresent()) {
      // Only an INTEGER can be AUTOINCREMENT.
      rebuild.remove("PRIMARY", clause -> true).addConstraint(primaryKey(List.of(old.name())));
    }
    if (!hasRows(table) && old.type().kind() != column(model.model(), column).type().kind()) {
      rebuild.remove("CHECK", clause -> mentions(clause.text(), column));
    }
    run(rebuild);
  }

  /** The row id of a table without AUTOINCREMENT is not worth calling a numbering. */
  @Override
  public void setDefault(Table table, NewTable model, String column) throws SQLException {
    Column old = column(table, column);
    if (!old.isGenerated()) {
      Rebuild rebuild =
          new Rebuild(session, table)
              .remove("DEFAULT", clause -> old.name().equals(clause.column()));
      defaultOf(model, column).ifPresent(sql -> rebuild.addClause(old.name(), "DEFAULT " + sql));
      run(rebuild);
    }
  }

  @Override
  public void setNullable(Table table, String column) throws SQLException {
    String name = column(table, column).name();
    run(new Rebuild(session, table).remove("NOT", clause -> name.equals(clause.column())));
  }

  @Override
  public void setRequired(Table table, String column) throws SQLException {
    Column old = column(table, column);
    if (old.nullable()) {
      run(new Rebuild(session, table).addClause(old.name(), "NOT NULL"));
    }
  }

  @Override
  public void dropColumn(Table table, String column) throws SQLException {
    Rebuild rebuild = new Rebuild(session, table);
    for (String keyword : List.of("UNIQUE", "CHECK", "FOREIGN")) {
      rebuild.remove(
          keyword, clause -> column.equals(clause.column()) || mentions(firstList(clause), column));
    }
    withoutForeignKeys(
        () -> {
          for (Index index : table.indexes()) {
            String sql = index.nativeSql();
            if (sql != null && mentions(sql.substring(firstGroup(sql).start()), column)) {
              removeIndex(table, index);
            }
          }
          execute(rebuild);
          alter(table, "DROP COLUMN " + quote(column));
        });
  }

  @Override
  public void setPrimaryKey(Table table, List<String> columns) throws SQLException {
    Rebuild rebuild = new Rebuild(session, table).remove("PRIMARY", clause -> true);
    for (String name : columns) {
      Column column = column(table, name);
      if (column.nullable()) {
        rebuild.addClause(column.name(), "NOT NULL");
      }
    }
    run(columns.isEmpty() ? rebuild : rebuild.addConstraint(primaryKey(columns)));
  }

  /** An index without a statement of its own is a constraint in the table's. */
  @Override
  public void dropIndex(Table table, Index index) throws SQLException {
    if (index.nativeSql() != null) {
      super.dropIndex(table, index);
      return;
    }
    Rebuild rebuild =
        new Rebuild(session, table).remove("UNIQUE", clause -> isOn(clause, index.columns()));
    if (rebuild.isEmpty()) {
      super.dropIndex(table, index);
    } else {
      run(rebuild);
    }
  }

  /** SQLite takes a name that differs only in letter case for one in use. */
  @Override
  public void renameTable(Table table, String name) throws SQLException {
    String spare = Catalog.OWN_TABLE_PREFIX + "_renamed";
    atomically(
        () -> {
          super.renameTable(table, spare);
          session.execute("ALTER TABLE " + spare + " RENAME TO " + quote(name));
        });
  }

  @Override
  public List<String> cutOverScript(List<Table> models) throws SQLException {
    List<String> script = new ArrayList<>(super.cutOverScript(models));
    if (!script.isEmpty()) {
      script.addAll(0, List.of("PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE"));
      script.addAll(List.of("COMMIT", "PRAGMA foreign_key_check"));
    }
    return script;
  }

  @Override
  protected List<String> addingForeignKeys(Table model, Map<String, ForeignKey> keys)
      throws SQLException {
    Optional<Table> table = session.inspector().describe(model.name());
    if (table.isEmpty()) {
      return List.of();
    }
    Rebuild rebuild = new Rebuild(session, table.get());
    keys.forEach(
        (name, key) -> {
          if (table.get().foreignKeys().stream().noneMatch(key::joinsSameAs)) {
            rebuild.addConstraint(constraint(name, key));
          }
        });
    return rebuild.isEmpty() ? List.of() : rebuild.statements();
  }

  @Override
  protected List<String> advancingNumbering(Table model) throws SQLException {
    return session.inspector().describe(model.name()).stream()
        .flatMap(table -> SqliteEditor.advancing(table, model, session.syntax()).stream())
        .toList();
  }

  /** What a writer would have stored for the column's value, had it had the new type. */
  private String converted(Table table, Column old, String type) throws SQLException {
    RawType raw = SqliteTypes.parse(type, null);
    ValueType wanted = new SqliteTypes().toValueType(raw);
    Affinity from = Affinity.of(old.raw().name());
    Affinity to = Affinity.of(raw.name());
    String column = quote(old.name());
    if (to == Affinity.TEXT && (from != Affinity.TEXT || wanted.kind() == Kind.DECIMAL)) {
      org.sqlite.Function.create(
          session.connection(), Respelling.NAME, new Respelling(old.type(), wanted));
      return Respelling.NAME + "(" + column + ")";
    } else if (to.prefersNumbers() && !from.prefersNumbers()) {
      refuseIfAny(table, "CAST(CAST(" + column + " AS NUMERIC) AS TEXT) <> " + column, type);
    } else if (to == Affinity.REAL) {
      refuseIfAny(table, "CAST(" + column + " AS REAL) <> " + column, type);
    } else if (old.type().kind() == Kind.DATE && wanted.kind() == Kind.TIMESTAMP) {
      return String.format("iif(%1$s GLOB '????-??-??', %1$s || ' 00:00:00', %1$s)", column);
    }
    return column;
  }

  private void run(Rebuild rebuild) throws SQLException {
    withoutForeignKeys(() -> execute(rebuild));
  }

  private void execute(Rebuild rebuild) throws SQLException {
    if (!rebuild.isEmpty()) {
      for (String statement : rebuild.statements()) {
        session.execute(statement);
      }
    }
  }

  /** With them, dropping the old table would delete its children's rows. */
  private void withoutForeignKeys(Steps steps) throws SQLException {
    session.execute("PRAGMA foreign_keys = OFF");
    try {
      atomically(steps);
    } finally {
      session.execute("PRAGMA legacy_alter_table = OFF");
      session.execute("PRAGMA foreign_keys = " + session.enforcesForeignKeys());
    }
  }

  private String primaryKey(List<String> columns) {
    return "PRIMARY KEY (" + session.syntax().quoteAll(columns) + ")";
  }

  private static boolean isOn(CreateText.Clause clause, List<String> columns) {
    if (clause.column() != null) {
      return columns.equals(List.of(clause.column()));
    }
    String list = firstList(clause);
    long commas = SqlTokens.flat(list).stream().filter(token -> token.text().equals(",")).count();
    return commas + 1 == columns.size() && columns.stream().allMatch(name -> mentions(list, name));
  }

  private static String firstList(CreateText.Clause clause) {
    return clause.tokens().stream()
        .filter(SqlTokens.Token::isGroup)
        .map(SqlTokens.Token::text)
        .findFirst()
        .orElse("");
  }

  private static SqlTokens.Token firstGroup(String sql) {
    return SqlTokens.of(sql).stream().filter(SqlTokens.Token::isGroup).findFirst().orElseThrow();
  }

  private static boolean mentions(String sql, String column) {
    return SqlTokens.flat(sql).stream()
        .anyMatch(token -> !token.text().startsWith("'") && token.name().equalsIgnoreCase(column));
  }
}
