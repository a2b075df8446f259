package io.chunjun.connector.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ColumnDefault;
import io.chunjun.core.catalog.ColumnDetails;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.catalog.NativeFeature;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.RawTypeConverter;
import io.chunjun.core.catalog.Rehearsal;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Changes a database's tables; see {@link Catalog} for what each change means. The defaults are
 * standard SQL. The same engine gets a model's own declarations, another gets mapped ones, and
 * whatever it cannot get is reported.
 */
public abstract class SchemaEditor {
  private final Session session;
  private final RawTypeConverter types;
  private final JobContext context;
  private final Rehearser rehearser;

  protected SchemaEditor(Session session, RawTypeConverter types, JobContext context) {
    this.session = session;
    this.types = types;
    this.context = context;
    this.rehearser = new Rehearser(session, types);
  }

  /** Whether the model's declarations and native features work here as they are. */
  public abstract boolean isNative(Table model);

  public abstract void advanceNumbering(Table table, Table model) throws SQLException;

  /** The clause that makes a column number its rows, or nothing if it cannot here. */
  protected abstract Optional<String> numbering(Table model, Column column, String type);

  /** Whether an index of this table can take the name. */
  protected abstract boolean isFreeIndexName(Table model, String name) throws SQLException;

  public TableAlterer alterer() {
    return new TableAlterer(session, this);
  }

  public boolean enforcesForeignKeys() {
    return true;
  }

  /** Creates the table itself. If this fails, there must be no new table. */
  public void create(NewTable table) throws SQLException {
    Table model = table.model();
    Stream.concat(Stream.of(model.name().name()), model.columnNames().stream())
        .filter(name -> !fitsAsName(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new RefusedException(
                  "The name \""
                      + name
                      + "\" in table "
                      + model.name()
                      + " is too long for the target. Rename it, or copy the table with a job"
                      + " file.");
            });
    listOmissions(model);
    runFeatures(model, NativeFeature.Place.BEFORE_CREATE);
    String options = String.join(" ", tableOptions(table));
    String elements = String.join(",\n  ", elements(table));
    session.execute("CREATE TABLE " + name(model) + " (\n  " + elements + "\n) " + options);
  }

  /** Runs right after {@link #create}, for comments and the like. */
  public void afterCreate(NewTable table) throws SQLException {
    runFeatures(table.model(), NativeFeature.Place.AFTER_CREATE);
  }

  /** Whether foreign keys are added after the load, and not declared with the table. */
  protected boolean addsForeignKeys() {
    return enforcesForeignKeys();
  }

  public final Rehearsal rehearse(List<NewTable> tables) throws SQLException {
    return rehearser.run(this, tables);
  }

  /** In a rehearsal, the table that the model would have become. */
  protected final Optional<Table> rehearsed(Table model) {
    return rehearser.tableOf(model);
  }

  /** Whether an index needs a name that no other table's has. */
  protected boolean namesIndexesInSchema() {
    return true;
  }

  /** The name under which the catalog knows a type that DDL calls so. */
  protected String typeName(String declared) {
    return declared;
  }

  public boolean isReadyFor(Table table, Table model) {
    return true;
  }

  public void makeReady(Table table, Table model) throws SQLException {}

  public void drop(List<TableName> tables) throws SQLException {
    for (TableName table : tables) {
      session.execute("DROP TABLE " + session.syntax().quote(table));
    }
  }

  /** Children come before their parents in the list. */
  public void clear(List<Table> tables) throws SQLException {
    for (Table table : tables) {
      session.execute("DELETE FROM " + name(table));
    }
  }

  /** Runs inside a transaction, on a connection for writing. */
  public void publish(List<Table> tables, List<Table> stages) throws SQLException {
    for (int i = tables.size() - 1; i >= 0; i--) {
      session.execute("DELETE FROM " + name(tables.get(i)));
    }
    refill(tables, stages, "");
  }

