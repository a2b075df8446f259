package io.chunjun.connector.file.text;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Delimited text on its way to the parser, with a note of each record that the parser would pass
 * although it is damaged.
 */
final class WatchedText extends Reader {
  private record Flaw(long record, String cause) {}

  private final Reader text;
  private final Quoting quoting;
  private final String encoding;
  private final Deque<Flaw> flaws = new ArrayDeque<>();
  private long records;
  private char previous;

  WatchedText(Reader text, CsvSyntax syntax) {
    this.text = text;
    this.quoting = new Quoting(syntax);
    this.encoding = syntax.encoding();
  }

  /** What is wrong with a record, if anything. It is asked of each in turn, from 0. */
  @Nullable String flawOf(long record) {
    Flaw first = flaws.peek();
    return first != null && first.record == record ? flaws.remove().cause : null;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    // At its largest buffer, FastCSV asks for more than that has room for.
    int count = text.read(into, offset, Math.min(length, into.length - offset));
    if (count < 0 && quoting.isQuoted()) {
      flaws.removeIf(flaw -> flaw.record == records);
      note("it has a quote that is never closed, and so takes the rest of the file");
    }
    char before = previous;
    int end = offset;
    for (int i = offset; i < offset + count; i++) {
      char next = into[i];
      Quoting.Sign sign = quoting.next(next);
      if (sign == Quoting.Sign.PADDING) {
        continue;
      }
      into[end++] = next;
      if (sign == Quoting.Sign.RECORD_END && (next == '\r' || before != '\r')) {
        // FastCSV would take an LF for part of a CRLF if the last field has a quoted CR.
        into[end - 1] = '\r';
        records++;
      } else if (Decoded.isMark(before, next)) {
        note("it " + Decoded.complaint(encoding));
      } else if (sign == Quoting.Sign.TEXT_AFTER_QUOTE) {
        note(
            "it has text after a closing quote. Check fieldDelimiter, double each quote inside a"
                + " field, or set useTextQualifier to false");
      }
      before = next;
    }
    previous = before;
    return count < 0 ? count : end - offset;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private void note(String cause) {
    Flaw last = flaws.peekLast();
    if (last == null || last.record != records) {
      flaws.add(new Flaw(records, cause));
    }
  }
}
