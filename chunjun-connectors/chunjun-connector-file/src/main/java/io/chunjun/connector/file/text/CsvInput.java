package io.chunjun.connector.file.text;

import com.google.common.base.Ascii;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.TextOptions;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads delimited text.
 *
 * @param isDelimiterStated whether the job names it, so that a likelier one is no reason to refuse
 * @param emptyRows null if such a row is bad
 * @param allowsRagged whether a record may have more fields than the first, or lack unread ones
 */
record CsvInput(
    CsvSyntax syntax,
    boolean isDelimiterStated,
    boolean isTrimmingStated,
    boolean hasHeader,
    long skipLines,
    TextOptions.@Nullable EmptyRows emptyRows,
    boolean hasDecimalCommas,
    boolean allowsRagged,
    int longest)
    implements InputFormat {

  @Override
  public Naming naming() {
    return hasHeader ? Naming.FIXED : Naming.NONE;
  }

  @Override
  public boolean hasTypes() {
    return false;
  }

  @Override
  public boolean isText() {
    return true;
  }

  @Override
  public String unit() {
    return "line";
  }

  /** Only reading from the start tells which line ends are quoted, and each line's number. */
  @Override
  public List<String> cut(InputFile file, long bytes) throws IOException {
    CsvInput own = CsvTop.adapted(this, file);
    CsvSyntax spelling = own.syntax;
    if (!Decoded.isLikeAscii(syntax.encoding())
        || spelling.delimiter() > Ascii.MAX
        || (syntax.quotes() && syntax.quote() > Ascii.MAX)) {
      return List.of("");
    }
    long firstRecord = new CsvRecords(own, file, "").number();
    return Cuts.of(file, bytes, own.skipLines, firstRecord, spelling);
  }

  @Override
  public RecordReader open(InputFile file, String part, List<String> names) throws IOException {
    return new CsvRecords(CsvTop.adapted(this, file), file, part);
  }

  CsvInput delimitedBy(char delimiter, long moreSkipped) {
    return new CsvInput(
        syntax.delimitedBy(delimiter),
        true,
        isTrimmingStated,
        hasHeader,
        skipLines + moreSkipped,
        emptyRows,
        hasDecimalCommas,
        allowsRagged,
        longest);
  }
}
