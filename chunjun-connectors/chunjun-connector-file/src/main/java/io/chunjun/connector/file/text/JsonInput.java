package io.chunjun.connector.file.text;

import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.RecordReader;
import java.io.IOException;
import java.util.List;

/**
 * Reads JSON objects.
 *
 * @param hasLines whether each is known to be a line. If not, the file's start tells
 * @param isClosed whether a member that no column is for makes a bad record
 */
record JsonInput(String encoding, boolean hasLines, int longest, boolean isClosed)
    implements InputFormat {
  @Override
  public Naming naming() {
    return Naming.FREE;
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

  @Override
  public List<String> cut(InputFile file, long bytes) throws IOException {
    return Decoded.isLikeAscii(encoding) && JsonTexts.areLines(this, file)
        ? Cuts.of(file, bytes, 0, 0, new CsvSyntax(',', CsvSyntax.NO_QUOTE, "", encoding, false))
        : List.of("");
  }

  @Override
  public RecordReader open(InputFile file, String part, List<String> names) throws IOException {
    return new JsonRecords(this, file, part, names);
  }

  @Override
  public InputFormat closed() {
    return new JsonInput(encoding, hasLines, longest, true);
  }
}
