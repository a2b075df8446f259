package io.chunjun.connector.file.text;

import io.chunjun.connector.file.format.DecimalSign;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.file.format.TextOptions;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackReader;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** The records of one part of a file of delimited text. Each part first reads the file's top. */
final class CsvRecords implements RecordReader {
  private final CsvInput format;
  private final char[] nullText;
  private final List<String> first;
  private final List<Column> columns;
  private CsvCursor cursor;

  /** Whether the cursor's record is yet to be given. */
  private boolean isAhead;

  /** Blank lines at the top, which are NULLs in a file of one column. */
  private long blanks;

  CsvRecords(CsvInput format, InputFile file, String part) throws IOException {
    this.format = format;
    this.nullText = format.syntax().nullText().toCharArray();
    Span span = Span.parse(part, file.storedSize());
    InputStream top = span.from() == 0 ? span.open(file) : file.open();
    PushbackReader text = Decoded.start(top, format.syntax().encoding());
    Decoded.skipLines(text, format.skipLines());
    cursor = new CsvCursor(text, format.skipLines() + 1, format.syntax(), format.longest());
    for (isAhead = cursor.advance();
        isAhead && isAbove(cursor.record());
        isAhead = cursor.advance()) {
      blanks++;
    }
    first = isAhead ? cursor.record().fields().stream().map(String::strip).toList() : List.of();
    if (isAhead) {
      CsvTop.check(format, cursor);
    }
    int width = isAhead || format.hasHeader() || blanks == 0 ? first.size() : 1;
    columns =
        IntStream.range(0, width)
            .mapToObj(
                i ->
                    format.hasHeader() && !first.get(i).isEmpty()
                        ? first.get(i)
                        : "column" + (i + 1))
            .map(name -> Column.of(name, ValueType.of(Kind.TEXT)))
            .toList();
    isAhead &= !format.hasHeader() && span.from() == 0;
    blanks = width == 1 && !format.hasHeader() && span.from() == 0 && blanksAreRows() ? blanks : 0;
    if (span.from() > 0) {
      top.close();
      cursor =
          new CsvCursor(
              Decoded.rest(span.open(file), format.syntax().encoding()),
              span.line(),
              format.syntax(),
              format.longest());
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next(RowBuilder row) throws IOException, UndecodableException {
    if (blanks > 0) {
      blanks--;
      if (row.wants(0)) {
        add("".toCharArray(), 0, 0, false, 0, row);
      }
      return true;
    }
    do {
      if (!isAhead && !cursor.advance()) {
        return false;
      }
      isAhead = false;
    } while (isPassedOver(cursor.record()));
    CsvRecord record = cursor.record();
    check(record, row);
    for (int i = 0; i < columns.size(); i++) {
      if (!row.wants(i)) {
        continue;
      }
      if (i < record.count()) {
        add(
            record.chars(),
            record.offset(i),
            format.syntax().trims() ? record.lengthTrimmed(i) : record.length(i),
            record.isQuoted(i),
            i,
            row);
      } else {
        add(record.chars(), 0, 0, false, i, row);
      }
    }
    return true;
  }

  @Override
  public long number() {
    return cursor.line();
  }

  @Override
  public String text() {
    return cursor.record().shown(format.syntax().delimiter());
  }

  @Override
  public String advice() {
    return "Check that fieldDelimiter is "
        + CsvSyntax.shown(format.syntax().delimiter())
        + ". "
        + CsvTop.TITLE
        + ".";
  }

  @Override
  public boolean startsWith(List<String> texts) {
    return Set.copyOf(lower(first)).containsAll(lower(texts));
  }

  @Override
  public void close() {}

  private boolean isAbove(CsvRecord record) {
    return record.count() == 0
        || (format.hasHeader() && (record.isEmpty() || record.isBlankLine()));
  }

  private boolean blanksAreRows() {
    return format.emptyRows() != TextOptions.EmptyRows.SKIP;
  }

  private boolean isPassedOver(CsvRecord record) {
    return (record.count() <= 1
            && columns.size() > 1
            && record.isBlankLine()
            && cursor.flaw() == null)
        || (format.emptyRows() == TextOptions.EmptyRows.SKIP && record.isEmpty());
  }

  private void check(CsvRecord record, RowBuilder row) throws UndecodableException {
    String flaw = cursor.flaw();
    int count = Math.max(1, record.count());
    if (flaw != null) {
      throw new UndecodableException(flaw);
    } else if (count != columns.size()
        && (!format.allowsRagged()
            || IntStream.range(count, columns.size()).anyMatch(row::wants))) {
      throw new UndecodableException(
          String.format(
              "it has %d fields, and %s %d%s",
              count,
              format.hasHeader() ? "the header" : "the file's first line",
              columns.size(),
              columns.size() == 1 ? ". " + CsvTop.TITLE : ""));
    } else if (format.emptyRows() == null && record.isEmpty()) {
      throw new UndecodableException(
          "all its fields are empty. Set emptyRows to skip, or to keep for a row of NULLs");
    }
  }

  private void add(
      char[] text, int offset, int length, boolean isQuoted, int position, RowBuilder row)
      throws UndecodableException {
    Kind kind = row.kind(position);
    if (length == 0 && !kind.isText() && kind != Kind.BYTES) {
      row.addNull(position);
    } else if (!isQuoted
        && length == nullText.length
        && Arrays.equals(text, offset, offset + length, nullText, 0, length)) {
      row.addNull(position);
    } else if (kind.isNumber() && (format.hasDecimalCommas() || has(',', text, offset, length))) {
      char[] number =
          DecimalSign.withPoint(
                  new String(text, offset, length), format.hasDecimalCommas() ? ',' : '.')
              .toCharArray();
      row.addText(position, number, 0, number.length);
    } else {
      row.addText(position, text, offset, length);
    }
  }

  private static boolean has(char wanted, char[] text, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      if (text[i] == wanted) {
        return true;
      }
    }
    return false;
  }

  private static List<String> lower(List<String> texts) {
    return texts.stream().map(text -> text.toLowerCase(Locale.ROOT)).toList();
  }
}
