package io.chunjun.connector.jdbc.catalog;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.jdbc.dialect.Endpoint;
import io.chunjun.connector.jdbc.dialect.Purpose;
import io.chunjun.connector.jdbc.dialect.SchemaEditor;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.core.catalog.Alterations;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Rehearsal;
import io.chunjun.core.catalog.Right;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.catalog.Unfinished;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A JDBC database's catalog: its dialect's inspector and editor, with errors put into words. */
public final class JdbcCatalog implements Catalog {
  private final Sessions sessions;
  private final Endpoint endpoint;
  private final JobContext context;

  @FunctionalInterface
  private interface Lookup<T> {
    T in(Session session) throws SQLException;
  }

  @FunctionalInterface
  private interface Change {
    void with(SchemaEditor editor) throws SQLException;
  }

  public JdbcCatalog(Sessions sessions, Endpoint endpoint, JobContext context) {
    this.sessions = sessions;
    this.endpoint = endpoint;
    this.context = context;
  }

  @Override
  public String identity() {
    return read("the catalog", session -> session.inspector().identity());
  }

  @Override
  public String defaultSchema() {
    return read(
        "the catalog",
        session -> {
          Connection connection = session.connection();
          return requireNonNullElse(
              connection.getSchema(), requireNonNullElse(connection.getCatalog(), ""));
        });
  }

  @Override
  public List<String> tableNames() {
    return read("the list of tables", session -> session.inspector().tableNames(null)).stream()
        .filter(name -> !name.startsWith(OWN_TABLE_PREFIX))
        .toList();
  }

  @Override
  public Optional<Table> describe(String name) {
    return describe(TableName.of(name));
  }

  @Override
  public Optional<Table> describe(TableName name) {
    return read("the definition of " + name, session -> session.inspector().describe(name));
  }

  @Override
  public List<String> otherObjects() {
    return read("the catalog", session -> session.inspector().otherObjects());
  }

  @Override
  public boolean hasRows(Table table) {
    return read(
        "table " + table.name(),
        session -> {
          String query =
              session.syntax().oneRow("SELECT 1 FROM " + session.reading().ownRows(table), 0);
          return !session.texts(query).isEmpty();
        });
  }

  @Override
  public long count(Table table) {
    return read(
        "table " + table.name(),
        session -> {
          long count =
              session
                  .query(
                      "SELECT COUNT(*) FROM " + session.reading().ownRows(table),
                      row -> row.getLong(1))
                  .get(0);
          session.forgetSnapshot();
          return count;
        });
  }

  @Override
  public List<TableName> referrers(Table table) {
    return read(
        "the foreign keys to " + table.name(), session -> session.inspector().referrers(table));
  }

  @Override
  public Alterations alterations() {
    return new JdbcAlterations(() -> sessions.of(endpoint), context);
  }

  @Override
  public boolean enforcesForeignKeys() {
    return editor().enforcesForeignKeys();
  }

  @Override
  public void create(List<NewTable> tables) {
    SchemaEditor editor = editor();
    List<TableName> created = new ArrayList<>();
    for (NewTable table : tables) {
      TableName name = table.model().name();
      try {
        editor.create(table);
        created.add(0, name);
        editor.afterCreate(table);
      } catch (SQLException e) {
        if (SqlErrors.isOutage(e)) {
          throw SqlErrors.refusal("Cannot create table " + name, e);
        }
        drop(created);
        throw new RefusedException(
            "Cannot create table "
                + name
                + " in "
                + endpoint
                + ": "
                + SqlErrors.message(e)
                + ".\n"
                + "If a type is the cause, choose another with --column-type or --map-type, or in a"
                + " job with columnTypes.",
            e);
      } catch (RefusedException e) {
        drop(created);
        throw e;
      }
    }
  }

  @Override
  public Rehearsal rehearse(List<NewTable> tables) {
    return read("the catalog", session -> session.editor(context).rehearse(tables));
  }

  @Override
  public Optional<String> obstacleToCreating() {
    return read("this user's rights", session -> session.grants().obstacleToCreating());
  }

  @Override
  public Optional<String> obstacleToWriting(Table table, List<Column> columns, Set<Right> rights) {
    return read(
        "this user's rights",
        session -> session.grants().obstacleToWriting(table, columns, rights));
  }

