package io.chunjun.core.fit;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.Secrets;
import io.chunjun.core.json.Json;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.TaggedValue;
import io.chunjun.core.row.ValueText;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row that a target cannot take, kept whole.
 *
 * @param retracts whether the row was to be deleted
 * @param offending the cells at fault; empty if the target did not say which
 */
public record Rejection(
    String table, List<Cell> offending, String cause, List<Cell> row, boolean retracts)
    implements Serializable {
  /** The first cell of a file's record that cannot be read. */
  public static final String FILE = "file";

  /** The last cell of a store's document that gives no row. */
  public static final String DOCUMENT = "document";

  private static final int LONGEST_VALUE = 80;
  private static final int LONGEST_ROW = 400;
  private static final String TRANSFORMER = "(transformer)";

  /** A column's name and boxed value. */
  public record Cell(String column, @Nullable Object value) implements Serializable {}

  /** For what a source cannot decode. The cells say where it is, and hold it as it came. */
  public static Rejection unread(String cause, List<Cell> cells) {
    return new Rejection("", List.of(), cause, cells, false);
  }

  /** For a row that a transformer has refused. The cells are the reader's. */
  public static Rejection untransformed(String cause, List<Cell> cells) {
    return new Rejection(TRANSFORMER, List.of(), cause, cells, false);
  }

  /** Whether it never became a target's row, and so cannot be replayed. */
  public boolean isUnread() {
    return table.isEmpty() || table.equals(TRANSFORMER);
  }

  public static List<Cell> cells(List<Column> columns, RowBatch batch, int row) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Cell(columns.get(i).name(), batch.column(i).get(row)))
        .toList();
  }

  public static Rejection parse(Json json) {
    List<Cell> row =
        json.list("row", Json.class).stream()
            .map(cell -> new Cell(cell.text("column"), TaggedValue.parse(cell.text("value"))))
            .toList();
    List<String> columns = json.list("columns", String.class);
    return new Rejection(
        json.text("target"),
        row.stream().filter(cell -> columns.contains(cell.column())).toList(),
        json.text("cause"),
        row,
        json.flag("retracts"));
  }

  /** Its stored form, with every value exact. */
  public Json addTo(Json json) {
    return json.with("target", table)
        .with("columns", offending.stream().map(Cell::column).toList())
        .with("retracts", retracts ? true : null)
        .with("cause", Secrets.mask(cause))
        .with(
            "row",
            row.stream()
                .map(
                    cell ->
                        new Json()
                            .with("column", cell.column())
                            .with("value", TaggedValue.of(cell.value())))
                .toList());
  }

  /** The failure of a job for which this is one bad row too many. */
  public JobFailedException overLimit(long limit) {
    return new JobFailedException(
        describe()
            + (limit == 0 ? "" : "\nThat is over the job's limit of " + limit + " bad rows."));
  }

  /** A few lines for the terminal. */
  public String describe() {
    if (table.equals(TRANSFORMER)) {
      return describe("A row cannot be transformed.");
    }
    if (isUnread() && !row.isEmpty() && row.get(0).column().equals(FILE)) {
      return describe("A file has a bad record.");
    } else if (isUnread() && !row.isEmpty() && row.get(row.size() - 1).column().equals(DOCUMENT)) {
      return describe("A document gives no row.");
    }
    return describe(
        isUnread() ? "A message cannot be decoded." : "Table " + table + " cannot take a row.");
  }

  public String describe(String heading) {
    StringBuilder text = new StringBuilder(heading);
    if (!offending.isEmpty()) {
      text.append("\n  column: ")
          .append(offending.stream().map(Cell::column).collect(joining(", ")));
      text.append("\n  value:  ")
          .append(offending.stream().map(cell -> show(cell.value)).collect(joining(", ")));
    }
    String cells =
        row.stream().map(cell -> cell.column + "=" + show(cell.value)).collect(joining(", "));
    text.append("\n  cause:  ").append(shorten(oneLine(cause), LONGEST_ROW));
    return text.append("\n  row:    ").append(shorten(cells, LONGEST_ROW)).toString();
  }

  /** A boxed value for the terminal, on one line and cut short. */
  public static String show(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    if (value instanceof byte[] bytes) {
      byte[] start = Arrays.copyOf(bytes, Math.min(bytes.length, LONGEST_VALUE));
      return "x'" + shorten(ValueText.of(start), LONGEST_VALUE) + "'";
    }
    String text = oneLine(shorten(ValueText.of(value), LONGEST_VALUE));
    return value instanceof String ? "'" + text + "'" : text;
  }

  private static String shorten(String text, int longest) {
    // Masked first, or a cut could leave the start of a secret that no longer matches.
    String masked = Secrets.mask(text);
    return masked.length() <= longest ? masked : masked.substring(0, longest) + "...";
  }

  private static String oneLine(String text) {
    return text.replace("\n", "\\n").replace("\t", "\\t");
  }
}
