package io.chunjun.connector.jdbc.read;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.jdbc.catalog.TableFinder;
import io.chunjun.connector.jdbc.dialect.Session;
import io.chunjun.connector.jdbc.dialect.Syntax;
import io.chunjun.connector.jdbc.option.CursorOptions;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.option.Options;
import io.chunjun.core.row.TaggedValue;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scan that follows a cursor column. Its query also fetches the cursor, and then the key.
 *
 * @param key the positions of the table's key among the fetched columns; empty if it has none
 * @param start the job's startLocation as a {@link TaggedValue}
 */
record CursorScan(
    Scan scan,
    int position,
    List<Integer> key,
    @Nullable String start,
    boolean stopsBelowMax,
    boolean fromMax,
    @Nullable Duration interval,
    Duration lookBack)
    implements Serializable {

  static CursorScan of(Session session, Scan scan, Options job, JobContext context) {
    Column cursor = cursorOf(scan, job);
    List<Column> extra = new ArrayList<>(List.of(cursor));
    Table table = scan.table();
    if (table != null) {
      table.keys().stream()
          .map(
              index ->
                  index.columns().stream().map(name -> table.column(name).orElseThrow()).toList())
          .filter(columns -> columns.stream().noneMatch(Column::nullable))
          .findFirst()
          .ifPresent(extra::addAll);
      if (cursor.nullable() && !table.view()) {
        context.note(
            "The cursor "
                + scan.label()
                + "."
                + cursor.name()
                + " can be NULL. Only a first run from the beginning copies such rows.");
      }
    }
    List<String> items = new ArrayList<>(scan.items());
    extra.forEach(
        column ->
            items.add(session.reading().selectItem(column, session.syntax().quote(column.name()))));
    int position = scan.shape().fetched().size();
    Shape shape =
        new Shape(
            Stream.concat(scan.shape().fetched().stream(), extra.stream()).toList(),
            scan.shape().outputs());
    return new CursorScan(
        new Scan(
            scan.endpoint(),
            scan.label(),
            scan.from(),
            table,
            scan.available(),
            items,
            shape,
            scan.filter(),
            null,
            false),
        position,
        IntStream.range(position + 1, position + extra.size()).boxed().toList(),
        job.find(CursorOptions.START)
            .map(text -> TaggedValue.of(start(text.split(",", 2)[0].strip(), cursor, job, context)))
            .orElse(null),
        job.get(CursorOptions.USE_MAX),
        job.get(CursorOptions.FROM_MAX),
        job.get(CursorOptions.POLLING) ? Duration.ofMillis(job.get(CursorOptions.INTERVAL)) : null,
        Duration.ofSeconds(job.get(CursorOptions.LOOK_BACK)));
  }

  Column column() {
    return scan.shape().fetched().get(position);
  }

  /** The condition for the rows that its runs have covered up to a position; nothing for all. */
  Optional<String> covered(Syntax syntax, Optional<String> position) {
    Optional<CursorPosition> at = position.map(CursorPosition::parse);
    List<String> bounds = new ArrayList<>();
    Optional<Object> after =
        at.map(CursorPosition::start).or(() -> Optional.ofNullable(start).map(TaggedValue::parse));
    after.ifPresent(value -> bounds.add(bound(syntax, ">", value)));
    at.map(CursorPosition::max)
        .or(() -> at.flatMap(any -> after))
        .ifPresent(value -> bounds.add(bound(syntax, "<=", value)));
    String nulls =
        after.isEmpty() && column().nullable()
            ? " OR " + syntax.quote(column().name()) + " IS NULL"
            : "";
    return bounds.isEmpty()
        ? Optional.empty()
        : Optional.of("(" + String.join(" AND ", bounds) + nulls + ")");
  }

  private String bound(Syntax syntax, String operator, Object value) {
    return syntax
        .comparison(column(), operator, value)
        .orElseThrow(
            () ->
                new RefusedException(
                    "The position of "
                        + scan.label()
                        + " cannot be spelt in SQL. Verify a job without the cursor."));
  }

  private static Column cursorOf(Scan scan, Options job) {
    String path = job.path(CursorOptions.COLUMN);
    String name = job.get(CursorOptions.COLUMN).strip();
    List<Column> listed = scan.shape().columns();
    if (name.matches("\\d{1,6}") && Integer.parseInt(name) < listed.size()) {
      name = listed.get(Integer.parseInt(name)).name();
    }
    Column cursor = TableFinder.requireColumn(name, scan.available(), scan.label(), path);
    if (!EnumSet.of(Kind.INTEGER, Kind.DECIMAL, Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT)
        .contains(cursor.type().kind())) {
      throw new RefusedException(
          path
              + ": "
              + cursor.name()
              + " is "
              + cursor.raw().declaration()
              + ". Name an integer, decimal, date or timestamp column.");
    }
    return cursor;
  }

  /** For a time, 10, 13, 16 or 19 digits count from 1970, in seconds down to nanoseconds. */
  private static Object start(String text, Column cursor, Options job, JobContext context) {
    Kind kind = cursor.type().kind();
    ZoneId zone = context.zone() == null ? cursor.zone() : context.zone();
    Object given = text;
    if (kind.isTemporal() && text.matches("0|\\d{10}(\\d{3}){0,3}")) {
      given =
          Instant.EPOCH.plusNanos(
              new BigDecimal(text).movePointRight(19 - text.length()).longValue());
      zone = text.equals("0") ? ZoneOffset.UTC : zone;
    }
    try {
      ValueType type = ValueType.of(kind).scaled(ValueType.ANY_SCALE);
      return requireNonNull(
          new Coercion(
                  ValueType.of(Kind.TEXT),
                  type,
                  new FitPolicy(kind == Kind.DATE, false, false, false, zone))
              .apply(given));
    } catch (MisfitException e) {
      String cause =
          String.valueOf(e.getMessage())
              .replace("the writer option timeZone", "common.column.timeZone");
      throw new RefusedException(
          job.path(CursorOptions.START) + ": is no value of " + cursor.name() + ": " + cause + ".",
          e);
    }
  }
}
