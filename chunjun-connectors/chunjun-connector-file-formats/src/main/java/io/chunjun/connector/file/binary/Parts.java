package io.chunjun.connector.file.binary;

import com.google.common.base.Splitter;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A run of a file's row groups, stripes, blocks or records.
 *
 * @param to after the last
 * @param before the number of the file's records before it
 */
public record Parts(long from, long to, long before) {
  public static Parts parse(String text) {
    if (text.isEmpty()) {
      return new Parts(0, Long.MAX_VALUE, 0);
    }
    List<Long> numbers = Splitter.on(' ').splitToStream(text).map(Long::valueOf).toList();
    return new Parts(numbers.get(0), numbers.get(1), numbers.get(2));
  }

  /** Gathers a file's units into parts of about some bytes. */
  public static final class Cutter {
    private final long wanted;
    private final List<String> parts = new ArrayList<>();
    private long from;
    private long before;
    private long records;
    private long gathered;

    public Cutter(long wanted) {
      this.wanted = wanted;
    }

    /** The next unit, which begins at this place. */
    public void add(long place, long bytes, long count) {
      if (gathered >= wanted) {
        parts.add(from + " " + place + " " + before);
        from = place;
        before = records;
        gathered = 0;
      }
      gathered += bytes;
      records += count;
    }

    public List<String> parts() {
      return Stream.concat(parts.stream(), Stream.of(from + " " + Long.MAX_VALUE + " " + before))
          .toList();
    }
  }

  /** Fills an array from a place in a file. */
  public static void read(SeekableByteChannel file, long place, byte[] into, int offset, int length)
      throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(into, offset, length);
    file.position(place);
    while (buffer.hasRemaining()) {
      if (file.read(buffer) < 0) {
        throw new EOFException();
      }
    }
  }

  public static byte[] read(SeekableByteChannel file, long place, int length) throws IOException {
    byte[] bytes = new byte[length];
    read(file, place, bytes, 0, length);
    return bytes;
  }
}
