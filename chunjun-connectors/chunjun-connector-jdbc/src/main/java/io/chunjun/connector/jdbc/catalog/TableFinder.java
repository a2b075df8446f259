package io.chunjun.connector.jdbc.catalog;

import io.chunjun.connector.jdbc.dialect.Inspector;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.option.ConnectionOptions;
import io.chunjun.connector.jdbc.option.TablePatterns;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.option.Options;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tables and columns that a job names, quoted or not and in any letter case. */
public final class TableFinder {
  private static final String QUOTED = "\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|\\[[^]]++](?=\\.|$)";
  private static final String PART = "(" + QUOTED + "|[^.]++)";
  private static final Pattern QUALIFIED = Pattern.compile(PART + "\\." + PART);

  private final Session session;
  private final Inspector inspector;

  public TableFinder(Session session) {
    this.session = session;
    this.inspector = session.inspector();
  }

  /** The column that a job's text names, if it is just a name. */
  public static Optional<Column> column(String text, List<Column> columns) {
    return Names.match(text, columns, Column::name)
        .or(() -> Names.match(unquote(text.strip()), columns, Column::name));
  }

  /** As {@link #column}, but refuses a name that matches nothing. */
  public static Column requireColumn(String text, List<Column> columns, String owner, String path) {
    return column(text, columns)
        .orElseThrow(
            () ->
                new RefusedException(
                    path
                        + ": "
                        + owner
                        + " has no column \""
                        + text
                        + "\". "
                        + Suggestions.offer(text, columns.stream().map(Column::name).toList())));
  }

  /** As {@link #requireColumn}, for a text that can also be several names between commas. */
  public static List<Column> requireColumns(
      String text, List<Column> columns, String owner, String path) {
    Stream<String> names =
        column(text, columns).isPresent() ? Stream.of(text) : Stream.of(text.split(",", -1));
    return names.map(name -> requireColumn(name, columns, owner, path)).toList();
  }

  /** The name that one entry of a connection's list would give a new table. */
  public static TableName nameOf(Options connection, String text) {
    Matcher parts = QUALIFIED.matcher(text);
    return parts.matches() && !text.matches(QUOTED)
        ? new TableName(unquote(parts.group(1)), unquote(parts.group(2)))
        : whole(connection, text);
  }

  /** The tables that one entry names. It refuses one that names none. */
  public List<Table> tables(Options connection, String text) {
    List<Table> found = anyTables(connection, text);
    if (!found.isEmpty()) {
      return found;
    }
    TableName name = nameOf(connection, text);
    try {
      throw new RefusedException(
          connection.path(ConnectionOptions.TABLE)
              + ": "
              + session.endpoint()
              + " has no table \""
              + name
              + "\" that this user can see. "
              + Suggestions.offer(name.name(), relations(name.schema())));
    } catch (SQLException e) {
      throw cannotLookUp(connection, text, e);
    }
  }

  List<Table> anyTables(Options connection, String text) {
    TableName name = nameOf(connection, text);
    TableName whole = whole(connection, text);
    try {
      List<Table> found = lookUp(name);
      return found.isEmpty() && !name.equals(whole) ? lookUp(whole) : found;
    } catch (SQLException e) {
      throw cannotLookUp(connection, text, e);
    }
  }

  private static RuntimeException cannotLookUp(Options connection, String text, SQLException e) {
    return SqlErrors.refusal(
        connection.path(ConnectionOptions.TABLE) + ": cannot look up " + text, e);
  }

  private static TableName whole(Options connection, String text) {
    return new TableName(
        connection.find(ConnectionOptions.SCHEMA).map(TableFinder::unquote).orElse(null),
        unquote(text));
  }

  private List<Table> lookUp(TableName name) throws SQLException {
    Optional<Table> exact = inspector.describe(name);
    if (exact.isPresent()) {
      return List.of(exact.get());
    }
    String wantedSchema = name.schema();
    List<@Nullable String> schemas = new ArrayList<>();
    if (wantedSchema == null) {
      schemas.add(null);
    } else {
      schemas.addAll(matching(wantedSchema, inspector.schemaNames()));
    }
    List<Table> found = new ArrayList<>();
    for (String schema : schemas) {
      for (String table : matching(name.name(), relations(schema))) {
        inspector.describe(new TableName(schema, table)).ifPresent(found::add);
      }
    }
    return found;
  }

  private List<String> relations(@Nullable String schema) throws SQLException {
    return Stream.concat(
            inspector.tableNames(schema).stream(), inspector.viewNames(schema).stream())
        .filter(name -> !name.startsWith(Catalog.OWN_TABLE_PREFIX))
        .toList();
  }

  private static List<String> matching(String wanted, List<String> names) {
    Optional<String> one = Names.match(wanted, names, name -> name);
    if (one.isPresent() || !TablePatterns.isRegex(wanted)) {
      return one.stream().toList();
    }
    try {
      return names.stream().filter(Pattern.compile(wanted).asMatchPredicate()).toList();
    } catch (PatternSyntaxException notAPattern) {
      return List.of();
    }
  }

  static String unquote(String name) {
    for (String quotes : List.of("\"\"", "``", "[]")) {
      String close = quotes.substring(1);
      if (name.length() > 2 && name.charAt(0) == quotes.charAt(0) && name.endsWith(close)) {
        return name.substring(1, name.length() - 1).replace(close + close, close);
      }
    }
    return name;
  }
}
