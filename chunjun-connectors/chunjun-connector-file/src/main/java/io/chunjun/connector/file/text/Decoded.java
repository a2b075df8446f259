package io.chunjun.connector.file.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/** Turns a file's bytes into text, in which those that are none leave a mark. */
final class Decoded {
  /** Half of a pair, which no decoder gives by itself. */
  static final char MARK = '\uDC00';

  private static final int BYTE_ORDER_MARK = 0xFEFF;

  private Decoded() {}

  /** The start of a file, without its byte order mark. */
  static PushbackReader start(InputStream in, String encoding) throws IOException {
    PushbackReader text = new PushbackReader(rest(in, encoding));
    int first = text.read();
    if (first >= 0 && first != BYTE_ORDER_MARK) {
      text.unread(first);
    }
    return text;
  }

  static Reader rest(InputStream in, String encoding) {
    return new InputStreamReader(
        new BufferedInputStream(in, 1 << 16),
        Charset.forName(encoding)
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE)
            .replaceWith(String.valueOf(MARK)));
  }

  static boolean isMark(char previous, char next) {
    return next == MARK && !Character.isHighSurrogate(previous);
  }

  /** It follows "it". */
  static String complaint(String encoding) {
    return "is not "
        + encoding
        + " text. Set encoding to the file's, such as GBK, windows-1252 or UTF-16";
  }

  /** For people, and for the ledger. */
  static String shown(CharSequence text) {
    return new String(text.toString().getBytes(UTF_8), UTF_8);
  }

  /** Whether each byte below 128 is that character, so that a file can be cut at its line ends. */
  static boolean isLikeAscii(String encoding) {
    return encoding.matches("UTF-8|US-ASCII|ISO-8859-\\d+|windows-125\\d");
  }

  /** Passes over lines that end in LF, CR or both. */
  static void skipLines(PushbackReader text, long count) throws IOException {
    for (long left = count; left > 0; ) {
      int next = text.read();
      if (next < 0) {
        return;
      } else if (next == '\r') {
        int after = text.read();
        if (after >= 0 && after != '\n') {
          text.unread(after);
        }
      }
      left -= next == '\r' || next == '\n' ? 1 : 0;
    }
  }
}
