package io.chunjun.connector.file.excel;

import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.TextOptions;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads workbooks.
 *
 * @param emptyRows null if only those that a job has written are rows
 * @param decimalSign that of cells of text that are read as numbers
 * @param sheet null for the only one with cells
 * @param merged null if a row with merged cells is bad
 */
record ExcelInput(
    boolean hasHeader,
    long skipLines,
    TextOptions.@Nullable EmptyRows emptyRows,
    char decimalSign,
    @Nullable String sheet,
    @Nullable Merged merged)
    implements InputFormat {
  /** Which of some merged cells have their value. */
  enum Merged {
    REPEAT,
    FIRST
  }

  @Override
  public Naming naming() {
    return hasHeader ? Naming.FIXED : Naming.NONE;
  }

  @Override
  public boolean hasTypes() {
    return false;
  }

  @Override
  public String unit() {
    return "row";
  }

  @Override
  public RecordReader open(InputFile file, String part, List<String> names) throws IOException {
    Book book = Damage.guarding(() -> Book.of(file.local()));
    try {
      return Damage.guarding(() -> new ExcelRecords(this, book));
    } catch (IOException | RuntimeException e) {
      book.close();
      throw e;
    }
  }
}
