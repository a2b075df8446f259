package io.chunjun.examples.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Workbooks as people type them give the clean result, or are refused. */
@Tag("slow")
class WorkbookVariantsTest {
  private final TestDatabase target =
      Engine.POSTGRESQL.with("create table t (id int, amount numeric(9,3))");

  @Test
  void aHeaderInAnotherLetterCaseAndOrderNamesItsColumns() throws IOException {
    load("AMOUNT|Id", "2|1").run().succeeded();

    assertThat(target.sql("select * from t")).isEqualTo("1|2.000");
  }

  @Test
  void aDecimalCommaInTextNamesTheOptionThatReadsIt() throws IOException {
    JobBuilder job = load("id|amount", "1|1,250", "2|=2.5");

    job.run().failed("1,250", "row 2", "decimalSeparator");
    assertThat(target.count("t")).isZero();

    job.reading("decimalSeparator", ",").run().succeeded();
    assertThat(target.sql("select * from t order by id")).isEqualTo("1|1.250\n2|2.500");
    load("id|amount", "3|1.250").reading("decimalSeparator", ",").run().failed("has a point");
  }

  /** Cells are text, but for the numbers after =. */
  private JobBuilder load(String... lines) throws IOException {
    Path file = Cli.newPath(".xlsx");
    try (XSSFWorkbook book = new XSSFWorkbook();
        OutputStream out = Files.newOutputStream(file)) {
      Sheet sheet = book.createSheet();
      for (String line : lines) {
        Row row = sheet.createRow(sheet.getPhysicalNumberOfRows());
        for (String text : line.split("\\|", -1)) {
          Cell cell = row.createCell(row.getPhysicalNumberOfCells());
          if (text.startsWith("=")) {
            cell.setCellValue(Double.parseDouble(text.substring(1)));
          } else {
            cell.setCellValue(text);
          }
        }
      }
      book.write(out);
    }
    return FileJobs.reading(file, "skipHeader", true).to(target, "t");
  }
}
