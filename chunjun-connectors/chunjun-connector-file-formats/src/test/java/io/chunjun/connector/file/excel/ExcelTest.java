package io.chunjun.connector.file.excel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.connector.file.binary.Trip;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.poi.hssf.record.crypto.Biff8EncryptionKey;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.crypt.EncryptionInfo;
import org.apache.poi.poifs.crypt.EncryptionMode;
import org.apache.poi.poifs.crypt.Encryptor;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against POI's object model, which neither our reader nor our writer uses. */
class ExcelTest {
  private record Styled(double number, String format) {}

  @TempDir Path folder;

  @Test
  void poiFindsOurTextsAsTextAndOnlyExactNumbersAsNumbers() throws IOException {
    Object[] values = {
      "=1+1",
      "007",
      "1E5",
      "_x000D_",
      " a\r\u0001 ",
      1_234_567_890_123_456L,
      0.1 + 0.2,
      LocalDate.of(1899, 1, 1),
      123_456_789_012_345L,
      new BigDecimal("1.50"),
      LocalDate.of(2024, 2, 29),
      true
    };
    List<Kind> kinds =
        List.of(
            Kind.TEXT,
            Kind.TEXT,
            Kind.TEXT,
            Kind.TEXT,
            Kind.TEXT,
            Kind.INTEGER,
            Kind.DOUBLE,
            Kind.DATE,
            Kind.INTEGER,
            Kind.DECIMAL,
            Kind.DATE,
            Kind.BOOLEAN);
    Path file = folder.resolve("t.xlsx");
    Trip.write(
        file,
        kinds.stream().map(kind -> Column.of("c", ValueType.of(kind))).toList(),
        Stream.<Object[]>of(values),
        "sheetName",
        "订单 1");

    try (Workbook book = new XSSFWorkbook(Files.newInputStream(file))) {
      for (int i = 0; i < values.length; i++) {
        Cell cell = book.getSheet("订单 1").getRow(0).getCell(i);
        assertThat(cell.getCellType() == CellType.STRING).isEqualTo(i < 8);
        assertThat(new DataFormatter(Locale.ROOT).formatCellValue(cell).replace("TRUE", "true"))
            .isEqualTo(ValueText.of(values[i]));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"xlsx", "xls"})
  void cellsAreReadAsTheyWereTyped(String ending) throws IOException {
    Path file =
        book(
            ending,
            book -> {
              Sheet sheet = book.createSheet();
              row(
                  sheet,
                  0,
                  0.1,
                  123_456_789_012_345.0,
                  "007",
                  new Styled(7, "000"),
                  true,
                  new Styled(45_351.5, "m/d/yy h:mm"),
                  new Styled(59, "yyyy\"年\"m\"月\""),
                  new Styled(1.5, "[h]:mm"),
                  new Styled(3, "0 \"days\""),
                  "=A1*2",
                  "=C1&\"x\"");
              row(sheet, 2, "=1/0");
              row(sheet, 3, new Styled(60, "yyyy-mm-dd"));
              book.getCreationHelper().createFormulaEvaluator().evaluateAll();
            });

    Trip.Read read = Trip.read(file);

    assertThat(read.rows())
        .containsExactly(
            "0.1|123456789012345|007|007|true|2024-02-29 12:00:00|1900-02-28|36:00:00|3|0.2|007x");
    assertThat(read.bad())
        .containsExactly(
            "3: the cell A3 is the error #DIV/0!",
            "4: the cell A4 is formatted as a date, but its number 60.0 is no real one");
  }

  @Test
  void aPlainNumberIsNoDate() throws IOException {
    Path file =
        book(
            "xlsx",
            book -> {
              row(book.createSheet(), 0, 45_305.0);
              row(book.getSheetAt(0), 1, 20_240_114.0);
            });

    Trip.Read read =
        Trip.read(
            file,
            Trip.input(file),
            "",
            own -> List.of(Column.of("column1", ValueType.of(Kind.DATE))));

    assertThat(read.rows()).containsExactly("2024-01-14");
    assertThat(read.bad()).singleElement().asString().contains("is the number 45305");
  }

  @Test
  void daysCanCountFrom1904AndAFormulaNeedsItsResult() throws IOException {
    Path file =
        book(
            "xlsx",
            book -> {
              ((XSSFWorkbook) book).getCTWorkbook().getWorkbookPr().setDate1904(true);
              row(book.createSheet(), 0, new Styled(1, "yyyy-mm-dd"));
              row(book.getSheetAt(0), 1, "=1+1");
            });

    assertThat(Trip.read(file).rows()).containsExactly("1904-01-02");
    assertThat(Trip.read(file).bad())
        .singleElement()
        .asString()
        .contains("A2 is a formula without a result");
  }

  @ParameterizedTest
  @ValueSource(strings = {"xlsx", "xls"})
  void aTitleAndMergedCellsNeedTheirOptions(String ending) throws IOException {
    Path file =
        book(
            ending,
            book -> {
              Sheet sheet = book.createSheet();
              row(sheet, 0, null, "Sales");
              row(sheet, 2, null, "city", "n");
              row(sheet, 3, null, "Oslo", 1.0);
              row(sheet, 4, null, null, 2.0);
              row(sheet, 6, null, "Rome", 3.0);
              sheet.addMergedRegion(CellRangeAddress.valueOf("B4:B5"));
            });

    assertThatThrownBy(() -> Trip.read(file, "skipHeader", true)).hasMessageContaining("skipLines");
    Trip.Read read = Trip.read(file, "skipHeader", true, "skipLines", 1);
    assertThat(read.names()).containsExactly("city", "n");
    assertThat(read.bad())
        .singleElement()
        .asString()
        .contains("5: the cell B5 is merged", "mergedCells");
    assertThat(Trip.read(file, "skipHeader", true, "skipLines", 1, "mergedCells", "repeat").rows())
        .containsExactly("Oslo|1", "Oslo|2", "Rome|3");
    assertThat(
            Trip.read(
                    file,
                    "skipHeader",
                    true,
                    "skipLines",
                    1,
                    "mergedCells",
                    "first",
                    "emptyRows",
                    "keep")
                .rows())
        .containsExactly("Oslo|1", "NULL|2", "NULL|NULL", "Rome|3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"xlsx", "xls"})
  void noSheetIsDroppedUnasked(String ending) throws IOException {
    Path file =
        book(
            ending,
            book -> {
              book.createSheet("empty");
              for (String name : List.of("May", "June")) {
                row(book.createSheet(name), 0, "month");
                row(book.getSheet(name), 1, name);
              }
            });

    assertThatThrownBy(() -> Trip.read(file)).hasMessageContaining("May, June. Set sheetName");
    assertThatThrownBy(() -> Trip.read(file, "sheetName", "Jun")).hasMessageContaining("June");
    assertThat(Trip.read(file, "header", true, "sheetName", "june").rows()).containsExactly("June");
    assertThat(Trip.read(file, "header", true, "sheetName", "*").rows())
        .containsExactly("May", "June");
  }

  @Tag("slow")
  @Test
  void encryptedWorkbooksAreRefused() throws Exception {
    Path modern = book("xlsx", Workbook::createSheet);
    try (POIFSFileSystem container = new POIFSFileSystem()) {
      Encryptor encryptor = new EncryptionInfo(EncryptionMode.standard).getEncryptor();
      encryptor.confirmPassword("secret");
      try (OutputStream inner = encryptor.getDataStream(container)) {
        Files.copy(modern, inner);
      }
      try (OutputStream out = Files.newOutputStream(modern)) {
        container.writeFilesystem(out);
      }
    }
    Biff8EncryptionKey.setCurrentUserPassword("secret");
    Path old = book("xls", book -> row(book.createSheet(), 0, "a"));
    Biff8EncryptionKey.setCurrentUserPassword(null);

    assertThatThrownBy(() -> Trip.read(modern)).hasMessageContaining("encrypted");
    assertThatThrownBy(() -> Trip.read(old)).hasMessageContaining("encrypted");
  }

  @Test
  void aCellThatUnpacksWithoutEndIsRefused() throws IOException {
    Path file = book("xlsx", book -> row(book.createSheet(), 0, "seed"));
    try (FileSystem zip = FileSystems.newFileSystem(file)) {
      Path texts = zip.getPath("xl/sharedStrings.xml");
      Files.writeString(texts, Files.readString(texts).replace("seed", "a".repeat(8 << 20)));
    }

    assertThatThrownBy(() -> Trip.read(file)).hasMessageContaining("zip bomb");
  }

  @Test
  void textsBeyondThoseInMemoryComeFromTheDisk() throws IOException {
    List<String> texts = IntStream.range(0, 200).mapToObj(i -> i + "中".repeat(30_000)).toList();
    try (SharedTexts table = new SharedTexts()) {
      for (String text : texts) {
        table.add(text);
      }
      for (int i : List.of(199, 0, 140, 139, 141)) {
        assertThat(table.get(i).equals(texts.get(i))).isTrue();
      }
      assertThatThrownBy(() -> table.get(200)).hasMessageContaining("missing");
    }
  }

  @Tag("slow")
  @Test
  void aSheetIsFullAtExcelsLastRow() throws IOException {
    Path file = folder.resolve("t.xlsx");
    List<Column> columns = List.of(Column.of("b", ValueType.of(Kind.BOOLEAN)));
    RowBatch one = Trip.batch(columns, true);
    int count = 0;
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      RecordWriter writer = Trip.output(file, "skipHeader", true).open(out, columns);
      for (; !writer.isFull(); count++) {
        writer.write(one, 0);
      }
      writer.finish();
    }

    assertThat(count).isEqualTo(1_048_575);
    assertThat(Trip.read(file, "skipHeader", true).rows().size()).isEqualTo(count);
  }

  private Path book(String ending, Consumer<Workbook> filling) throws IOException {
    Path file = folder.resolve("t." + ending);
    try (Workbook book = ending.equals("xls") ? new HSSFWorkbook() : new XSSFWorkbook();
        OutputStream out = Files.newOutputStream(file)) {
      filling.accept(book);
      book.write(out);
    }
    return file;
  }

  private static void row(Sheet sheet, int index, Object... values) {
    Row row = sheet.createRow(index);
    for (int i = 0; i < values.length; i++) {
      Cell cell = row.createCell(i);
      if (values[i] instanceof Styled styled) {
        CellStyle style = sheet.getWorkbook().createCellStyle();
        style.setDataFormat(sheet.getWorkbook().createDataFormat().getFormat(styled.format()));
        cell.setCellStyle(style);
        cell.setCellValue(styled.number());
      } else if (values[i] instanceof Double number) {
        cell.setCellValue(number);
      } else if (values[i] instanceof Boolean flag) {
        cell.setCellValue(flag);
      } else if (values[i] instanceof String text && text.startsWith("=")) {
        cell.setCellFormula(text.substring(1));
      } else if (values[i] instanceof String text) {
        cell.setCellValue(text);
      }
    }
  }
}
