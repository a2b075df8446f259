package io.chunjun.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.dialect.SchemaEditor;
import io.chunjun.connector.jdbc.dialect.TableAlterer;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.JobContext;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates and changes tables. All of it runs in the session's DDL mode. */
final class MySqlEditor extends SchemaEditor {
  private static final int LONGEST_NAME = 64;
  private static final int LONGEST_COLUMN_COMMENT = 1024;
  private static final int LONGEST_TABLE_COMMENT = 2048;

  /** The variable is read-only, or needs a right, on older servers. */
  private static final Set<Integer> CANNOT_SET = Set.of(1227, 1229, 1238);

  /** No right to drop, or a table that keeps its history. */
  private static final Set<Integer> CANNOT_TRUNCATE = Set.of(1142, 4137);

  private final MySqlSession session;
  private final Defaults defaults;

  /** The options of the table that is being created. */
  private List<String> options = List.of();

  MySqlEditor(MySqlSession session, JobContext context) {
    super(session, new MySqlTypes(), context);
    this.session = session;
    this.defaults = new Defaults(session.version(), session.syntax());
  }

  @Override
  public TableAlterer alterer() {
    return new MySqlAlterer(session, this);
  }

  @Override
  public boolean isNative(Table model) {
    return model.engine().equals(MySqlTypes.ENGINE);
  }

  @Override
  public void create(NewTable table) throws SQLException {
    Table model = table.model();
    Map<String, String> types = new HashMap<>(table.types());
    if (isNative(model)) {
      NativeOptions kept = new NativeOptions(session, model, what -> omit(model, what));
      options = new ArrayList<>(kept.tableOptions());
      for (Column column : model.columns()) {
        if (!types.containsKey(column.name())) {
          types.put(column.name(), kept.type(column));
        }
      }
    } else {
      options =
          new ArrayList<>(
              List.of(
                  "ENGINE=InnoDB ROW_FORMAT=DYNAMIC",
                  NativeOptions.COLLATE + NativeOptions.exactCollation(session)));
      ColumnLayout layout = new ColumnLayout(table);
      types.putAll(layout.types());
      layout
          .narrowed()
          .forEach(
              (column, length) ->
                  omit(
                      model, "room for values longer than " + length + " in key column " + column));
    }
    comment(model, model.comment(), LONGEST_TABLE_COMMENT, "the table")
        .ifPresent(comment -> options.add(0, comment));
    withExplicitDefaults(() -> super.create(new NewTable(model, types)));
  }

  /** Else the first TIMESTAMP column would get a default and an ON UPDATE of its own. */
  void withExplicitDefaults(TableAlterer.Steps steps) throws SQLException {
    tolerating(CANNOT_SET, "SET explicit_defaults_for_timestamp = 1");
    change(steps);
  }

  @Override
  public void drop(List<TableName> tables) throws SQLException {
    change(() -> super.drop(tables));
  }

  /** Without foreign key checks nothing cascades, and TRUNCATE fires no trigger. */
  @Override
  public void clear(List<Table> tables) throws SQLException {
    session.execute(
        "SET @chunjun_checks = @@foreign_key_checks, @chunjun_safe = @@sql_safe_updates");
    session.execute("SET foreign_key_checks = 0, sql_safe_updates = 0");
    try {
      for (Table table : tables) {
        if (tolerating(CANNOT_TRUNCATE, "TRUNCATE TABLE " + name(table))) {
          advanceNumbering(table, table);
        } else {
          super.clear(List.of(table));
        }
      }
    } finally {
      session.execute("SET foreign_key_checks = @chunjun_checks, sql_safe_updates = @chunjun_safe");
    }
  }

  /** A DELETE would fire the table's triggers, which could delete from others. */
  @Override
  public void publish(List<Table> tables, List<Table> stages) throws SQLException {
    List<String> triggered =
        session.texts(
            "SELECT event_object_table FROM information_schema.triggers WHERE trigger_schema ="
                + " DATABASE() AND event_manipulation = 'DELETE'");
    clear(tables.stream().filter(table -> triggered.contains(table.name().name())).toList());
    super.publish(tables, stages);
  }

