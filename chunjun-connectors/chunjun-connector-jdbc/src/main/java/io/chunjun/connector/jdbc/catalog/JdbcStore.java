package io.chunjun.connector.jdbc.catalog;

import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.option.ColumnOptions;
import io.chunjun.connector.jdbc.option.ConnectionOptions;
import io.chunjun.connector.jdbc.option.TablePatterns;
import io.chunjun.connector.jdbc.option.WriterOptions;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.option.Options;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The databases of a reader or writer. A table that the job names is looked up as the job would,
 * and any other in its first database.
 */
public final class JdbcStore implements Store {
  private final String connector;
  private final Sessions sessions;
  private final Options job;
  private final List<Options> connections;
  private final JobContext context;
  private @Nullable Map<String, Found> chosen;

  /** A table, and the session of its database. */
  private record Found(Session session, Table table) {}

  public JdbcStore(
      String connector,
      Sessions sessions,
      Options job,
      List<Options> connections,
      JobContext context) {
    this.connector = connector;
    this.sessions = sessions;
    this.job = job;
    this.connections = connections;
    this.context = context;
  }

  @Override
  public String connector() {
    return connector;
  }

  @Override
  public List<String> chosen() {
    return found().keySet().stream().toList();
  }

  @Override
  public List<String> test() {
    List<String> steps = new ArrayList<>();
    connections.forEach(each -> steps.add("logged in to " + session(each).endpoint()));
    int tables = found().size();
    steps.add("found " + tables + (tables == 1 ? " table" : " tables"));
    return steps.stream().distinct().toList();
  }

  @Override
  public List<Column> describe(String table) {
    return find(table).table().columns();
  }

  @Override
  public List<String> tables() {
    return connections.stream()
        .flatMap(each -> catalog(session(each)).tableNames().stream())
        .distinct()
        .toList();
  }

  @Override
  public List<String> missing() {
    return connections.stream().flatMap(each -> missingIn(each).stream()).toList();
  }

  @Override
  public List<String> key(String table) {
    Index key = find(table).table().primaryKey();
    return key == null ? List.of() : key.columns();
  }

  @Override
  public Table asWritten(Table model) {
    List<Options> listed = job.list(ColumnOptions.WRITE);
    List<String> names =
        listed.stream().allMatch(ColumnOptions::isAll)
            ? model.columnNames()
            : listed.stream()
                .map(each -> TableFinder.unquote(each.get(ColumnOptions.NAME)))
                .toList();
    if (names.size() != model.columns().size()) {
      throw new RefusedException(
          String.format(
              "%s: lists %d columns, and the job reads %d. Make them agree.",
              job.path(ColumnOptions.WRITE), names.size(), model.columns().size()));
    }
    List<Column> columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> model.columns().get(i).named(names.get(i)))
            .toList();
    List<String> key =
        WriterOptions.key(job).stream()
            .map(name -> TableFinder.requireColumn(name, columns, "the job", job.path()).name())
            .toList();
    Index own = model.primaryKey();
    return model.bare(
        model.name().name(),
        columns,
        key.isEmpty() && own != null
            ? own.columns().stream()
                .map(name -> names.get(model.columnNames().indexOf(name)))
                .toList()
            : key);
  }

  @Override
  public long count(String table) {
    Found found = find(table);
    return catalog(found.session()).count(found.table());
  }

  @Override
  public void create(Table model) {
    Blueprint blueprint = blueprint(model).orElseThrow();
    chosen = null;
    blueprint.catalog().create(List.of(new NewTable(blueprint.table(), Map.of())));
  }

  @Override
  public Optional<Blueprint> blueprint(Table model) {
    String entry = model.name().name();
    Options connection =
        connections.stream()
            .filter(each -> entries(each).contains(entry) && isMissing(each, entry))
            .findFirst()
            .orElse(connections.get(0));
    TableName name = TableFinder.nameOf(connection, entry);
    Index key = model.primaryKey();
    Table bare = model.bare(name.name(), model.columns(), key == null ? List.of() : key.columns());
    return Optional.of(new Blueprint(catalog(session(connection)), bare.named(name)));
  }

  @Override
  public void addColumn(String table, Column column) {
    Found found = find(table);
    // The model's engine says whether the column's own declaration can be used.
    Table model =
        new Table(
            found.table().name(),
            column.raw().engine(),
            false,
            List.of(column),
            null,
            List.of(),
            List.of(),
            List.of(),
            null,
            0,
            0);
    change(
        found,
        catalog ->
            catalog
                .alterations()
                .addColumn(found.table(), new NewTable(model, Map.of()), column.name()));
    chosen = null;
  }

  @Override
  public void clear(String table) {
    Found found = find(table);
    change(found, catalog -> catalog.clear(List.of(found.table())));
  }

  @Override
  public void drop(String table) {
    Found found = find(table);
    change(found, catalog -> catalog.drop(List.of(found.table().name())));
    Optional.ofNullable(chosen).ifPresent(known -> known.remove(table));
  }

  @Override
  public void close() {
    sessions.close();
    chosen = null;
  }

  private static List<String> entries(Options connection) {
    return TablePatterns.expand(connection.list(ConnectionOptions.TABLE)).stream()
        .filter(entry -> !entry.equals("*"))
        .toList();
  }

  /** A pattern names only what is there. */
  private List<String> missingIn(Options connection) {
    return entries(connection).stream()
        .filter(entry -> !TablePatterns.isRegex(entry) && isMissing(connection, entry))
        .toList();
  }

  private boolean isMissing(Options connection, String entry) {
    return new TableFinder(session(connection)).anyTables(connection, entry).isEmpty();
  }

  /** By the names that people see. A shard with the name of an earlier one gets its address. */
  private Map<String, Found> found() {
    if (chosen != null) {
      return chosen;
    }
    Map<String, Found> all = new LinkedHashMap<>();
    for (Options connection : connections) {
      Session session = session(connection);
      for (String entry : entries(connection)) {
        for (Table table : new TableFinder(session).tables(connection, entry)) {
          Found found = new Found(session, table);
          if (all.putIfAbsent(table.name().toString(), found) != null) {
            all.put(table.name() + " in " + session.endpoint(), found);
          }
        }
      }
    }
    chosen = all;
    return all;
  }

  /** Never by a pattern or in another letter case, as the caller may be about to drop it. */
  private Found find(String table) {
    Found known = chosen == null ? null : chosen.get(table);
    if (known != null) {
      return known;
    }
    for (Options connection : connections) {
      Session session = session(connection);
      TableName name = new TableName(connection.find(ConnectionOptions.SCHEMA).orElse(null), table);
      Optional<Table> described = catalog(session).describe(name);
      if (described.isPresent()) {
        return new Found(session, described.get());
      }
    }
    return Optional.ofNullable(found().get(table))
        .orElseThrow(
            () ->
                new RefusedException(
                    "There is no table \"" + table + "\". " + Suggestions.offer(table, tables())));
  }

  private void change(Found found, Consumer<Catalog> change) {
    try {
      change.accept(catalog(found.session()));
    } catch (JobFailedException e) {
      throw new RefusedException(String.valueOf(e.getMessage()), e);
    }
  }

  private Session session(Options connection) {
    return sessions.firstOf(ConnectionOptions.endpoints(job, connection));
  }

  private Catalog catalog(Session session) {
    return new JdbcCatalog(sessions, session.endpoint(), context);
  }
}
