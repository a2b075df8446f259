package io.chunjun.connector.jdbc.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.TimePattern;
import io.chunjun.core.fit.TimeText;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

    /** Its text, if that is the same in all rows. */
    default Optional<String> constant() {
      return Optional.empty();
    }
  }

  /** A fetched column as it is. */
  record Plain(Column column, int position) implements Output {
    @Override
    public ColumnVector of(RowBatch fetched) {
      return fetched.column(position);
    }
  }

  /** A fetched column that a select item of the job's own computes. */
  record Computed(Column column, int position, String item) implements Output {
    private static final Pattern LITERAL =
        Pattern.compile(
            "(?is)\\s*(?:'([^'\\\\]*)'|(-?\\d+(?:\\.\\d+)?))(?:\\s+(?:as\\s+)?[\\w\"`]+)?\\s*");

    @Override
    public ColumnVector of(RowBatch fetched) {
      return fetched.column(position);
    }

    @Override
    public Optional<String> constant() {
      Matcher literal = LITERAL.matcher(item);
      return literal.matches()
          ? Optional.of(requireNonNullElse(literal.group(1), literal.group(2)))
          : Optional.empty();
    }
  }

  /** The same text in every row. It converts to its target's type like any other text. */
  record Constant(Column column, String value) implements Output {
    @Override
    public Optional<String> constant() {
      return Optional.of(value);
    }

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
      TimePattern output = new TimePattern(format, zone);
      Function<String, Optional<Object>> parser =
          parseFormat == null ? TimeText::parse : new TimePattern(parseFormat, zone)::parse;
      ColumnVector vector = new ColumnVector(column.type(), fetched.size(), 0);
      for (int row = 0; row < fetched.size(); row++) {
        Object value = fetched.column(position).get(row);
        if (value == null) {
          vector.addNull();
        } else {
          boolean isText = value instanceof String || value instanceof Long;
          Optional<Object> time = isText ? parser.apply(value.toString()) : Optional.of(value);
          vector.add(time.flatMap(output::show).orElseThrow(() -> noTime(value)));
        }
      }
      return vector;
    }

    private JobFailedException noTime(Object value) {
      return new JobFailedException(
          "Column "
              + column.name()
              + " has the value '"
              + ValueText.of(value)
              + "', which is no time that format can show. Correct the row or parseFormat.");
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
    return outputs.size() == fetched.size()
        && outputs.stream()
            .allMatch(output -> output instanceof Plain || output instanceof Computed);
  }

  /** Adds the fetched rows to an empty batch of the output columns. */
  void apply(RowBatch rows, RowBatch into) {
    into.addAll(rows.withColumns(outputs.stream().map(output -> output.of(rows)).toList()));
  }
}
