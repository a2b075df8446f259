package io.chunjun.connector.file.text;

import com.google.common.base.CharMatcher;
import io.chunjun.connector.file.format.InputFile;
import java.io.IOException;
import java.io.PushbackReader;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** What a file's first record says of its spelling. In doubt the job must say. */
final class CsvTop {
  static final String TITLE = "If a title stands at the top, set skipLines";

  private static final Pattern STATEMENT =
      Pattern.compile("(?i)\"?sep=([^\\w\"\\r\\n])\"?[\\r\\n]");
  private static final Pattern FIRST_LINE = Pattern.compile("\\s*+((?:\"[^\"]*+\"|[^\"\\r\\n])*+)");
  private static final int LOOKED_AT = 1 << 14;

  private CsvTop() {}

  /** Takes the delimiter of Excel's line "sep=;", or the only one that a header has. */
  static CsvInput adapted(CsvInput format, InputFile file) throws IOException {
    if (format.isDelimiterStated()) {
      return format;
    }
    char[] top = new char[LOOKED_AT];
    String text;
    try (PushbackReader in = Decoded.start(file.open(), format.syntax().encoding())) {
      Decoded.skipLines(in, format.skipLines());
      text = new String(top, 0, IOUtils.read(in, top));
    }
    Matcher stated = STATEMENT.matcher(text);
    Matcher line = FIRST_LINE.matcher(text);
    if (stated.lookingAt() && format.hasHeader()) {
      return format.delimitedBy(stated.group(1).charAt(0), 1);
    } else if (!format.hasHeader() || !line.lookingAt()) {
      return format;
    }
    String bare = line.group(1).replaceAll("\"[^\"]*\"", "");
    int[] found =
        ("," + CsvSyntax.OTHER_DELIMITERS)
            .chars()
            .filter(each -> bare.indexOf(each) >= 0)
            .toArray();
    return found.length == 1 && found[0] != ',' ? format.delimitedBy((char) found[0], 0) : format;
  }

  /** The cursor stands at the first record. */
  static void check(CsvInput format, CsvCursor cursor) throws IOException {
    CsvRecord record = cursor.record();
    List<String> fields = record.fields();
    String cause = otherDelimiter(format, cursor);
    if (cause == null && format.hasHeader()) {
      if (cursor.flaw() != null) {
        cause = cursor.flaw();
      } else if (fields.stream().anyMatch(name -> name.contains("\0"))) {
        cause = "it " + Decoded.complaint(format.syntax().encoding());
      } else if (fields.size() > 1 && fields.stream().skip(1).allMatch(String::isBlank)) {
        cause = "the header names only its first column. " + TITLE;
      }
    }
    if (cause == null
        && !format.isTrimmingStated()
        && format.syntax().quotes()
        && fields.size() > 1
        && IntStream.range(1, fields.size())
            .allMatch(i -> !record.isQuoted(i) && fields.get(i).startsWith(" "))) {
      cause =
          "a space follows each delimiter. Set trimSpaces to true, or to false if it belongs to the"
              + " values. "
              + TITLE;
    }
    if (cause != null) {
      throw new IOException("line " + cursor.line() + ": " + cause);
    }
  }

  private static @Nullable String otherDelimiter(CsvInput format, CsvCursor cursor) {
    CsvRecord record = cursor.record();
    for (char other :
        format.isDelimiterStated() ? new char[0] : CsvSyntax.OTHER_DELIMITERS.toCharArray()) {
      int count =
          IntStream.range(0, record.count())
              .filter(field -> !record.isQuoted(field) || cursor.flaw() != null)
              .map(field -> CharMatcher.is(other).countIn(record.field(field)))
              .sum();
      if (count >= Math.max(1, record.count() - 1)) {
        return String.format(
            "its fields may be separated by %s, and not by %s. Set fieldDelimiter to the right one",
            CsvSyntax.shown(other), CsvSyntax.shown(format.syntax().delimiter()));
      }
    }
    return null;
  }
}
