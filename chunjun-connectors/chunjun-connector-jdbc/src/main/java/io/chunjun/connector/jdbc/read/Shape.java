package io.chunjun.connector.jdbc.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.TimeText;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import java.io.Serializable;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the columns that a query fetches become those that the job lists, with ChunJun's constants
 * and formatted times.
 */
record Shape(List<Column> fetched, List<Output> outputs) implements Serializable {

  /** One column of the result. */
  sealed interface Output extends Serializable {
    Column column();

    ColumnVector of(RowBatch fetched);
  }

  /** A fetched column as it is. */
  record Plain(Column column, int position) implements Output {
    @Override
    public ColumnVector of(RowBatch fetched) {
      return fetched.column(position);
    }
  }

  /** The same text in every row. It converts to its target's type like any other text. */
  record Constant(Column column, String value) implements Output {
    @Override
    public ColumnVector of(RowBatch fetched) {
      byte[] bytes = value.getBytes(UTF_8);
      ColumnVector vector = new ColumnVector(column.type(), fetched.size(), 0);
      for (int row = 0; row < fetched.size(); row++) {
        vector.addBytes(bytes, 0, bytes.length);
      }
      return vector;
    }
  }

  /** A time as text. An instant is shown in the zone; a wall-clock time keeps its digits. */
  record Formatted(
      Column column, int position, String format, @Nullable String parseFormat, ZoneId zone)
      implements Output {
    @Override
    public ColumnVector of(RowBatch fetched) {
      SimpleDateFormat wallClock = pattern(format, ZoneOffset.UTC);
      SimpleDateFormat zoned = pattern(format, zone);
      SimpleDateFormat parser = parseFormat == null ? null : pattern(parseFormat, ZoneOffset.UTC);
      ColumnVector vector = new ColumnVector(column.type(), fetched.size(), 0);
      for (int row = 0; row < fetched.size(); row++) {
        Object value = fetched.column(position).get(row);
        if (value == null) {
          vector.addNull();
          continue;
        }
        Object time =
            value instanceof String || value instanceof Long
                ? parse(value.toString(), parser)
                : value;
        vector.add((time instanceof Instant ? zoned : wallClock).format(millis(time)));
      }
      return vector;
    }

    @SuppressWarnings("JavaUtilDate") // Jobs' patterns are SimpleDateFormat's.
    private Object parse(String text, @Nullable SimpleDateFormat parser) {
      if (parser == null) {
        return TimeText.parse(text).orElse(text);
      }
      ParsePosition end = new ParsePosition(0);
      java.util.Date parsed = parser.parse(text, end);
      return parsed == null || end.getIndex() < text.length()
          ? text
          : LocalDateTime.ofInstant(parsed.toInstant(), ZoneOffset.UTC);
    }

    private long millis(Object time) {
      if (time instanceof Instant instant) {
        return instant.toEpochMilli();
      } else if (time instanceof LocalDateTime wallClock) {
        return wallClock.toInstant(ZoneOffset.UTC).toEpochMilli();
      } else if (time instanceof LocalDate date) {
        return millis(date.atStartOfDay());
      } else if (time instanceof Duration clock && !clock.isNegative() && clock.toDays() == 0) {
        return clock.toMillis();
      }
      throw new JobFailedException(
          "Column "
              + column.name()
              + " has the value '"
              + ValueText.of(time)
              + "', which is no time that format can show. Correct the row or parseFormat.");
    }

    @SuppressWarnings("JavaUtilDate")
    private static SimpleDateFormat pattern(String pattern, ZoneId zone) {
      GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
      calendar.setGregorianChange(new java.util.Date(Long.MIN_VALUE));
      SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.ENGLISH);
      format.setCalendar(calendar);
      format.setLenient(false);
      return format;
    }
  }

  static Shape of(List<Column> columns) {
    return new Shape(
        columns,
        IntStream.range(0, columns.size())
            .<Output>mapToObj(i -> new Plain(columns.get(i), i))
            .toList());
  }

  List<Column> columns() {
    return outputs.stream().map(Output::column).toList();
  }

  boolean isPlain() {
    return outputs.stream().allMatch(Plain.class::isInstance);
  }

  /** Adds the fetched rows to an empty batch of the output columns. */
  void apply(RowBatch rows, RowBatch into) {
    into.addAll(rows.withColumns(outputs.stream().map(output -> output.of(rows)).toList()));
  }
}
