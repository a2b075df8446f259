package io.chunjun.connector.file.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.chunjun.connector.file.binary.Codecs;
import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Holding;
import io.chunjun.connector.file.binary.Parts;
import io.chunjun.connector.file.binary.Values;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.ValueType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** The records of some row groups of a Parquet file. */
final class ParquetRecords implements RecordReader {
  private static final int TAIL = 8;

  /** The columns share it, so that a server gets few requests. */
  private static final int BUFFERS = 8 << 20;

  private final SeekableByteChannel file;
  private final FileMetaData about;
  private final Iterator<BlockMetaData> groups;
  private final List<Column> columns = new ArrayList<>();
  private final List<ParquetTypes.Meaning> meanings = new ArrayList<>();
  private @Nullable Group group;
  private long left;
  private long number;

  /** A row group that is being read; {@code wanted} are the positions of its fields in the file. */
  private record Group(
      List<Integer> wanted, Assembly assembly, Supplier<@Nullable Object[]> records) {}

  ParquetRecords(InputFile input, Parts part) throws IOException {
    file = input.channel();
    ParquetMetadata footer = footer(file);
    about = footer.getFileMetaData();
    groups = footer.getBlocks().stream().limit(part.to()).skip(part.from()).iterator();
    number = part.before();
    Map<String, String> marks = about.getKeyValueMetaData();
    ParquetTypes types = new ParquetTypes(marks, String.valueOf(about.getCreatedBy()));
    String hiveZone = marks.get("writer.time.zone");
    for (Type field : about.getSchema().getFields()) {
      ParquetTypes.Meaning meaning = types.of(field, 0);
      meanings.add(meaning);
      ValueType type =
          Holding.marked(meaning.isUtf8() ? marks.get(Holding.MARK + "." + field.getName()) : null)
              .orElse(meaning.type());
      columns.add(
          Holding.column(field.getName(), type)
              .shownIn(hiveZone == null ? null : ZoneId.of(hiveZone, ZoneId.SHORT_IDS)));
    }
  }

  static List<String> cut(InputFile input, long bytes) throws IOException {
    Parts.Cutter cutter = new Parts.Cutter(bytes);
    List<BlockMetaData> all = Damage.guarding(() -> footer(input.channel())).getBlocks();
    for (int i = 0; i < all.size(); i++) {
      cutter.add(i, all.get(i).getCompressedSize(), all.get(i).getRowCount());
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
      while (left <= 0) {
        if (!groups.hasNext()) {
          return false;
        }
        begin(groups.next(), row);
      }
      left--;
      number++;
      read(requireNonNull(group), row);
      return true;
    } catch (RuntimeException e) {
      throw Damage.of(e);
    }
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public void close() {}

  private void read(Group from, RowBuilder row) throws UndecodableException {
    from.assembly().reset();
    @Nullable Object[] record = from.records().get();
    if (from.assembly().isCutOff()) {
      throw new UndecodableException(Values.TOO_MANY);
    }
    for (int i = 0; i < record.length; i++) {
      int position = from.wanted().get(i);
      ParquetTypes.Meaning meaning = meanings.get(position);
      Object stored = ParquetTypes.orEmpty(about.getSchema().getType(position), record[i]);
      if (meaning.isUtf8() && stored instanceof Binary text) {
        Values.addUtf8(
            row, position, columns.get(position).type(), text.getBytesUnsafe(), 0, text.length());
      } else {
        Object value = meaning.of(stored);
        row.add(position, value instanceof Map || value instanceof List ? Tree.text(value) : value);
      }
    }
  }

  private void begin(BlockMetaData block, RowBuilder row) {
    left = block.getRowCount();
    List<Integer> wanted = IntStream.range(0, columns.size()).filter(row::wants).boxed().toList();
    MessageType schema =
        new MessageType("row", wanted.stream().map(about.getSchema()::getType).toList());
    Assembly assembly = new Assembly(schema);
    if (wanted.isEmpty() || left == 0) {
      group = new Group(wanted, assembly, () -> new Object[0]);
      return;
    }
    Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();
    block.getColumns().forEach(chunk -> chunks.put(chunk.getPath(), chunk));
    int buffer = Math.max(1 << 12, BUFFERS / schema.getPaths().size());
    PageReadStore pages =
        new PageReadStore() {
          @Override
          public PageReader getPageReader(ColumnDescriptor column) {
            return new Pages(
                file, requireNonNull(chunks.get(ColumnPath.get(column.getPath()))), buffer);
          }

          @Override
          public long getRowCount() {
            return block.getRowCount();
          }
        };
    group =
        new Group(
            wanted,
            assembly,
            new ColumnIOFactory(about.getCreatedBy())
                    .getColumnIO(schema)
                    .getRecordReader(pages, assembly)
                ::read);
  }

  private static ParquetMetadata footer(SeekableByteChannel file) throws IOException {
    long end = file.size() - TAIL;
    byte[] tail = end < 4 ? new byte[TAIL] : Parts.read(file, end, TAIL);
    String magic = new String(tail, 4, 4, ISO_8859_1);
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (!magic.matches("PAR[1E]") || length < 0 || length > end) {
      throw new IOException(
          "it is not Parquet, or is cut short. Check fileType, or get the whole file again");
    }
    ParquetMetadata footer =
        magic.equals("PARE")
            ? null
            : parsed(Parts.read(file, end - length, Codecs.checked(length)));
    if (footer == null
        || footer.getFileMetaData().getEncryptionType()
            == FileMetaData.EncryptionType.PLAINTEXT_FOOTER) {
      throw new IOException("it is encrypted. Write it without encryption");
    }
    return footer;
  }

  private static ParquetMetadata parsed(byte[] footer) throws IOException {
    try {
      return new ParquetMetadataConverter()
          .readParquetMetadata(
              new ByteArrayInputStream(footer), ParquetMetadataConverter.NO_FILTER);
    } catch (IOException e) {
      throw Damage.of(e);
    }
  }
}
