package io.chunjun.connector.file.read;

import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.queue.format.Field;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.row.RowBatch;
import java.io.IOException;
import java.util.stream.IntStream;

/** Reads records only to pass them. */
final class Scratch {
  private final RecordReader reader;
  private final RowBatch rows;
  private final RowBuilder builder;

  /** For a reader that is of no other use. */
  Scratch(RecordReader reader, InputFormat format) {
    this(
        reader,
        RowBatch.of(reader.columns()),
        new RowBuilder(
            reader.columns(),
            format.hasTypes(),
            reader.columns().stream().map(Field::open).toList(),
            IntStream.range(0, reader.columns().size()).boxed().toList()));
  }

  Scratch(RecordReader reader, RowBatch rows, RowBuilder builder) {
    this.reader = reader;
    this.rows = rows;
    this.builder = builder;
  }

  /** Returns how many there were, bad ones included. */
  long skip(long most) throws IOException {
    long count = 0;
    while (count < most && hasNext()) {
      rows.truncate(0);
      count++;
    }
    return count;
  }

  private boolean hasNext() throws IOException {
    try {
      return reader.next(builder.into(rows));
    } catch (UndecodableException e) {
      return true;
    }
  }
}
