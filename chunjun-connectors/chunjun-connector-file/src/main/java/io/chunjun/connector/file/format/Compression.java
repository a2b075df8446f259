package io.chunjun.connector.file.format;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import com.google.common.collect.ImmutableList;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** What can wrap a whole file. */
public enum Compression {
  NONE("", "none"),
  GZIP("gz", "gzip", "gz"),
  BZIP2("bz2", "bzip2", "bz2"),
  ZSTD("zst", "zstd", "zst", "zstandard"),
  ZIP("zip", "zip");

  private static final int BUFFER = 1 << 16;

  private final String ending;
  private final ImmutableList<String> names;

  Compression(String ending, String... names) {
    this.ending = ending;
    this.names = ImmutableList.copyOf(names);
  }

  public static Optional<Compression> named(String name) {
    return Stream.of(values()).filter(each -> each.names.contains(name)).findFirst();
  }

  public static List<String> names() {
    return Stream.of(values()).map(each -> each.names.get(0)).toList();
  }

  /** By a file's ending. */
  public static Compression of(String file) {
    return named(FileFormats.endingOf(file)).orElse(NONE);
  }

  /** A file's name without the ending of its compression. */
  public static String stripped(String file) {
    return of(file) == NONE ? file : file.substring(0, file.lastIndexOf('.'));
  }

  /** With its dot; empty for none. */
  public String suffix() {
    return this == NONE ? "" : "." + ending;
  }

  /** {@code name} is that of the file inside an archive. */
  public OutputStream packing(OutputStream out, String name) throws IOException {
    return switch (this) {
      case NONE -> out;
      case GZIP -> new GZIPOutputStream(out, BUFFER);
      case BZIP2 -> new BZip2CompressorOutputStream(out);
      case ZSTD -> new ZstdOutputStream(out).setChecksum(true);
      case ZIP -> {
        ZipOutputStream zip = new ZipOutputStream(out);
        zip.putNextEntry(new ZipEntry(name));
        yield zip;
      }
    };
  }

  /** It reads every member, and fails if one is cut short. An archive is read by its entries. */
  InputStream unpacking(InputStream in) throws IOException {
    InputStream buffered = new BufferedInputStream(in, BUFFER);
    return switch (this) {
      case NONE, ZIP -> in;
      case GZIP ->
          GzipCompressorInputStream.builder()
              .setInputStream(buffered)
              .setDecompressConcatenated(true)
              .get();
      case BZIP2 -> new BZip2CompressorInputStream(buffered, true);
      case ZSTD -> new ZstdInputStream(buffered);
    };
  }
}
