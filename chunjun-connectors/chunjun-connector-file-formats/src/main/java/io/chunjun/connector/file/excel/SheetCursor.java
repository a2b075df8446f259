package io.chunjun.connector.file.excel;

import io.chunjun.connector.file.format.TextOptions;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.poi.ss.util.CellRangeAddress;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet that are records, with their merged cells resolved. */
final class SheetCursor implements Closeable {
  private final ExcelInput format;
  private final Book.Rows rows;
  private final Deque<CellRangeAddress> coming;
  private final IdentityHashMap<CellRangeAddress, Object> begun = new IdentityHashMap<>();
  private final long first;
  private final int lastWritten;
  private Book.@Nullable Row ahead;
  private int index = -1;

  SheetCursor(ExcelInput format, Book book, Survey survey) throws IOException {
    Book.Row top = survey.top();
    this.format = format;
    this.rows = book.rows(survey.sheet());
    this.coming =
        new ArrayDeque<>(
            survey.merged().stream()
                .sorted(Comparator.comparingInt(CellRangeAddress::getFirstRow))
                .toList());
    this.first = format.hasHeader() && top != null ? top.index() + 1 : format.skipLines();
    this.lastWritten = book.written(survey.sheet()).map(CellRangeAddress::getLastRow).orElse(-1);
    this.ahead = rows.next();
  }

  Book.@Nullable Row next() throws IOException {
    while (ahead != null
        || index < lastWritten
        || begun.keySet().stream().anyMatch(range -> range.getLastRow() > index)) {
      index++;
      Book.Row row = new Book.Row(index, new ArrayList<>());
      if (ahead != null && ahead.index() == index) {
        row = ahead;
        ahead = rows.next();
      }
      boolean isBlank = row.cells().isEmpty();
      merge(row);
      boolean keepsBlank =
          format.emptyRows() == null
              ? index <= lastWritten
              : format.emptyRows() == TextOptions.EmptyRows.KEEP;
      if (index >= first && (!isBlank || keepsBlank)) {
        return row;
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }

  private void merge(Book.Row row) throws IOException {
    begun.keySet().removeIf(range -> range.getLastRow() < index);
    while (!coming.isEmpty() && coming.getFirst().getFirstRow() <= index) {
      CellRangeAddress range = coming.removeFirst();
      Object value = row.cell(range.getFirstColumn());
      if (value != null && range.getLastRow() < Book.MOST_ROWS) {
        begun.put(range, value);
      }
    }
    for (Map.Entry<CellRangeAddress, Object> entry : begun.entrySet()) {
      CellRangeAddress range = entry.getKey();
      int from = range.getFirstColumn() + (range.getFirstRow() == index ? 1 : 0);
      for (int column = from; column <= range.getLastColumn(); column++) {
        if (format.merged() == null) {
          row.set(
              column,
              new Book.Flaw(
                  "is merged with others, as "
                      + range.formatAsString()
                      + ". Set mergedCells to repeat, or to first for NULL here"));
        } else if (format.merged() == ExcelInput.Merged.REPEAT) {
          row.set(column, entry.getValue());
        } else if (column < row.cells().size()) {
          // LibreOffice keeps what a merged cell hides.
          row.cells().set(column, null);
        }
      }
    }
  }
}
