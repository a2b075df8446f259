package io.chunjun.connector.file.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStream;
import com.google.common.io.CountingInputStream;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.chunjun.connector.file.binary.Codecs;
import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Parts;
import io.chunjun.connector.file.format.InputFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;

/** The header and the blocks of a file. Avro's own reader takes one that is cut short for whole. */
final class Container {
  private final InputFile file;
  private final Map<String, String> marks = new HashMap<>();
  private final byte[] sync;
  private CountingInputStream counted;
  private PushbackInputStream in;
  private long start;
  private long count;

  Container(InputFile file) throws IOException {
    this.file = file;
    this.counted = new CountingInputStream(new BufferedInputStream(file.open(), 1 << 16));
    this.in = new PushbackInputStream(counted);
    if (!Arrays.equals(in.readNBytes(DataFileConstants.MAGIC.length), DataFileConstants.MAGIC)) {
      throw new IOException("it is no container file of Avro. Check fileType");
    }
    BinaryDecoder header = decoder();
    for (long left = header.readMapStart();
        left > 0;
        left = left > 1 ? left - 1 : header.mapNext()) {
      marks.put(
          new String(bytes(header.readLong()), UTF_8), new String(bytes(header.readLong()), UTF_8));
    }
    this.sync = bytes(DataFileConstants.SYNC_SIZE);
  }

  Map<String, String> marks() {
    return marks;
  }

  List<String> cut(long bytes) throws IOException {
    Parts.Cutter cutter = new Parts.Cutter(bytes);
    for (long place = place(); hasBlock(); place = place()) {
      long records = decoder().readLong();
      int size = Codecs.checked(decoder().readLong());
      in.skipNBytes(size);
      checkSync();
      cutter.add(place, size, records);
    }
    return cutter.parts();
  }

  /** Goes on at a block's place. */
  void jumpTo(long place) throws IOException {
    in.close();
    start = place;
    counted =
        new CountingInputStream(
            new BufferedInputStream(file.open(place, file.storedSize()), 1 << 16));
    in = new PushbackInputStream(counted);
  }

  long place() {
    return start + counted.getCount();
  }

  boolean hasBlock() throws IOException {
    int first = in.read();
    if (first >= 0) {
      in.unread(first);
    }
    return first >= 0;
  }

  /** The next block's records, unpacked. */
  byte[] block() throws IOException {
    count = decoder().readLong();
    byte[] packed = bytes(decoder().readLong());
    checkSync();
    if (count < 0 || count > Codecs.LARGEST) {
      throw Damage.of("a block has " + count + " records");
    }
    InputStream stream = new ByteArrayInputStream(packed);
    String codec = marks.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
    return switch (codec) {
      case "null" -> packed;
      case "snappy" -> snappy(packed);
      case "zstandard" -> Codecs.all(new ZstdInputStream(stream));
      case "bzip2" -> Codecs.all(new BZip2CompressorInputStream(stream));
      case "deflate" -> {
        DeflateParameters raw = new DeflateParameters();
        raw.setWithZlibHeader(false);
        yield Codecs.all(new DeflateCompressorInputStream(stream, raw));
      }
      default ->
          throw new IOException(
              "its codec "
                  + codec
                  + " is not supported. Write it with snappy, deflate or zstandard");
    };
  }

  /** The records in the last block. */
  long count() {
    return count;
  }

  private static byte[] snappy(byte[] packed) throws IOException {
    int length = packed.length - Integer.BYTES;
    byte[] block = new byte[Codecs.checked(SnappyDecompressor.getUncompressedLength(packed, 0))];
    new SnappyDecompressor().decompress(packed, 0, length, block, 0, block.length);
    CRC32 sum = new CRC32();
    sum.update(block);
    if (ByteBuffer.wrap(packed).getInt(length) != (int) sum.getValue()) {
      throw Damage.of("a block's checksum is wrong");
    }
    return block;
  }

  private void checkSync() throws IOException {
    if (!Arrays.equals(bytes(sync.length), sync)) {
      throw Damage.of("a block lacks its end mark");
    }
  }

  private byte[] bytes(long length) throws IOException {
    byte[] bytes = in.readNBytes(Codecs.checked(length));
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }

  private BinaryDecoder decoder() {
    return DecoderFactory.get().directBinaryDecoder(in, null);
  }
}