  @Override
  public void addIndex(Table model, Index index) throws SQLException {
    Table table =
        session.inspector().describe(model.name()).or(() -> rehearsed(model)).orElse(model);
    boolean builtWithTable =
        rehearsed(model).isEmpty()
            && table.indexes().stream()
                .anyMatch(
                    each ->
                        each.name().equals(index.name())
                            && each.parts().equals(index.parts())
                            && each.unique() == index.unique());
    if (!builtWithTable) {
      Optional<Index> fitted =
          new IndexFitter(session.version(), table, what -> omit(model, what)).fit(model, index);
      if (fitted.isPresent()) {
        change(() -> super.addIndex(model, fitted.get()));
      }
    }
  }

  @Override
  protected boolean namesIndexesInSchema() {
    return false;
  }

  @Override
  public void addForeignKey(Table model, ForeignKey key) throws SQLException {
    if (key.onDelete().equals("SET DEFAULT") || key.onUpdate().equals("SET DEFAULT")) {
      omit(model, "foreign key " + key.name() + " (InnoDB cannot SET DEFAULT)");
      return;
    }
    ForeignKeys keys = new ForeignKeys(session, model.name(), key);
    change(
        () ->
            keys.add(
                    shortened(model.name().name() + "_" + key.name(), ""),
                    each -> foreignKey(model, each))
                .ifPresent(cause -> omit(model, "foreign key " + key.name() + " (" + cause + ")")));
  }

  @Override
  public void dropForeignKey(Table table, ForeignKey key) throws SQLException {
    change(
        () ->
            session.execute(
                "ALTER TABLE "
                    + name(table)
                    + " DROP FOREIGN KEY "
                    + session.syntax().quote(key.name())));
  }

  /** Storing a row already moves the counter past it. */
  @Override
  public void advanceNumbering(Table table, Table model) throws SQLException {
    Optional<BigInteger> wanted =
        numbered(table)
            .flatMap(column -> model.column(column.name()))
            .map(column -> column.details().nextNumber());
    if (wanted.isPresent()) {
      change(
          () -> {
            if (wanted.get().compareTo(session.inspector().ddl(table.name()).nextNumber()) > 0) {
              session.execute("ALTER TABLE " + name(table) + " AUTO_INCREMENT = " + wanted.get());
            }
          });
    }
  }

  @Override
  protected Optional<String> numbering(Table model, Column column, String type) {
    return numbered(model)
        .filter(only -> only.name().equals(column.name()))
        .filter(only -> canNumber(type))
        .map(only -> "AUTO_INCREMENT");
  }

  @Override
  protected List<String> elements(NewTable table) {
    Table model = table.model();
    List<String> elements = super.elements(table);
    // A numbered column has to start a key from the beginning.
    numbered(model)
        .filter(column -> canNumber(type(table, column)) && !startsWith(model.primaryKey(), column))
        .flatMap(column -> keyFor(model, column))
        .ifPresent(elements::add);
    return elements;
  }

  @Override
  protected List<String> tableOptions(NewTable table) {
    return options;
  }

  @Override
  protected List<String> columnClauses(NewTable table, Column column) {
    Table model = table.model();
    ColumnDetails details = column.details();
    String type = type(table, column);
    ColumnDefault given = details.defaultValue();
    // The default is left out here, as even a native one can need another spelling.
    ColumnDetails rest =
        new ColumnDetails(
            null, details.nextNumber(), details.generatedAs(), details.nativeClause(), null);
    List<String> clauses = super.columnClauses(table, column.with(rest));
    boolean computed = column.isGenerated() && isNative(model);
    if (computed
        && session.version().mariaDb()
        && clauses.remove("NOT NULL")
        && !String.valueOf(details.generatedAs()).contains("AS ROW")) {
      omit(model, "NOT NULL of column " + column.name());
    }
    // A column's CHECK has to come last.
    int end = clauses.size() - (isNative(model) && details.nativeClause() != null ? 1 : 0);
    comment(model, details.comment(), LONGEST_COLUMN_COMMENT, "column " + column.name())
        .ifPresent(comment -> clauses.add(end, comment));
    if (given != null && !column.isGenerated() && details.nextNumber() == null) {
      (isNative(model)
              ? defaults.ofNative(given, type)
              : defaults.of(column, given, literalOf(column, given), type))
          .ifPresentOrElse(
              sql -> clauses.add(end, "DEFAULT " + sql),
              () -> omit(model, "the default " + given.sql() + " of column " + column.name()));
    }
    if (column.nullable() && !computed && type.toLowerCase(Locale.ROOT).startsWith("timestamp")) {
      clauses.add(end, "NULL");
    }
    return clauses;
  }

