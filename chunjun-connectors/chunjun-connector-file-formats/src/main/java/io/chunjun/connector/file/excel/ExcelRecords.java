package io.chunjun.connector.file.excel;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Holding;
import io.chunjun.connector.file.binary.Values;
import io.chunjun.connector.file.format.DecimalSign;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Names;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.poi.ss.util.CellReference;
import org.jspecify.annotations.Nullable;

/** The records of a workbook's chosen sheets. */
final class ExcelRecords implements RecordReader {
  private static final String TITLE = "If a title stands at the top, set skipLines";
  private static final int LONGEST_SHOWN = 1_000;

  private final ExcelInput format;
  private final Book book;
  private final List<Survey> surveys = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();
  private @Nullable SheetCursor cursor;
  private Book.Row row = new Book.Row(-1, List.of());
  private int current;
  private int margin;

  ExcelRecords(ExcelInput format, Book book) throws IOException {
    this.format = format;
    this.book = book;
    for (int sheet : chosen()) {
      Survey survey = Survey.of(book, sheet, format);
      if (!survey.kinds().isEmpty()) {
        surveys.add(survey);
      }
    }
    if (surveys.size() > 1 && format.sheet() == null) {
      throw new IOException(
          "it has the sheets "
              + surveys.stream().map(this::nameOf).collect(joining(", "))
              + ". Set sheetName to one of them, or to * for all");
    }
    List<String> names = surveys.isEmpty() ? List.of() : namesIn(surveys.get(0));
    for (Survey other : surveys) {
      if (!lower(namesIn(other)).equals(lower(names))) {
        throw new IOException(
            "its sheet "
                + nameOf(other)
                + " has other columns than "
                + nameOf(surveys.get(0))
                + ". Read each in a job of its own, by sheetName");
      }
    }
    for (String name : names) {
      Kind kind = null;
      for (Survey survey : surveys) {
        kind = Survey.both(kind, survey.kinds().get(marginOf(survey) + columns.size()));
      }
      columns.add(Holding.column(name, ValueType.of(requireNonNullElse(kind, Kind.TEXT))));
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean knowsTypes() {
    return surveys.stream().flatMap(survey -> survey.kinds().stream()).anyMatch(Objects::nonNull);
  }

  @Override
  public boolean next(RowBuilder into) throws IOException, UndecodableException {
    if (!Damage.guarding(this::advance)) {
      return false;
    }
    String sheet = surveys.size() > 1 ? "in the sheet " + nameOf(surveys.get(current)) + ", " : "";
    try {
      for (int i = 0; i < columns.size(); i++) {
        Object value = row.cell(margin + i);
        if (into.wants(i) && value instanceof Book.Flaw flaw) {
          throw new UndecodableException("the cell " + place(row, margin + i) + " " + flaw.cause());
        } else if (into.wants(i)) {
          Values.addLoosely(
              into,
              i,
              value instanceof String text && into.kind(i).isNumber()
                  ? DecimalSign.withPoint(text, format.decimalSign())
                  : value);
        }
      }
    } catch (UndecodableException e) {
      throw new UndecodableException(sheet + e.getMessage());
    }
    return true;
  }

  @Override
  public long number() {
    return row.index() + 1L;
  }

  @Override
  public String text() {
    return Ascii.truncate(String.join(" | ", textsOf(row)), LONGEST_SHOWN, "...");
  }

  @Override
  public String advice() {
    return TITLE + ".";
  }

  @Override
  public boolean startsWith(List<String> texts) {
    Book.Row top = surveys.isEmpty() ? null : surveys.get(0).top();
    return top != null && Set.copyOf(lower(textsOf(top))).containsAll(lower(texts));
  }

  @Override
  public void close() throws IOException {
    try (book) {
      if (cursor != null) {
        cursor.close();
      }
    }
  }

  private boolean advance() throws IOException {
    for (; current < surveys.size(); current++) {
      if (cursor == null) {
        cursor = new SheetCursor(format, book, surveys.get(current));
        margin = marginOf(surveys.get(current));
      }
      Book.Row next = cursor.next();
      if (next != null) {
        row = next;
        return true;
      }
      cursor.close();
      cursor = null;
    }
    return false;
  }

  private List<Integer> chosen() throws IOException {
    String wanted = format.sheet();
    List<String> all = book.sheets();
    if (wanted == null || wanted.equals(ExcelFormat.ALL_SHEETS)) {
      return IntStream.range(0, all.size()).boxed().toList();
    }
    return List.of(
        all.indexOf(
            Names.match(wanted, all, name -> name)
                .orElseThrow(
                    () ->
                        new IOException(
                            "it has no sheet " + wanted + ". " + Suggestions.offer(wanted, all)))));
  }

  /** The empty columns to the left of a table with a header. */
  private int marginOf(Survey survey) {
    Book.Row top = survey.top();
    int count = 0;
    while (format.hasHeader()
        && top != null
        && top.cell(count) == null
        && survey.kinds().get(count) == null) {
      count++;
    }
    return count;
  }

  private List<String> namesIn(Survey survey) throws IOException {
    Book.Row top = survey.top();
    List<String> header = format.hasHeader() && top != null ? textsOf(top) : List.of();
    List<String> names = new ArrayList<>();
    int unnamed = 0;
    for (int i = marginOf(survey); i < survey.kinds().size(); i++) {
      boolean isNamed = i < header.size() && !header.get(i).isEmpty();
      // A data frame's index has no name.
      unnamed += !isNamed && survey.kinds().get(i) != null && !names.isEmpty() ? 1 : 0;
      names.add(isNamed ? header.get(i) : "column" + (names.size() + 1));
    }
    if (format.hasHeader() && top != null) {
      String where = "row " + (top.index() + 1) + " of its sheet " + nameOf(survey);
      if (unnamed >= header.stream().filter(name -> !name.isEmpty()).count()) {
        throw new IOException(where + " is the header, but names too few of the columns. " + TITLE);
      } else if (format.merged() == null
          && survey.merged().stream()
              .anyMatch(
                  range -> range.getFirstRow() == top.index() && range.getNumberOfCells() > 1)) {
        throw new IOException(
            where
                + " is the header, but has merged cells. Set skipLines to reach the names of the"
                + " columns, or set mergedCells");
      }
    }
    return names;
  }

  private String nameOf(Survey survey) {
    return book.sheets().get(survey.sheet());
  }

  private static String place(Book.Row row, int column) {
    return CellReference.convertNumToColString(column) + (row.index() + 1);
  }

  private static List<String> textsOf(Book.Row row) {
    List<String> texts = new ArrayList<>();
    for (Object value : row.cells()) {
      texts.add(value == null || value instanceof Book.Flaw ? "" : ValueText.of(value).strip());
    }
    return texts;
  }

  private static List<String> lower(List<String> texts) {
    return texts.stream().map(text -> text.toLowerCase(Locale.ROOT)).toList();
  }
}
