package io.chunjun.connector.file.excel;

import io.chunjun.core.type.Kind;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import org.apache.poi.ss.util.CellRangeAddress;
import org.jspecify.annotations.Nullable;

/**
 * What a first pass tells of a sheet. Only its end has the merged cells, and no row need be as wide
 * as the table.
 *
 * @param top the first row that is not passed over; null if there is none
 * @param kinds for each column, that of all its values below any header; null if it has none
 */
record Survey(
    int sheet, Book.@Nullable Row top, List<@Nullable Kind> kinds, List<CellRangeAddress> merged) {
  static Survey of(Book book, int sheet, ExcelInput format) throws IOException {
    Book.Row top = null;
    List<@Nullable Kind> kinds = new ArrayList<>();
    try (Book.Rows rows = book.rows(sheet)) {
      for (Book.Row row = rows.next(); row != null; row = rows.next()) {
        if (row.index() < format.skipLines()) {
          continue;
        }
        boolean isHeader = top == null && format.hasHeader();
        top = top == null ? row : top;
        for (int i = 0; i < row.cells().size(); i++) {
          if (i == kinds.size()) {
            kinds.add(null);
          }
          Object value = row.cell(i);
          if (value != null && !isHeader) {
            kinds.set(i, both(kinds.get(i), kindOf(value)));
          }
        }
      }
      int written =
          book.written(sheet)
              .map(cells -> Math.min(cells.getLastColumn() + 1, Book.MOST_COLUMNS))
              .orElse(0);
      kinds.addAll(Collections.nCopies(Math.max(0, written - kinds.size()), null));
      return new Survey(sheet, top, kinds, rows.merged());
    }
  }

  /** The kind that holds the values of two. */
  static @Nullable Kind both(@Nullable Kind one, @Nullable Kind other) {
    if (one == null || other == null || one == other) {
      return one == null ? other : one;
    } else if (one.isNumber() && other.isNumber()) {
      return Kind.DECIMAL;
    }
    return EnumSet.of(one, other).equals(EnumSet.of(Kind.DATE, Kind.TIMESTAMP))
        ? Kind.TIMESTAMP
        : Kind.TEXT;
  }

  private static @Nullable Kind kindOf(Object value) {
    if (value instanceof Number) {
      return value instanceof Long ? Kind.INTEGER : Kind.DECIMAL;
    } else if (value instanceof LocalDate || value instanceof LocalDateTime) {
      return value instanceof LocalDate ? Kind.DATE : Kind.TIMESTAMP;
    } else if (value instanceof Duration || value instanceof Boolean) {
      return value instanceof Duration ? Kind.TIME : Kind.BOOLEAN;
    }
    return value instanceof Book.Flaw ? null : Kind.TEXT;
  }
}
