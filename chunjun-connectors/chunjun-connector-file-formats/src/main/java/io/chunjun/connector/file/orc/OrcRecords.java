package io.chunjun.connector.file.orc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Longs;
import io.chunjun.connector.file.binary.Calendars;
import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Holding;
import io.chunjun.connector.file.binary.Parts;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** The records of some stripes of an ORC file. */
final class OrcRecords implements RecordReader {
  private static final long BATCH_BYTES = 2 << 20;
  private static final List<String> TRANSACTIONAL =
      List.of("operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row");

  private final Reader file;
  private final Parts part;
  private final List<TypeDescription> types;
  private final List<Column> columns;
  private final OrcValues values;
  private final VectorizedRowBatch batch;
  private org.apache.orc.@Nullable RecordReader batches;
  private int index;
  private long number;

  OrcRecords(InputFile input, Parts part) throws IOException {
    this.file = opened(input);
    this.part = part;
    this.number = part.before();
    TypeDescription schema = file.getSchema();
    OrcProto.Footer footer = file.getFileTail().getFooter();
    if (schema.getCategory() != TypeDescription.Category.STRUCT) {
      throw new IOException("its rows are no structs, and so have no columns");
    } else if (schema.getFieldNames().equals(TRANSACTIONAL)) {
      throw new IOException(
          "it has the changes of a transactional Hive table, and not its rows. Export the table");
    } else if (footer.hasEncryption()) {
      throw new IOException("it has encrypted columns. Write it without encryption");
    } else if (file.getCompressionKind() == CompressionKind.BROTLI) {
      throw new IOException(
          "its codec BROTLI is not supported. Write it with zlib, snappy, zstd or lz4");
    }
    OrcValues.checkDepth(schema, -1);
    types = schema.getChildren();
    columns =
        IntStream.range(0, types.size())
            .mapToObj(
                i -> Holding.column(schema.getFieldNames().get(i), OrcValues.typeOf(types.get(i))))
            .toList();
    // Of the writers that name no calendar, only Java's had the Julian one.
    boolean isJulian =
        footer.hasCalendar() ? !file.writerUsedProlepticGregorian() : footer.getWriter() == 0;
    values = new OrcValues(isJulian ? Calendars.JULIAN : Calendars.GREGORIAN);
    long rowBytes = 1 + file.getRawDataSize() / Math.max(1, file.getNumberOfRows());
    batch =
        schema.createRowBatch(
            (int)
                Longs.constrainToRange(
                    BATCH_BYTES / Math.max(1, rowBytes), 1, VectorizedRowBatch.DEFAULT_SIZE));
  }

  static List<String> cut(InputFile input, long bytes) throws IOException {
    Parts.Cutter cutter = new Parts.Cutter(bytes);
    try (Reader file = opened(input)) {
      file.getStripes()
          .forEach(
              stripe ->
                  cutter.add(stripe.getOffset(), stripe.getLength(), stripe.getNumberOfRows()));
    }
    return cutter.parts();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next(RowBuilder row) throws IOException, UndecodableException {
    try {
      if (index == batch.size) {
        if (batches == null) {
          batches =
              file.rows(
                  file.options().range(part.from(), part.to() - part.from()).include(wanted(row)));
        }
        index = 0;
        if (!batches.nextBatch(batch)) {
          return false;
        }
      }
      number++;
      int at = index++;
      for (int i = 0; i < types.size(); i++) {
        if (row.wants(i)) {
          values.add(types.get(i), columns.get(i).type(), batch.cols[i], at, row, i);
        }
      }
      return true;
    } catch (IOException | RuntimeException e) {
      throw Damage.of(e);
    }
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (batches != null) {
        batches.close();
      }
    }
  }

  private boolean[] wanted(RowBuilder row) {
    boolean[] wanted = new boolean[file.getSchema().getMaximumId() + 1];
    wanted[0] = true;
    for (int i = 0; i < types.size(); i++) {
      Arrays.fill(wanted, types.get(i).getId(), types.get(i).getMaximumId() + 1, row.wants(i));
    }
    return wanted;
  }

  private static Reader opened(InputFile input) throws IOException {
    SeekableByteChannel channel = input.channel();
    if (channel.size() < 4
        || !new String(Parts.read(channel, 0, 3), ISO_8859_1).equals(OrcFile.MAGIC)) {
      throw new IOException("it is not ORC. Check fileType");
    }
    OrcFile.ReaderOptions options =
        OrcFile.readerOptions(OneFile.settings())
            .filesystem(new OneFile(channel))
            .maxLength(channel.size())
            .useUTCTimestamp(true);
    try {
      Reader file = OrcFile.createReader(OneFile.PATH, options);
      // The library's own change of calendar goes through the JVM's zone.
      options.convertToProlepticGregorian(file.writerUsedProlepticGregorian());
      return file;
    } catch (IOException e) {
      throw Damage.of(e);
    }
  }
}