  protected final void refill(List<Table> tables, List<Table> stages, String clause)
      throws SQLException {
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(i);
      String columns =
          session
              .syntax()
              .quoteAll(
                  stages.get(i).columnNames().stream()
                      .filter(name -> table.column(name).filter(Column::isGenerated).isEmpty())
                      .toList());
      session.execute(
          "INSERT INTO "
              + name(table)
              + " ("
              + columns
              + ") "
              + clause
              + " SELECT "
              + columns
              + " FROM "
              + name(stages.get(i)));
    }
  }

  public void addIndex(Table model, Index index) throws SQLException {
    String nativeSql = index.nativeSql();
    if (isNative(model) && nativeSql != null) {
      runNative(nativeSql);
    } else if (index.portable()) {
      String parts =
          index.parts().stream().map(part -> indexPart(model, part)).collect(joining(", "));
      String name = session.syntax().quote(freeIndexName(model, index.name()));
      session.execute(
          "CREATE "
              + (index.unique() ? "UNIQUE " : "")
              + "INDEX "
              + name
              + " ON "
              + name(model)
              + " ("
              + parts
              + ")");
    } else {
      omit(model, (index.unique() ? "unique index " : "index ") + index.name());
    }
  }

  public void addForeignKey(Table model, ForeignKey key) throws SQLException {
    session.execute(addingForeignKey(model, key));
  }

  public void dropForeignKey(Table table, ForeignKey key) throws SQLException {
    session.execute(
        "ALTER TABLE " + name(table) + " DROP CONSTRAINT " + session.syntax().quote(key.name()));
  }

  public void complete(Table model) throws SQLException {
    runFeatures(model, NativeFeature.Place.AFTER_LOAD);
  }

  /** The column definitions and table constraints. */
  protected List<String> elements(NewTable table) {
    Table model = table.model();
    List<String> elements = new ArrayList<>();
    model.columns().forEach(column -> elements.add(String.join(" ", columnClauses(table, column))));
    Index key = model.primaryKey();
    if (key != null) {
      elements.add(primaryKey(model, key));
    }
    elements.addAll(nativeSql(model, NativeFeature.Place.IN_COLUMNS));
    return elements;
  }

  /** The clauses after the column list. */
  protected List<String> tableOptions(NewTable table) {
    return nativeSql(table.model(), NativeFeature.Place.AFTER_COLUMNS);
  }

  /** The user's choice of type, else the model's own on the same engine, else the mapped one. */
  protected String type(NewTable table, Column column) {
    String chosen = table.types().get(column.name());
    if (chosen != null) {
      return chosen;
    }
    return isNative(table.model()) ? nativeType(column) : types.toRawType(column);
  }

  /** The column's own type, with its character set and collation. */
  protected String nativeType(Column column) {
    return column.raw().declaration();
  }

  /** The parts of a column definition, in a list that a dialect can add to. */
  protected List<String> columnClauses(NewTable table, Column column) {
    Table model = table.model();
    ColumnDetails details = column.details();
    String type = type(table, column);
    rehearser.declare(column, type);
    List<String> clauses = new ArrayList<>(List.of(session.syntax().quote(column.name()), type));
    if (details.generatedAs() != null && isNative(model)) {
      clauses.add(details.generatedAs());
    } else if (details.generatedAs() != null) {
      omit(model, "the formula of column " + column.name() + " (its values are copied)");
    } else if (details.nextNumber() != null) {
      numbering(model, column, type)
          .ifPresentOrElse(
              clauses::add, () -> omit(model, "the numbering of column " + column.name()));
    } else if (details.defaultValue() != null) {
      ColumnDefault given = details.defaultValue();
      (isNative(model) && !table.types().containsKey(column.name())
              ? Optional.of(given.sql())
              : defaultValue(column, given, type))
          .or(() -> Optional.of(given.sql()).filter(sql -> isNative(model)))
          .ifPresentOrElse(
              sql -> clauses.add("DEFAULT " + sql),
              () -> omit(model, "the default " + given.sql() + " of column " + column.name()));
    }
    if (!column.nullable()) {
      clauses.add("NOT NULL");
    }
    if (details.nativeClause() != null && isNative(model)) {
      clauses.add(details.nativeClause());
    } else if (details.nativeClause() != null) {
      omit(model, details.nativeClause() + " of column " + column.name());
    }
    return clauses;
  }

  /** Another engine's default as an expression here, if it has one. */
  protected Optional<String> defaultValue(Column column, ColumnDefault given, String type) {
    if (given.form() == ColumnDefault.Form.NOW) {
      return switch (column.type().kind()) {
        case DATE -> Optional.of("CURRENT_DATE");
        case TIME -> Optional.of("CURRENT_TIME");
        case TIMESTAMP, INSTANT -> Optional.of("CURRENT_TIMESTAMP");
        default -> Optional.empty();
      };
    }
    return literalOf(column, given).flatMap(value -> session.syntax().literal(value, column));
  }

  /** The boxed value of a literal default, if it is an ordinary value of the column's kind. */
  protected static Optional<Object> literalOf(Column column, ColumnDefault given) {
    String text = given.literal();
    Kind kind = column.type().kind();
    if (text == null || kind == Kind.BYTES) {
      return Optional.ofNullable(text).map(HexFormat.of()::parseHex);
    }
    try {
      return Optional.ofNullable(
          new Coercion(ValueType.of(Kind.TEXT), ValueType.of(kind), FitPolicy.EXACT).apply(text));
    } catch (MisfitException e) {
      return Optional.empty();
    }
  }

  protected String primaryKey(Table model, Index key) {
    return "PRIMARY KEY (" + session.syntax().quoteAll(key.columns()) + ")";
  }

  protected String indexPart(Table model, Index.Part part) {
    return session.syntax().quote(part.column()) + (part.descending() ? " DESC" : "");
  }

  protected String foreignKey(Table model, ForeignKey key) {
    Syntax syntax = session.syntax();
    return String.format(
        "CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s %s",
        syntax.quote(shortened(key.name(), "")),
        syntax.quoteAll(key.columns()),
        syntax.quote(key.parent()),
        syntax.quoteAll(key.parentColumns()),
        key.onDelete(),
        key.onUpdate(),
        isNative(model) ? key.nativeClause() : "");
  }

  /** Whether the database keeps a name whole. */
  protected boolean fitsAsName(String name) {
    return true;
  }

  /** Runs a native statement. A dialect lets it pass if what it creates exists already. */
  protected void runNative(String sql) throws SQLException {
    session.execute(sql);
  }

  /** Tells the user of something that the copy lacks. */
  protected final void omit(Table model, String what) {
    context.omit(model.name() + ": " + what);
  }

  protected final String name(Table table) {
    return session.syntax().quote(table.name());
  }

  /** The longest start of a name that fits together with the suffix. */
  protected final String shortened(String name, String suffix) {
    return Names.shortened(name, suffix, this::fitsAsName);
  }

  /** Some engines name indexes within a table and others within a schema, so names can clash. */
  protected final String freeIndexName(Table model, String wanted) throws SQLException {
    String name = shortened(wanted, "");
    for (int attempt = 1;
        !isFreeIndexName(model, name) || (namesIndexesInSchema() && !rehearser.take(name));
        attempt++) {
      name = shortened(model.name().name() + "_" + wanted, attempt == 1 ? "" : "_" + attempt);
    }
    return name;
  }

  final String addingForeignKey(Table model, ForeignKey key) {
    return "ALTER TABLE " + name(model) + " ADD " + foreignKey(model, key);
  }

  private void listOmissions(Table model) {
    model.features().stream()
        .filter(
            feature ->
                !feature.description().isEmpty() && (!isNative(model) || feature.sql().isEmpty()))
        .forEach(feature -> omit(model, feature.description()));
    Set<String> matched = new HashSet<>();
    model.keys().forEach(key -> matched.addAll(key.columns()));
    model.foreignKeys().forEach(key -> matched.addAll(key.columns()));
    model.columns().stream()
        .filter(
            column ->
                !isNative(model)
                    && column.type().has(Trait.IGNORES_CASE)
                    && matched.contains(column.name()))
        .forEach(
            column -> omit(model, "that key column " + column.name() + " ignores letter case"));
  }

  private List<String> nativeSql(Table model, NativeFeature.Place place) {
    return isNative(model)
        ? model.featuresAt(place).stream()
            .map(NativeFeature::sql)
            .filter(sql -> !sql.isEmpty())
            .toList()
        : List.of();
  }

  final void runFeatures(Table model, NativeFeature.Place place) throws SQLException {
    for (String sql : nativeSql(model, place)) {
      runNative(sql);
    }
  }
}
