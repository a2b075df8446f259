package io.chunjun.connector.file.text;

import com.google.common.base.Splitter;
import io.chunjun.connector.file.format.InputFile;
import java.io.IOException;
import java.io.InputStream;

/**
 * Whole records of a text file, from one byte up to another.
 *
 * @param line the number of the first one's line
 */
record Span(long from, long to, long line) {
  static Span parse(String part, long size) {
    long[] numbers =
        part.isEmpty()
            ? new long[] {0, size, 1}
            : Splitter.on(' ').splitToStream(part).mapToLong(Long::parseLong).toArray();
    return new Span(numbers[0], numbers[1], numbers[2]);
  }

  InputStream open(InputFile file) throws IOException {
    return file.isPlain() ? file.open(from, to) : file.open();
  }

  String text() {
    return from + " " + to + " " + line;
  }
}
