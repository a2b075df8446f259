package io.chunjun.connector.file.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.file.format.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cuts a text file after line ends that no quote holds. */
final class Cuts {
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private Cuts() {}

  /**
   * The first {@code skipped} lines have no quoting, and the first part has the line {@code first}.
   */
  static List<String> of(InputFile file, long bytes, long skipped, long first, CsvSyntax syntax)
      throws IOException {
    List<String> parts = new ArrayList<>();
    Quoting quoting = new Quoting(syntax);
    Span open = new Span(0, file.storedSize(), 1);
    byte[] buffer = new byte[1 << 18];
    long offset = 0;
    long line = 1;
    char previous = 0;
    try (InputStream in = file.open()) {
      // The last part's lines need no counting.
      while (open.to() - open.from() > bytes + bytes / 2) {
        int count = in.readNBytes(buffer, 0, buffer.length);
        if (count == 0) {
          break;
        }
        int mark = BYTE_ORDER_MARK.length;
        int start =
            offset == 0 && Arrays.equals(buffer, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
        for (int i = start; i < count; i++) {
          char next = (char) (buffer[i] & 0xFF);
          boolean endsRecord = line > skipped && quoting.next(next) == Quoting.Sign.RECORD_END;
          line += next == '\r' || (next == '\n' && previous != '\r') ? 1 : 0;
          previous = next;
          long end = offset + i + 1;
          if (endsRecord
              && next == '\n'
              && end - open.from() >= bytes
              && line > first
              && end < open.to()) {
            parts.add(new Span(open.from(), end, open.line()).text());
            open = new Span(end, open.to(), line);
          }
        }
        offset += count;
      }
    }
    parts.add(open.text());
    return parts;
  }
}
