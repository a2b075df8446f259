package io.chunjun.connector.jdbc.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.jdbc.catalog.TableFinder;
import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.connector.jdbc.option.ColumnOptions;
import io.chunjun.connector.jdbc.option.ReaderOptions;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Options;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job's tables, queries and column lists into scans, checking each against the database.
 */
final class ScanPlanner {
  private static final Pattern TRAILING_SEMICOLON =
      Pattern.compile(";[;\\s]*(?:--[^\\n'\"]*\\s*)?$");
  private static final Pattern BARE_NAME =
      Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*|\"[^\"]*\"|`[^`]*`");
  private static final Pattern UNREPEATABLE =
      Pattern.compile(
          "(?i)\\b(limit|offset|fetch|top|tablesample|over|distinct\\s+on|rand(om)?|\\w*uuid\\w*\\s*\\(|nextval|clock_timestamp)\\b");
  private static final String NO_ROWS = "1 = 0";

  private final Session session;
  private final Reading reading;
  private final Syntax syntax;
  private final JobContext context;

  /** What a scan reads from, before the job's column list applies. */
  private record Relation(
      String label, String from, @Nullable Table table, List<Column> columns, boolean repeatable) {}

  ScanPlanner(Session session, JobContext context) {
    this.session = session;
    this.reading = session.reading();
    this.syntax = session.syntax();
    this.context = context;
  }

  /** The scans of one of a job's connections. */
  List<Scan> ofConnection(Options job, Options connection) {
    List<String> queries = ReaderOptions.queries(job, connection);
    if (!queries.isEmpty()) {
      return queries.stream().map(query -> ofQuery(trimmed(query))).toList();
    }
    if (job.isSet(ReaderOptions.CUSTOM_SQL)) {
      String query = trimmed(job.get(ReaderOptions.CUSTOM_SQL));
      List<Column> columns = describe("customSql", query);
      return List.of(
          ofColumns(
              new Relation(
                  "customSql",
                  reading.derived(query),
                  null,
                  columns,
                  !UNREPEATABLE.matcher(query).find()),
              job));
    }
    return new TableFinder(session)
        .tables(connection).stream()
            .map(
                table ->
                    new Relation(
                        table.name().toString(),
                        syntax.quote(table.name()),
                        table,
                        table.columns(),
                        isRepeatable(table)))
            .map(relation -> ofColumns(relation, job))
            .toList();
  }

  /** All columns and only the table's own rows, for sync. */
  Scan ofTable(Table table) {
    String label = table.name().toString();
    String from = reading.ownRows(table);
    List<String> items = selectItems(table.columns());
    describe(label, Scan.select(String.join(", ", items), from, null, NO_ROWS));
    return new Scan(
        session.endpoint(),
        label,
        from,
        table,
        table.columns(),
        items,
        Shape.of(table.columns()),
        null,
        null,
        true);
  }

  private boolean isRepeatable(Table table) {
    try {
      return !table.view()
          || reading.viewText(table).filter(UNREPEATABLE.asPredicate().negate()).isPresent();
    } catch (SQLException e) {
      throw SqlErrors.refusal("Cannot read the definition of " + table.name(), e);
    }
  }

  private Scan ofQuery(String query) {
    List<Column> columns = describe("querySql", query);
    List<String> items = selectItems(columns);
    String from = query;
    if (items.equals(columns.stream().map(column -> syntax.quote(column.name())).toList())) {
      items = List.of();
    } else if (columns.stream().map(c -> c.name().toLowerCase(Locale.ROOT)).distinct().count()
        == columns.size()) {
      from = reading.derived(query);
    } else {
      // Columns that share a name can be told apart only by renaming them all.
      List<String> names = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
      String renamed =
          IntStream.range(0, columns.size())
              .mapToObj(i -> reading.selectItem(columns.get(i), names.get(i)))
              .collect(joining(", "));
      from =
          "WITH _query ("
              + String.join(", ", names)
              + ") AS ("
              + query
              + "\n) SELECT "
              + renamed
              + " FROM _query";
      items = List.of();
    }
    return new Scan(
        session.endpoint(),
        "querySql",
        from,
        null,
        columns,
        items,
        Shape.of(columns),
        null,
        null,
        false);
  }

  private Scan ofColumns(Relation relation, Options job) {
    List<Column> fetched = new ArrayList<>();
    List<String> items = new ArrayList<>();
    List<Shape.Output> outputs = new ArrayList<>();
    for (Options entry : job.list(ColumnOptions.READ)) {
      String text = entry.find(ColumnOptions.NAME).orElse("value");
      if (entry.isSet(ColumnOptions.VALUE)) {
        outputs.add(
            new Shape.Constant(
                Column.of(text, ValueType.of(Kind.TEXT)), entry.get(ColumnOptions.VALUE)));
        continue;
      }
      List<Column> named =
          ColumnOptions.isAll(entry)
              ? allColumns(relation, job)
              : TableFinder.column(text, relation.columns).stream().toList();
      items.addAll(selectItems(named));
      if (named.isEmpty()) {
        named = List.of(expression(relation, text, entry.path(), items));
      }
      for (Column column : named) {
        outputs.add(output(entry, column, fetched.size()));
        fetched.add(column);
      }
    }
    if (fetched.isEmpty()) {
      fetched.add(expression(relation, "1", job.path(), items));
    }
    String filter =
        job.find(ReaderOptions.WHERE)
            .map(ScanPlanner::trimmed)
            .filter(text -> !text.isEmpty())
            .orElse(null);
    String order =
        job.find(ReaderOptions.ORDER_BY)
            .map(
                text ->
                    TableFinder.column(text, relation.columns)
                        .map(c -> syntax.quote(c.name()))
                        .orElse(text))
            .orElse(null);
    Scan scan =
        new Scan(
            session.endpoint(),
            relation.label,
            relation.from,
            relation.table,
            relation.columns,
            items,
            new Shape(fetched, outputs),
            filter,
            order,
            relation.repeatable);
    describe(relation.label + (filter == null ? "" : " with the job's where"), scan.query(NO_ROWS));
    return scan;
  }

  private List<Column> allColumns(Relation relation, Options job) {
    List<Column> columns = new ArrayList<>(relation.columns);
    for (String name : job.list(ReaderOptions.EXCLUDE_COLUMN)) {
      columns.remove(
          TableFinder.requireColumn(
              name, relation.columns, relation.label, job.path(ReaderOptions.EXCLUDE_COLUMN)));
    }
    if (columns.isEmpty()) {
      throw new RefusedException("There is no column of " + relation.label + " left to read.");
    }
    return columns;
  }

  /** Describes one of DataX's raw select items, and adds what fetches it. */
  private Column expression(Relation relation, String text, String path, List<String> items) {
    List<Column> described;
    try {
      described = reading.describe(Scan.select(text + "\n", relation.from, null, NO_ROWS));
    } catch (SQLException e) {
      if (BARE_NAME.matcher(text.strip()).matches()) {
        return TableFinder.requireColumn(text, relation.columns, relation.label, path);
      }
      throw SqlErrors.refusal(path + ": cannot select " + text + " from " + relation.label, e);
    }
    if (described.size() != 1) {
      throw new RefusedException(
          path + ": gives " + described.size() + " columns. List each as an entry of its own.");
    }
    Column column = described.get(0);
    String alias =
        "(?is)(?<=[^\\s.])\\s+(?:as\\s+)?[\"`']?" + Pattern.quote(column.name()) + "[\"`']?\\s*$";
    String bare = "(" + text.replaceFirst(alias, "") + "\n)";
    String item = reading.selectItem(column, bare);
    items.add(item.equals(bare) ? text + "\n" : item);
    return column;
  }

  private Shape.Output output(Options entry, Column column, int position) {
    if (!entry.isSet(ColumnOptions.FORMAT)) {
      return new Shape.Plain(column, position);
    }
    ZoneId zone = context.zone() == null ? column.zone() : context.zone();
    if (zone == null && column.type().kind() == Kind.INSTANT) {
      throw new RefusedException(
          entry.path(ColumnOptions.FORMAT) + ": needs a time zone. Set common.column.timeZone.");
    }
    return new Shape.Formatted(
        Column.of(column.name(), ValueType.of(Kind.TEXT)),
        position,
        entry.get(ColumnOptions.FORMAT),
        entry.find(ColumnOptions.PARSE_FORMAT).orElse(null),
        requireNonNullElse(zone, ZoneOffset.UTC));
  }

  private List<String> selectItems(List<Column> columns) {
    return columns.stream().map(c -> reading.selectItem(c, syntax.quote(c.name()))).toList();
  }

  private List<Column> describe(String what, String query) {
    try {
      return reading.describe(query);
    } catch (SQLException e) {
      throw SqlErrors.refusal("Cannot read " + what, e);
    }
  }

  private static String trimmed(String sql) {
    return TRAILING_SEMICOLON.matcher(sql.strip()).replaceFirst("");
  }
}
