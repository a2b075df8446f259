package io.chunjun.examples.files;

import io.chunjun.connector.kit.contract.JobOptions;
import io.chunjun.connector.kit.contract.TestColumn;
import io.chunjun.connector.kit.contract.TestRow;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.jspecify.annotations.Nullable;

/** Workbooks with a header, through POI's object model. All but the id is written as text. */
final class Workbooks implements OwnFormat {
  @Override
  public String ending() {
    return "xlsx";
  }

  @Override
  public JobOptions chosenIn(JobOptions options) {
    return options.with("skipHeader", "first-line-header", true);
  }

  @Override
  public boolean holds(TestColumn column, String value) {
    return value.length() <= Short.MAX_VALUE;
  }

  @Override
  public byte[] write(List<TestRow> rows) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (XSSFWorkbook book = new XSSFWorkbook()) {
      Sheet sheet = book.createSheet();
      Row header = sheet.createRow(0);
      TestColumn.ALL.forEach(
          column -> header.createCell(TestColumn.ALL.indexOf(column)).setCellValue(column.label()));
      for (TestRow row : rows) {
        Row cells = sheet.createRow(sheet.getLastRowNum() + 1);
        cells.createCell(0).setCellValue(row.id());
        for (int i = 1; i < TestColumn.ALL.size(); i++) {
          cells.createCell(i).setCellValue(row.get(TestColumn.ALL.get(i)));
        }
      }
      book.write(file);
    }
    return file.toByteArray();
  }

  @Override
  public List<TestRow> read(byte[] file) throws IOException {
    List<TestRow> rows = new ArrayList<>();
    try (XSSFWorkbook book = new XSSFWorkbook(new ByteArrayInputStream(file))) {
      Sheet sheet = book.getSheetAt(0);
      for (int i = 1; i <= sheet.getLastRowNum(); i++) {
        TestRow row = TestRow.of(0);
        for (Cell cell : sheet.getRow(i)) {
          String name = sheet.getRow(0).getCell(cell.getColumnIndex()).getStringCellValue();
          TestColumn column = TestColumn.valueOf(name.toUpperCase(Locale.ROOT));
          row = row.with(column, textOf(column, cell));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static @Nullable String textOf(TestColumn column, Cell cell) {
    return switch (cell.getCellType()) {
      case BLANK -> null;
      case BOOLEAN -> Boolean.toString(cell.getBooleanCellValue());
      case NUMERIC ->
          switch (column) {
            case DATED -> cell.getLocalDateTimeCellValue().toLocalDate().toString();
            case MOMENT -> cell.getLocalDateTimeCellValue().toString();
            default -> Double.toString(cell.getNumericCellValue());
          };
      default -> cell.getStringCellValue();
    };
  }
}
