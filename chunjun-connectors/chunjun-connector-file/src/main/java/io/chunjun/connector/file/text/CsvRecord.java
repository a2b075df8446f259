package io.chunjun.connector.file.text;

import com.google.common.base.Ascii;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The last record that the parser has read. Its fields share one array. */
final class CsvRecord extends CsvCallbackHandler<CsvRecord> {
  private static final int MOST_FIELDS = 20_000;
  private static final int LONGEST_SHOWN = 10_000;

  private final BitSet quoted = new BitSet();
  private char[] text = new char[1 << 10];
  private int[] ends = new int[16];
  private int count;
  private long line;

  int count() {
    return count;
  }

  /** Within the text that the parser has, from 1. */
  long line() {
    return line;
  }

  char[] chars() {
    return text;
  }

  int offset(int field) {
    return field == 0 ? 0 : ends[field - 1];
  }

  int length(int field) {
    return ends[field] - offset(field);
  }

  /** Without the spaces at its end, unless it is quoted. */
  int lengthTrimmed(int field) {
    int length = length(field);
    while (length > 0 && !isQuoted(field) && text[offset(field) + length - 1] == ' ') {
      length--;
    }
    return length;
  }

  boolean isQuoted(int field) {
    return quoted.get(field);
  }

  String field(int field) {
    return new String(text, offset(field), length(field));
  }

  List<String> fields() {
    return IntStream.range(0, count).mapToObj(this::field).toList();
  }

  /** Whether it has nothing but delimiters. */
  boolean isEmpty() {
    return count == 0 || (ends[count - 1] == 0 && quoted.isEmpty());
  }

  boolean isBlankLine() {
    return count == 0 || (count == 1 && quoted.isEmpty() && field(0).isBlank());
  }

  String shown(char delimiter) {
    return Decoded.shown(
        Ascii.truncate(String.join("" + delimiter, fields()), LONGEST_SHOWN, "..."));
  }

  @Override
  protected RecordType getRecordType() {
    return count == 0 ? RecordType.EMPTY : RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return count;
  }

  @Override
  protected void beginRecord(long startingLine) {
    line = startingLine;
    count = 0;
    quoted.clear();
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean isQuoted) {
    int start = offset(count);
    if (count == MOST_FIELDS) {
      throw new CsvParseException(
          "it has over " + MOST_FIELDS + " fields. Check fieldDelimiter and the line ends");
    } else if (count == ends.length) {
      ends = Arrays.copyOf(ends, 2 * count);
    }
    // A lone quote at the end of a file has a length below 0.
    int taken = Math.max(0, length);
    if (taken > text.length - start) {
      text = Arrays.copyOf(text, Math.max(Math.addExact(start, taken), 2 * start));
    }
    System.arraycopy(buffer, offset, text, start, taken);
    if (isQuoted) {
      quoted.set(count);
    }
    ends[count++] = start + taken;
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {
    throw new IllegalStateException("There are no comments");
  }

  @Override
  protected void setEmpty() {}

  @Override
  protected CsvRecord buildRecord() {
    return this;
  }
}
