package io.chunjun.connector.jdbc.read;

import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.jdbc.catalog.TableFinder;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.SqlErrors;
import io.chunjun.connector.jdbc.option.ColumnOptions;
import io.chunjun.connector.jdbc.option.ReaderOptions;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Selection;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Options;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resolves a job's column list against one table or query. */
final class ColumnPlanner {
  private static final Pattern BARE_NAME =
      Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*|\"[^\"]*\"|`[^`]*`");

  private final Session session;
  private final Relation relation;
  private final JobContext context;
  private final List<Column> fetched = new ArrayList<>();
  private final List<String> items = new ArrayList<>();
  private final List<Shape.Output> outputs = new ArrayList<>();
  private boolean rowByRow = true;

  ColumnPlanner(
      Session session,
      Relation relation,
      Options job,
      @Nullable Selection selection,
      JobContext context) {
    this.session = session;
    this.relation = relation;
    this.context = context;
    if (selection == null) {
      job.list(ColumnOptions.READ).forEach(entry -> add(entry, job));
    } else {
      selection.columns().forEach(name -> addDeclared(name, job.path()));
    }
    if (fetched.isEmpty()) {
      fetched.add(expression("1", job.path()));
    }
  }

  List<String> items() {
    return items;
  }

  Shape shape() {
    return new Shape(fetched, outputs);
  }

  /** False if an item looks at other rows too, as DISTINCT, aggregates and window functions do. */
  boolean worksRowByRow() {
    return rowByRow;
  }

  private void add(Options entry, Options job) {
    String text = entry.find(ColumnOptions.NAME).orElse("value");
    if (entry.isSet(ColumnOptions.VALUE)) {
      outputs.add(
          new Shape.Constant(
              Column.of(text, ValueType.of(Kind.TEXT)), entry.get(ColumnOptions.VALUE)));
      return;
    }
    boolean isName = TableFinder.column(text, relation.columns()).isPresent();
    for (String item : isName ? List.of(text) : SelectItems.split(text)) {
      List<Column> named =
          item.equals("*")
              ? allColumns(job)
              : TableFinder.column(item, relation.columns()).stream().toList();
      named.forEach(
          column ->
              items.add(
                  session.reading().selectItem(column, session.syntax().quote(column.name()))));
      for (Column column : named.isEmpty() ? List.of(expression(item, entry.path())) : named) {
        outputs.add(
            named.isEmpty() && !entry.isSet(ColumnOptions.FORMAT)
                ? new Shape.Computed(column, fetched.size(), item)
                : output(entry, column, fetched.size()));
        fetched.add(column);
      }
    }
  }

  /** In DDL a name is only ever a name. */
  private void addDeclared(String name, String path) {
    Column column = TableFinder.requireColumn(name, relation.columns(), relation.label(), path);
    items.add(session.reading().selectItem(column, session.syntax().quote(column.name())));
    outputs.add(new Shape.Plain(column, fetched.size()));
    fetched.add(column);
  }

  private List<Column> allColumns(Options job) {
    List<Column> columns = new ArrayList<>(relation.columns());
    for (String name : job.list(ReaderOptions.EXCLUDE_COLUMN)) {
      columns.remove(
          TableFinder.requireColumn(
              name, relation.columns(), relation.label(), job.path(ReaderOptions.EXCLUDE_COLUMN)));
    }
    if (columns.isEmpty()) {
      throw new RefusedException("There is no column of " + relation.label() + " left to read.");
    }
    return columns;
  }

  /** Describes one of DataX's raw select items, and adds what fetches it. */
  private Column expression(String text, String path) {
    String withoutRows = Scan.select(text + "\n", relation.from(), null, Scan.NO_ROWS);
    List<Column> described;
    try {
      described = session.reading().describe(withoutRows);
      // Only an aggregate gives a row where there is none.
      rowByRow &=
          !SelectItems.isDistinct(text)
              && SelectItems.isRepeatable(text)
              && session.query(withoutRows, row -> 1).isEmpty();
    } catch (SQLException e) {
      if (BARE_NAME.matcher(text).matches()) {
        return TableFinder.requireColumn(text, relation.columns(), relation.label(), path);
      }
      throw SqlErrors.refusal(path + ": cannot select " + text + " from " + relation.label(), e);
    }
    if (described.size() != 1) {
      throw new RefusedException(
          path + ": gives " + described.size() + " columns. List them one by one.");
    }
    Column column = described.get(0);
    String alias =
        "(?is)(?<=[^\\s.])\\s+(?:as\\s+)?[\"`']?" + Pattern.quote(column.name()) + "[\"`']?\\s*$";
    String prefix =
        SelectItems.isDistinct(text) ? text.replaceFirst("(?s)\\s*(\\w+).*", "$1 ") : "";
    String bare =
        "(" + text.substring(Math.max(0, prefix.length() - 1)).replaceFirst(alias, "") + "\n)";
    String item = session.reading().selectItem(column, bare);
    items.add(item.equals(bare) ? text + "\n" : prefix + item);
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
}