  @Override
  protected String primaryKey(Table model, Index key) {
    if (!isNative(model)) {
      return super.primaryKey(model, key);
    }
    return key.nativeSql() != null
        ? definition(model, key)
        : key.parts().stream()
            .map(part -> indexPart(model, part))
            .collect(joining(", ", "PRIMARY KEY (", ")"));
  }

  /** The same engine gets the actions as they were printed, without those that go unsaid. */
  @Override
  protected String foreignKey(Table model, ForeignKey key) {
    String clause = super.foreignKey(model, key);
    // An action has no parenthesis, so the last one ends the parent's columns.
    return isNative(model)
        ? clause.substring(0, clause.lastIndexOf(')') + 2) + key.nativeClause()
        : clause;
  }

  @Override
  protected String indexPart(Table model, Index.Part part) {
    return session.syntax().quote(part.column())
        + (part.prefix() > 0 ? "(" + part.prefix() + ")" : "")
        + (part.descending() ? " DESC" : "");
  }

  @Override
  protected boolean isFreeIndexName(Table model, String name) throws SQLException {
    return !name.equalsIgnoreCase("PRIMARY")
        && (rehearsed(model).isPresent()
            || session.inspector().ddl(model.name()).indexes().stream()
                .noneMatch(index -> index.name().equalsIgnoreCase(name)));
  }

  @Override
  protected boolean fitsAsName(String name) {
    return name.length() <= LONGEST_NAME;
  }

  /** A table numbers one column at most: the one that starts its primary key, else the first. */
  static Optional<Column> numbered(Table table) {
    return table.columns().stream()
        .filter(column -> column.details().nextNumber() != null)
        .min(Comparator.comparing(column -> !startsWith(table.primaryKey(), column)));
  }

  private static boolean canNumber(String type) {
    return type.matches("(?i)(\\w*int|integer|float|double)\\b.*");
  }

  private static boolean startsWith(@Nullable Index index, Column column) {
    return index != null && index.columns().indexOf(column.name()) == 0;
  }

  /** MyISAM and Aria need no such key, and number within groups if there is none. */
  private Optional<String> keyFor(Table model, Column column) {
    boolean needsKey = !isNative(model) || options.contains(NativeOptions.INNODB);
    return model.indexes().stream()
        .filter(index -> isNative(model) && index.nativeSql() != null && startsWith(index, column))
        .findFirst()
        .map(index -> definition(model, index))
        .or(
            () ->
                Optional.of("KEY (" + session.syntax().quote(column.name()) + ")")
                    .filter(key -> needsKey));
  }

  private static String definition(Table model, Index index) {
    return requireNonNull(index.nativeSql()).substring(TableDdl.addingTo(model.name()).length());
  }

  /** The catalog has no room for a long comment, nor for characters beyond utf8mb3. */
  private Optional<String> comment(Table model, @Nullable String text, int longest, String owner) {
    if (text != null
        && (text.length() > longest
            || text.codePoints().anyMatch(Character::isSupplementaryCodePoint))) {
      omit(model, "the comment on " + owner);
      return Optional.empty();
    }
    return Optional.ofNullable(text).map(comment -> "COMMENT " + MySqlSyntax.ddlText(comment));
  }

  /** Returns whether the statement ran. */
  private boolean tolerating(Set<Integer> errors, String sql) throws SQLException {
    try {
      session.execute(sql);
      return true;
    } catch (SQLException e) {
      if (!errors.contains(e.getErrorCode())) {
        throw e;
      }
      return false;
    }
  }

  private void change(TableAlterer.Steps change) throws SQLException {
    session.inspector().forget();
    session.inDdlMode(
        () -> {
          change.run();
          return true;
        });
  }
}
