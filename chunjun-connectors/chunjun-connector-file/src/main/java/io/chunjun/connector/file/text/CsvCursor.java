package io.chunjun.connector.file.text;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Goes through the records of some delimited text. */
final class CsvCursor {
  private final CsvRecord record = new CsvRecord();
  private final WatchedText text;
  private final Iterator<CsvRecord> records;
  private final long firstLine;
  private final int longest;
  private long count;
  private @Nullable String flaw;

  CsvCursor(Reader plain, long firstLine, CsvSyntax syntax, int longest) {
    this.text = new WatchedText(plain, syntax);
    this.firstLine = firstLine;
    this.longest = longest;
    this.records =
        CsvReader.builder()
            .fieldSeparator(syntax.delimiter())
            .quoteCharacter(syntax.quote())
            .skipEmptyLines(false)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .allowExtraCharsAfterClosingQuote(true)
            // The parser reads ahead by up to that much.
            .maxBufferSize(longest + (16 << 10))
            .build(record, text)
            .iterator();
  }

  boolean advance() throws IOException {
    try {
      if (!records.hasNext()) {
        return false;
      }
      records.next();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      String cause = String.valueOf(Throwables.getRootCause(e).getMessage());
      if (!(Throwables.getRootCause(e) instanceof CsvParseException)) {
        throw e;
      }
      throw new IOException(
          "line "
              + line()
              + ": "
              + (cause.contains("buffer size")
                  ? "it has a field of over "
                      + longest
                      + " characters. Look for a quote that is not closed, or raise maxFieldSize"
                  : cause));
    }
    flaw = text.flawOf(count++);
    return true;
  }

  CsvRecord record() {
    return record;
  }

  /** What is wrong with the record's spelling, if anything. */
  @Nullable String flaw() {
    return flaw;
  }

  long line() {
    return firstLine + record.line() - 1;
  }
}
