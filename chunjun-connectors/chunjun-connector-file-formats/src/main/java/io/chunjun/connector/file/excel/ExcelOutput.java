package io.chunjun.connector.file.excel;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.file.binary.Values;
import io.chunjun.connector.file.format.OutputFormat;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.MalformedText;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes workbooks.
 *
 * @param header the names in the first row; null for none, and empty for the columns' own
 */
record ExcelOutput(String sheet, @Nullable List<String> header) implements OutputFormat {
  @Override
  public String ending() {
    return "xlsx";
  }

  @Override
  public Column holding(Column source) {
    return TargetTable.anything(source);
  }

  @Override
  public void check(List<Column> columns) {
    if (columns.size() > Book.MOST_COLUMNS) {
      throw new RefusedException(
          "A sheet has at most " + Book.MOST_COLUMNS + " columns. List fewer.");
    } else if (header != null && !header.isEmpty() && header.size() != columns.size()) {
      throw new RefusedException(
          "The header has "
              + header.size()
              + " names, and the file "
              + columns.size()
              + " columns. Make them agree.");
    }
  }

  @Override
  public RowCheck rowCheck(List<Column> columns) {
    return (rows, row) -> {
      for (int i = 0; i < columns.size(); i++) {
        ColumnVector vector = rows.column(i);
        if (vector.isNull(row)
            || (vector.isPlain(row)
                && (vector.type().inLong() || vector.lengthAt(row) < Xml.LONGEST_TEXT / 2))) {
          continue;
        }
        Object value = requireNonNull(vector.get(row));
        if (value instanceof MalformedText) {
          throw new RowsRefusedException(
              List.of(columns.get(i).name()), "its bytes are not UTF-8 text");
        } else if (Values.textOf(value).length() > Xml.LONGEST_TEXT) {
          throw new RowsRefusedException(
              List.of(columns.get(i).name()),
              "it has over " + Xml.LONGEST_TEXT + " characters, which is all that a cell holds");
        }
      }
    };
  }

  @Override
  public RecordWriter open(OutputStream out, List<Column> columns) {
    return new ExcelRows(
        out,
        sheet,
        columns.size(),
        header == null
            ? List.of()
            : header.isEmpty() ? columns.stream().map(Column::name).toList() : header);
  }
}
