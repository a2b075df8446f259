package io.chunjun.connector.file.parquet;

import com.github.luben.zstd.Zstd;
import com.google.common.io.ByteStreams;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.chunjun.connector.file.binary.Codecs;
import io.chunjun.connector.file.binary.Damage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Packs and unpacks pages. The library's own codecs need Hadoop's set-up and class loader. */
final class PageCodecs implements CompressionCodecFactory {
  static byte[] unpacked(CompressionCodecName codec, byte[] packed, int offset, int size)
      throws IOException {
    int length = packed.length - offset;
    byte[] page = new byte[Codecs.checked(size)];
    if (size == 0) {
      return page;
    }
    InputStream in = new ByteArrayInputStream(packed, offset, length);
    long count =
        switch (codec) {
          case UNCOMPRESSED -> fill(in, page);
          case SNAPPY -> new SnappyDecompressor().decompress(packed, offset, length, page, 0, size);
          case LZ4_RAW -> new Lz4Decompressor().decompress(packed, offset, length, page, 0, size);
          case LZ4 -> fill(new Lz4HadoopStreams().createInputStream(in), page);
          case ZSTD -> Zstd.decompressByteArray(page, 0, size, packed, offset, length);
          case GZIP -> fill(new GZIPInputStream(in, 1 << 13), page);
          default ->
              throw new IOException(
                  "its codec "
                      + codec
                      + " is not supported. Write it with snappy, gzip, zstd or lz4");
        };
    if (count != size) {
      throw Damage.of("a page has another size than it says");
    }
    return page;
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return new BytesInputCompressor() {
      @Override
      public BytesInput compress(BytesInput page) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out =
            codec == CompressionCodecName.GZIP ? new GZIPOutputStream(bytes, 1 << 13) : bytes) {
          page.writeAllTo(out);
        }
        return switch (codec) {
          case SNAPPY -> packed(new SnappyCompressor(), bytes.toByteArray());
          case LZ4_RAW -> packed(new Lz4Compressor(), bytes.toByteArray());
          case ZSTD -> BytesInput.from(Zstd.compress(bytes.toByteArray()));
          default -> BytesInput.from(bytes.toByteArray());
        };
      }

      @Override
      public CompressionCodecName getCodecName() {
        return codec;
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("Pages reads the pages");
  }

  @Override
  public void release() {}

  private static BytesInput packed(Compressor codec, byte[] page) {
    byte[] room = new byte[codec.maxCompressedLength(page.length)];
    return BytesInput.from(
        Arrays.copyOf(room, codec.compress(page, 0, page.length, room, 0, room.length)));
  }

  private static int fill(InputStream in, byte[] page) throws IOException {
    try (in) {
      return ByteStreams.read(in, page, 0, page.length);
    }
  }
}
