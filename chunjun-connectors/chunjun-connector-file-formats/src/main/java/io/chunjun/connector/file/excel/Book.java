package io.chunjun.connector.file.excel;

import io.chunjun.connector.file.binary.Damage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.poi.poifs.filesystem.FileMagic;
import org.apache.poi.ss.util.CellRangeAddress;
import org.jspecify.annotations.Nullable;

/** A workbook whose sheets can be read more than once, a row at a time. */
interface Book extends Closeable {
  int MOST_ROWS = 1 << 20;
  int MOST_COLUMNS = 1 << 14;
  int MOST_MERGED = 200_000;

  /** The name that our own workbooks give to their cells, of which the last can all be empty. */
  String WRITTEN = "chunjun_cells";

  /** A cell that has no value to give; the cause follows "the cell A1". */
  record Flaw(String cause) {}

  /**
   * A row's boxed values and flaws.
   *
   * @param index from 0
   * @param cells null where one is empty; they end with the last that is not
   */
  record Row(int index, List<@Nullable Object> cells) {
    @Nullable Object cell(int column) {
      return column < cells.size() ? cells.get(column) : null;
    }

    void set(int column, @Nullable Object value) throws IOException {
      if (column < 0 || column >= MOST_COLUMNS) {
        throw Damage.of("a cell lies outside its sheet");
      } else if (value != null) {
        cells.addAll(Collections.nCopies(Math.max(0, column + 1 - cells.size()), null));
        cells.set(column, value);
      }
    }
  }

  /** One pass over a sheet. */
  interface Rows extends Closeable {
    /** The next one with any value, or null at the end. */
    @Nullable Row next() throws IOException;

    /** They are known only at the end. */
    List<CellRangeAddress> merged();
  }

  /** By its first bytes, as either kind is often saved under the other's ending. */
  static Book of(Path file) throws IOException {
    return switch (Files.size(file) < Long.BYTES
        ? FileMagic.UNKNOWN
        : FileMagic.valueOf(file.toFile())) {
      case OOXML -> new XlsxBook(file);
      case OLE2 -> new XlsBook(file);
      default ->
          throw new IOException(
              "it is no workbook of Excel 97 or later. Check fileType, or save it as xlsx");
    };
  }

  static IOException encrypted() {
    return new IOException("it is encrypted. Save it without a password");
  }

  static void addMerged(List<CellRangeAddress> all, CellRangeAddress more) throws IOException {
    if (all.size() == MOST_MERGED) {
      throw new IOException("a sheet has over " + MOST_MERGED + " merged ranges. Unmerge them");
    }
    all.add(more);
  }

  List<String> sheets();

  Rows rows(int sheet) throws IOException;

  /** The cells that a job has written, if one has. */
  default Optional<CellRangeAddress> written(int sheet) {
    return Optional.empty();
  }
}
