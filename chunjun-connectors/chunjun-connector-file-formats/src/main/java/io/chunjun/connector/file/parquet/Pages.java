package io.chunjun.connector.file.parquet;

import io.chunjun.connector.file.binary.Codecs;
import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Parts;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one column of a row group, one at a time. The library would hold the whole group,
 * which other tools make as large as a heap.
 */
final class Pages implements PageReader {
  private final ColumnChunkMetaData chunk;
  private final DataInputStream in;
  private @Nullable PageHeader ahead;
  private long values;

  Pages(SeekableByteChannel file, ColumnChunkMetaData chunk, int buffer) {
    this.chunk = chunk;
    int size = (int) Math.max(1, Math.min(buffer, chunk.getTotalSize()));
    this.in =
        new DataInputStream(new BufferedInputStream(new From(file, chunk.getStartingPos()), size));
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getValueCount();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      PageHeader header = header();
      if (header.getType() != PageType.DICTIONARY_PAGE) {
        ahead = header;
        return null;
      }
      int count = header.getDictionary_page_header().getNum_values();
      if (count > Math.max(2, header.getUncompressed_page_size())) {
        throw Damage.of("a dictionary has more values than bytes");
      }
      return new DictionaryPage(
          unpacked(header), count, encoding(header.getDictionary_page_header().getEncoding()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable DataPage readPage() {
    try {
      while (values < chunk.getValueCount()) {
        PageHeader header = header();
        if (header.getType() == PageType.DATA_PAGE) {
          DataPageHeader data = header.getData_page_header();
          values += data.getNum_values();
          return new DataPageV1(
              unpacked(header),
              data.getNum_values(),
              header.getUncompressed_page_size(),
              none(),
              encoding(data.getRepetition_level_encoding()),
              encoding(data.getDefinition_level_encoding()),
              encoding(data.getEncoding()));
        } else if (header.getType() == PageType.DATA_PAGE_V2) {
          return secondVersion(header);
        }
        in.skipNBytes(Codecs.checked(header.getCompressed_page_size()));
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataPage secondVersion(PageHeader header) throws IOException {
    DataPageHeaderV2 data = header.getData_page_header_v2();
    byte[] stored = stored(header);
    int repetitions = data.getRepetition_levels_byte_length();
    int levels = repetitions + data.getDefinition_levels_byte_length();
    values += data.getNum_values();
    return DataPageV2.uncompressed(
        data.getNum_rows(),
        data.getNum_nulls(),
        data.getNum_values(),
        BytesInput.from(stored, 0, repetitions),
        BytesInput.from(stored, repetitions, levels - repetitions),
        encoding(data.getEncoding()),
        BytesInput.from(
            PageCodecs.unpacked(
                data.isIs_compressed() ? chunk.getCodec() : CompressionCodecName.UNCOMPRESSED,
                stored,
                levels,
                header.getUncompressed_page_size() - levels)),
        none());
  }

  private PageHeader header() throws IOException {
    PageHeader header = ahead;
    ahead = null;
    try {
      return header != null ? header : Util.readPageHeader(in);
    } catch (IOException e) {
      throw Damage.of(e);
    }
  }

  private BytesInput unpacked(PageHeader header) throws IOException {
    return BytesInput.from(
        PageCodecs.unpacked(
            chunk.getCodec(), stored(header), 0, header.getUncompressed_page_size()));
  }

  private byte[] stored(PageHeader header) throws IOException {
    byte[] bytes = new byte[Codecs.checked(header.getCompressed_page_size())];
    in.readFully(bytes);
    CRC32 sum = new CRC32();
    sum.update(bytes);
    if (header.isSetCrc() && header.getCrc() != (int) sum.getValue()) {
      throw Damage.of("a page's checksum is wrong");
    }
    return bytes;
  }

  private Statistics<?> none() {
    return Statistics.createStats(chunk.getPrimitiveType());
  }

  private static Encoding encoding(Enum<?> stored) {
    return Encoding.valueOf(stored.name());
  }

  /** A stream with a place of its own in a shared channel. */
  private static final class From extends InputStream {
    private final SeekableByteChannel file;
    private long place;

    From(SeekableByteChannel file, long place) {
      this.file = file;
      this.place = place;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = (int) Math.min(length, file.size() - place);
      if (count <= 0) {
        return -1;
      }
      try {
        Parts.read(file, place, into, offset, count);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      place += count;
      return count;
    }
  }
}
