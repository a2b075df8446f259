package io.chunjun.connector.mysql.log.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.chunjun.core.row.Bytes;
import io.chunjun.core.row.ColumnVector;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Turns text in one of the server's character sets into UTF-8. Apart from Unicode's own encodings,
 * the mapping comes from the server, 256 characters at a time, so it is the one that a query uses.
 */
public abstract class Transcoder {
  private static final int UNCONVERTED_MARK = 0xFF;
  static final int NONE = -1;

  private final Bytes out = new Bytes(64);

  static Transcoder of(String charset, ServerFacts server) {
    return switch (charset) {
      case "utf8", "utf8mb3", "utf8mb4", "binary" -> new Utf8();
      case "ucs2", "utf16", "utf16le", "utf32" -> new Wide(charset);
      default -> new Mapped(server.known(charset), server);
    };
  }

  /** Text with a byte that has no character is added raw behind a mark, as the bulk read does. */
  public void add(byte[] bytes, int at, int length, ColumnVector into) {
    if (convert(bytes, at, at + length)) {
      into.addBytes(out.array(), 0, out.size());
      return;
    }
    byte[] marked = new byte[length + 1];
    marked[0] = (byte) UNCONVERTED_MARK;
    System.arraycopy(bytes, at, marked, 1, length);
    into.addSpecial(marked);
  }

  /** With U+FFFD for bytes that have no character. */
  public String text(byte[] bytes) {
    convert(bytes, 0, bytes.length);
    return out.toString();
  }

  /** The number of bytes of the character that starts here. */
  abstract int length(byte[] bytes, int at, int end);

  /** The code point, or NONE. */
  abstract int character(byte[] bytes, int at, int length);

  private boolean convert(byte[] bytes, int start, int end) {
    out.clear();
    boolean whole = true;
    int at = start;
    while (at < end) {
      int length = length(bytes, at, end);
      int c = length > end - at ? NONE : character(bytes, at, length);
      whole &= c != NONE;
      write(c == NONE ? 0xFFFD : c);
      at += length;
    }
    return whole;
  }

  private void write(int c) {
    int more = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
    out.add(more == 0 ? c : (0xFF80 >> more) | c >> (6 * more));
    for (int i = more - 1; i >= 0; i--) {
      out.add(0x80 | ((c >> (6 * i)) & 0x3F));
    }
  }

  private static final class Wide extends Transcoder {
    private final int unit;
    private final int highByte;
    private final boolean hasPairs;

    Wide(String charset) {
      unit = charset.equals("utf32") ? 4 : 2;
      highByte = charset.equals("utf16le") ? 1 : 0;
      hasPairs = charset.startsWith("utf16");
    }

    @Override
    int length(byte[] bytes, int at, int end) {
      return hasPairs && end - at > 1 && Character.isHighSurrogate(unit(bytes, at)) ? 4 : unit;
    }

    @Override
    int character(byte[] bytes, int at, int length) {
      if (length == 2) {
        return unit(bytes, at);
      }
      return hasPairs
          ? Character.toCodePoint(unit(bytes, at), unit(bytes, at + 2))
          : Bytes.intAt(bytes, at);
    }

    private char unit(byte[] bytes, int at) {
      return (char) (bytes[at + highByte] << 8 | (bytes[at + 1 - highByte] & 0xFF));
    }
  }

  private static final class Mapped extends Transcoder {
    private static final int MOST_PAGES = 4096;
    private static final String DIGITS =
        IntStream.range(0, 16)
            .mapToObj(i -> "SELECT " + i + " n")
            .collect(joining(" UNION ALL ", "(", ")"));

    private final String charset;
    private final ServerFacts server;
    private final byte[] lengths = new byte[256];

    /** The characters by their last byte. These pages are by the one byte before it, or none. */
    private final int[][] shortPages = new int[256][];

    private final Map<Integer, int[]> longPages = new HashMap<>();

    Mapped(String charset, ServerFacts server) {
      this.charset = charset;
      this.server = server;
      boolean wide = server.widestCharacter(charset) > 1;
      for (int lead = 0; lead < lengths.length; lead++) {
        lengths[lead] = (byte) (wide && lead > 0x80 && lead < 0xFF ? lengthAfter(lead) : 1);
      }
    }

    @Override
    int length(byte[] bytes, int at, int end) {
      int length = lengths[bytes[at] & 0xFF];
      // Only in gb18030 can a digit be the second byte.
      return length == 2 && at + 1 < end && bytes[at + 1] >= '0' && bytes[at + 1] <= '9'
          ? 4
          : length;
    }

    @Override
    int character(byte[] bytes, int at, int length) {
      int prefix = 0;
      for (int i = 0; i < length - 1; i++) {
        prefix = prefix << 8 | (bytes[at + i] & 0xFF);
      }
      return page(prefix)[bytes[at + length - 1] & 0xFF];
    }

    private int lengthAfter(int lead) {
      return switch (charset) {
        case "sjis", "cp932" -> lead >= 0xA0 && lead < 0xE0 ? 1 : 2;
        case "ujis", "eucjpms" -> lead == 0x8F ? 3 : 2;
        default -> 2;
      };
    }

    private int[] page(int prefix) {
      if (prefix >= shortPages.length) {
        if (longPages.size() > MOST_PAGES) {
          longPages.clear();
        }
        return longPages.computeIfAbsent(prefix, this::fetch);
      } else if (shortPages[prefix] == null) {
        shortPages[prefix] = fetch(prefix);
      }
      return shortPages[prefix];
    }

    private int[] fetch(int prefix) {
      String query =
          String.format(
              Locale.ROOT,
              "SELECT HEX(CONVERT(CHAR(%d + a.n * 16 + b.n USING %s) USING utf32)) FROM %s a, %3$s"
                  + " b ORDER BY a.n, b.n",
              prefix * 256L,
              charset,
              DIGITS);
      List<String> found = server.ask(session -> session.texts(query));
      int[] page = new int[256];
      for (int i = 0; i < page.length; i++) {
        String hex = found.get(i);
        int c = hex == null || hex.length() != 8 ? NONE : Integer.parseInt(hex, 16);
        page[i] = c == '?' && (prefix != 0 || i != '?') ? NONE : c;
      }
      return page;
    }
  }

  private static final class Utf8 extends Transcoder {
    @Override
    public void add(byte[] bytes, int at, int length, ColumnVector into) {
      into.addBytes(bytes, at, length);
    }

    @Override
    public String text(byte[] bytes) {
      return new String(bytes, UTF_8);
    }

    @Override
    int length(byte[] bytes, int at, int end) {
      return 1;
    }

    @Override
    int character(byte[] bytes, int at, int length) {
      return bytes[at] < 0 ? NONE : bytes[at];
    }
  }
}
