package io.chunjun.connector.file.excel;

import io.chunjun.connector.file.binary.Values;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * Writes one workbook. A value is a number or a date only if Excel keeps it whole, and else text.
 */
final class ExcelRows implements RecordWriter {
  private static final int MOST_DIGITS = 15;
  private static final int MOST_SHOWN_DECIMALS = 30;
  private static final int MOST_EXPONENT = 307;
  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final int CELL_OVERHEAD = 64;
  private static final int MOST_HELD = 1 << 20;

  /** With each character escaped, it is still less than a reader takes. */
  private static final long MOST_WEIGHT = 512 << 20;

  /** What XML cannot hold, what looks like its escape, and spaces that Excel would drop. */
  private static final Pattern TO_ESCAPE =
      Pattern.compile(
          "[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})|\\A[ \\t\\n]|[ \\t\\n]\\z");

  private final Workbook book;
  private final Worksheet sheet;
  private final int width;
  private int index;
  private long weight;
  private long flushedWeight;

  ExcelRows(OutputStream out, String name, int width, List<String> header) {
    this.book = new Workbook(out, "ChunJun", "1.0");
    this.sheet = book.newWorksheet(name);
    this.width = width;
    for (int i = 0; i < width; i++) {
      // A date that does not fit shows as ###.
      sheet.width(i, 22);
    }
    for (int i = 0; i < header.size(); i++) {
      text(i, header.get(i));
    }
    index = header.isEmpty() ? 0 : 1;
  }

  @Override
  public void write(RowBatch rows, int row) throws IOException {
    // The library writes only the rows that have a cell.
    sheet.value(index, 0, (Number) null);
    for (int i = 0; i < width; i++) {
      Object value = rows.column(i).get(row);
      if (value instanceof Boolean flag) {
        sheet.value(index, i, flag);
      } else if (value != null
          && !(value instanceof Number number ? number(i, number) : time(i, value))) {
        text(i, Values.textOf(value));
      }
    }
    index++;
    weight += (long) CELL_OVERHEAD * width;
    if (weight - flushedWeight > MOST_HELD) {
      sheet.flush();
      flushedWeight = weight;
    }
  }

  @Override
  public boolean isFull() {
    return index == Book.MOST_ROWS || weight > MOST_WEIGHT;
  }

  @Override
  public void finish() throws IOException {
    if (index > 0) {
      sheet.range(0, 0, index - 1, width - 1).setName(Book.WRITTEN);
    }
    sheet.finish();
    book.finish();
  }

  private void text(int column, String text) {
    String escaped =
        TO_ESCAPE
            .matcher(text)
            .replaceAll(found -> String.format("_x%04X_", (int) found.group().charAt(0)));
    sheet.inlineString(index, column, escaped);
    weight += escaped.length();
  }

  private boolean number(int column, Number number) {
    boolean isBinary = number instanceof Double || number instanceof Float;
    if (isBinary
        && (!Double.isFinite(number.doubleValue())
            || Double.valueOf(-0.0).equals(number.doubleValue()))) {
      return false;
    }
    BigDecimal given = new BigDecimal(ValueText.of(number));
    BigDecimal digits = isBinary ? given.stripTrailingZeros() : given;
    int scale = isBinary ? 0 : digits.scale();
    if (digits.precision() > MOST_DIGITS
        || scale > MOST_SHOWN_DECIMALS
        || Math.abs(digits.precision() - digits.scale()) > MOST_EXPONENT) {
      return false;
    }
    sheet.value(index, column, given);
    if (scale > 0) {
      sheet.style(index, column).format("0." + "0".repeat(scale)).set();
    } else if (!isBinary && digits.precision() > 11) {
      // It would show with an exponent.
      sheet.style(index, column).format("0").set();
    }
    return true;
  }

  private boolean time(int column, Object value) {
    Duration time;
    String format;
    if (value instanceof Duration elapsed) {
      time = elapsed;
      format = "[h]:mm:ss";
    } else if (value instanceof LocalDateTime at) {
      time = Duration.between(NumberStyle.START.atStartOfDay(), at);
      format = "yyyy-mm-dd hh:mm:ss";
    } else if (value instanceof LocalDate date) {
      time = Duration.ofDays(ChronoUnit.DAYS.between(NumberStyle.START, date));
      format = "yyyy-mm-dd";
    } else {
      return false;
    }
    if (time.isNegative()
        || time.toNanosPart() % NANOS_PER_MILLI != 0
        || time.toDays() >= NumberStyle.DAYS
        || (time.toDays() < NumberStyle.FIRST_TRUE_DAY && !(value instanceof Duration))) {
      return false;
    }
    sheet.value(index, column, (double) time.toMillis() / NumberStyle.MILLIS_PER_DAY);
    sheet.style(index, column).format(format + (time.toNanosPart() == 0 ? "" : ".000")).set();
    return true;
  }
}
