package io.chunjun.connector.file.excel;

import io.chunjun.connector.file.binary.Damage;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.record.BOFRecord;
import org.apache.poi.hssf.record.BlankRecord;
import org.apache.poi.hssf.record.BoolErrRecord;
import org.apache.poi.hssf.record.BoundSheetRecord;
import org.apache.poi.hssf.record.CellValueRecordInterface;
import org.apache.poi.hssf.record.DateWindow1904Record;
import org.apache.poi.hssf.record.EOFRecord;
import org.apache.poi.hssf.record.ExtendedFormatRecord;
import org.apache.poi.hssf.record.FormatRecord;
import org.apache.poi.hssf.record.FormulaRecord;
import org.apache.poi.hssf.record.LabelRecord;
import org.apache.poi.hssf.record.LabelSSTRecord;
import org.apache.poi.hssf.record.MergeCellsRecord;
import org.apache.poi.hssf.record.NumberRecord;
import org.apache.poi.hssf.record.Record;
import org.apache.poi.hssf.record.RecordFactoryInputStream;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.hssf.record.SharedValueRecordBase;
import org.apache.poi.hssf.record.StringRecord;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.crypt.Decryptor;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.util.CellRangeAddress;
import org.jspecify.annotations.Nullable;

/** A workbook of Excel 97 to 2003. */
final class XlsBook implements Book {
  /** Its table of texts is held in memory. */
  private static final long LARGEST = 64 << 20;

  private final POIFSFileSystem file;
  private final List<String> names = new ArrayList<>();
  private final List<NumberStyle> styles = new ArrayList<>();
  private SSTRecord texts = new SSTRecord();
  private boolean from1904;

  XlsBook(Path path) throws IOException {
    try {
      file = new POIFSFileSystem(path.toFile(), true);
    } catch (IOException e) {
      throw Damage.of(e);
    }
    try {
      if (file.getRoot().hasEntry(Decryptor.DEFAULT_POIFS_ENTRY)) {
        throw Book.encrypted();
      } else if (Files.size(path) > LARGEST) {
        throw new IOException(
            "it is an xls file of over " + (LARGEST >> 20) + " MiB. Save it as xlsx");
      }
      readGlobals();
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public List<String> sheets() {
    return names;
  }

  @Override
  public Rows rows(int sheet) throws IOException {
    Records records = new Records();
    for (int parts = 0; parts <= sheet; ) {
      parts += records.next() == null ? 1 : 0;
    }
    return new SheetRows(records);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void readGlobals() throws IOException {
    Map<Integer, String> formats = new HashMap<>();
    List<BoundSheetRecord> sheets = new ArrayList<>();
    Records records = new Records();
    for (Record record = records.next(); record != null; record = records.next()) {
      if (record instanceof BoundSheetRecord sheet) {
        sheets.add(sheet);
      } else if (record instanceof DateWindow1904Record window) {
        from1904 = window.getWindowing() == 1;
      } else if (record instanceof FormatRecord format) {
        formats.put(format.getIndexCode(), format.getFormatString());
      } else if (record instanceof ExtendedFormatRecord style) {
        styles.add(
            NumberStyle.of(style.getFormatIndex(), formats.get((int) style.getFormatIndex())));
      } else if (record instanceof SSTRecord table) {
        texts = table;
      }
    }
    Stream.of(BoundSheetRecord.orderByBofPosition(sheets))
        .forEach(sheet -> names.add(sheet.getSheetname()));
  }

  /** The records of the workbook and then of each sheet, without those of a chart inside one. */
  private final class Records {
    private final RecordFactoryInputStream in;
    private int depth;

    Records() throws IOException {
      try {
        in =
            new RecordFactoryInputStream(
                file.createDocumentInputStream(
                    HSSFWorkbook.getWorkbookDirEntryName(file.getRoot())),
                false);
      } catch (EncryptedDocumentException e) {
        throw Book.encrypted();
      } catch (IllegalArgumentException e) {
        throw new IOException("it is no workbook of Excel 97 or later. Save it as xlsx", e);
      }
    }

    /** Null at the end of each part. */
    @Nullable Record next() throws IOException {
      while (true) {
        Record record = in.nextRecord();
        if (record == null) {
          throw new EOFException();
        } else if (record instanceof BOFRecord begin) {
          // A sheet that is a chart has numbers too, which are no cells.
          depth += depth == 0 && begin.getType() == BOFRecord.TYPE_CHART ? -1 : depth < 0 ? -1 : 1;
        } else if (record instanceof EOFRecord) {
          depth -= Integer.signum(depth);
          if (depth == 0) {
            return null;
          }
        } else if (depth == 1) {
          return record;
        }
      }
    }
  }

  private final class SheetRows implements Rows {
    private final Records records;
    private final List<CellRangeAddress> merged = new ArrayList<>();
    private @Nullable Row open;
    private boolean hasEnded;

    SheetRows(Records records) {
      this.records = records;
    }

    @Override
    public @Nullable Row next() throws IOException {
      while (!hasEnded) {
        Record record = records.next();
        hasEnded = record == null;
        if (record instanceof MergeCellsRecord ranges) {
          for (int i = 0; i < ranges.getNumAreas(); i++) {
            Book.addMerged(merged, ranges.getAreaAt(i));
          }
        } else if (record instanceof CellValueRecordInterface cell
            && !(record instanceof BlankRecord)) {
          Row before = open;
          if (before != null && cell.getRow() < before.index()) {
            throw new IOException("its rows are out of order. Open it in Excel, and save it");
          }
          Row row =
              before != null && before.index() == cell.getRow()
                  ? before
                  : new Row(cell.getRow(), new ArrayList<>());
          row.set(cell.getColumn(), valueOf(cell));
          open = row;
          if (before != null && before.index() != row.index()) {
            return before;
          }
        }
      }
      Row last = open;
      open = null;
      return last;
    }

    @Override
    public List<CellRangeAddress> merged() {
      return merged;
    }

    @Override
    public void close() {}

    private Object valueOf(CellValueRecordInterface cell) throws IOException {
      if (cell instanceof LabelSSTRecord text) {
        return texts.getString(text.getSSTIndex()).getString();
      } else if (cell instanceof LabelRecord text) {
        return text.getValue();
      } else if (cell instanceof BoolErrRecord either) {
        return either.isBoolean() ? either.getBooleanValue() : error(either.getErrorValue());
      } else if (!(cell instanceof FormulaRecord formula)) {
        return number(((NumberRecord) cell).getValue(), cell);
      } else {
        return switch (formula.getCachedResultTypeEnum()) {
          case BOOLEAN -> formula.getCachedBooleanValue();
          case ERROR -> error(formula.getCachedErrorValue());
          case STRING -> formula.hasCachedResultString() ? result() : "";
          default -> number(formula.getValue(), cell);
        };
      }
    }

    /** A formula's text follows it, perhaps after the definition that it shares with others. */
    private String result() throws IOException {
      Record record = records.next();
      if ((record instanceof SharedValueRecordBase ? records.next() : record)
          instanceof StringRecord text) {
        return text.getString();
      }
      throw Damage.of("a formula's result is missing");
    }

    private Object number(double number, CellValueRecordInterface cell) {
      return styles.get(cell.getXFIndex()).valueOf(number, from1904);
    }

    private Flaw error(int code) {
      return new Flaw("is the error " + FormulaError.forInt(code).getString());
    }
  }
}