  @Override
  public Optional<String> obstacleToLedger(List<Table> tables) {
    Optional<Table> ledger = describe(JdbcLedger.TABLE);
    return Stream.concat(tables.stream(), ledger.stream())
        .filter(
            table ->
                !read(
                    "the definition of " + table.name(),
                    session -> session.writing().canRollBack(table)))
        .map(table -> table.name() + " has no transactions")
        .findFirst()
        .or(
            () ->
                ledger.isEmpty()
                    ? obstacleToCreating()
                    : obstacleToWriting(
                        ledger.get(),
                        ledger.get().columns(),
                        EnumSet.range(Right.SELECT, Right.DELETE)));
  }

  @Override
  public List<TableName> relatives(Table table) {
    return read("the catalog", session -> session.inspector().relatives(table));
  }

  @Override
  public Optional<String> unrecordedWriter(TableName table) {
    return read("the rights on " + table, session -> session.grants().unrecordedWriter(table));
  }

  @Override
  public boolean hasRowSecurity(Table table) {
    return read("this user's rights", session -> session.grants().hasRowSecurity(table));
  }

  @Override
  public boolean isReadyFor(Table table, Table model) {
    return editor().isReadyFor(table, model);
  }

  @Override
  public void makeReady(Table table, Table model) {
    change("prepare " + table.name(), editor -> editor.makeReady(table, model));
  }

  @Override
  public List<TableName> heirs(Table table) {
    return read("the catalog", session -> session.inspector().heirs(table));
  }

  @Override
  public void drop(List<TableName> tables) {
    if (!tables.isEmpty()) {
      change("drop the new tables " + tables, editor -> editor.drop(tables));
    }
  }

  @Override
  public void clear(List<Table> tables) {
    if (!tables.isEmpty()) {
      change("empty the target's tables", editor -> editor.clear(tables));
    }
  }

  @Override
  public void publish(List<Table> tables, List<Table> stages) {
    try (Session session = Session.open(sessions.dialect(), endpoint, Purpose.WRITE)) {
      session.connection().setAutoCommit(false);
      session.editor(context).publish(tables, stages);
      session.connection().commit();
    } catch (SQLException e) {
      throw SqlErrors.failure("The new rows cannot take the place of the old", e);
    }
  }

  @Override
  public void addIndex(Table model, Index index) {
    change(
        "build index " + index.name() + " on " + model.name(),
        editor -> editor.addIndex(model, index));
  }

  @Override
  public void addForeignKey(Table model, ForeignKey key) {
    change(
        "add foreign key " + key.name() + " to " + model.name(),
        editor -> editor.addForeignKey(model, key));
  }

  @Override
  public void dropForeignKey(Table table, ForeignKey key) {
    change(
        "take foreign key " + key.name() + " off " + table.name(),
        editor -> editor.dropForeignKey(table, key));
  }

  @Override
  public void complete(Table model) {
    change("complete table " + model.name(), editor -> editor.complete(model));
  }

  @Override
  public void advanceNumbering(Table table, Table model) {
    change(
        "advance the numbering of " + table.name(),
        editor -> editor.advanceNumbering(table, model));
  }

  @Override
  public Map<String, Unfinished> unfinished() {
    return read(UnfinishedMarks.TABLE.name(), session -> new UnfinishedMarks(session).all());
  }

  @Override
  public void markUnfinished(Map<String, Unfinished> marks) {
    try {
      new UnfinishedMarks(sessions.of(endpoint)).add(marks);
    } catch (SQLException e) {
      throw SqlErrors.refusal("Cannot create tables in " + endpoint, e);
    }
  }

  @Override
  public void markFinished(Collection<String> tables) {
    change(
        "update " + UnfinishedMarks.TABLE,
        editor -> new UnfinishedMarks(sessions.of(endpoint)).remove(tables));
  }

  private SchemaEditor editor() {
    return sessions.of(endpoint).editor(context);
  }

  private <T> T read(String what, Lookup<T> lookup) {
    try {
      return lookup.in(sessions.of(endpoint));
    } catch (SQLException e) {
      throw SqlErrors.refusal("Cannot read " + what + " in " + endpoint, e);
    }
  }

  private void change(String what, Change change) {
    try {
      change.with(editor());
    } catch (SQLException e) {
      throw SqlErrors.failure("Cannot " + what, e);
    }
  }
}
