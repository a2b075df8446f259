package io.chunjun.connector.file.excel;

import com.google.common.io.Closer;
import com.google.common.primitives.Longs;
import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Spool;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A workbook's table of texts. The first are held in memory, and the rest on the local disk. */
final class SharedTexts implements Closeable {
  private static final int MOST_HELD = 8 << 20;
  private static final int OVERHEAD = 48;
  private static final long MOST_STORED = 4L << 30;

  private final List<String> held = new ArrayList<>();
  private final Closer opened = Closer.create();
  private long heldBytes;
  private @Nullable Stored stored;

  /** {@code ends} has a 0, and then the place after each text. */
  private record Stored(Spool texts, Spool ends) {}

  void add(String text) throws IOException {
    if (heldBytes < MOST_HELD) {
      held.add(text);
      heldBytes += OVERHEAD + 2L * text.length();
      return;
    } else if (stored == null) {
      stored = new Stored(opened.register(new Spool()), opened.register(new Spool()));
      stored.ends().add(Longs.toByteArray(0));
    }
    // Any encoding would replace half of a surrogate pair, which is to make a bad row.
    ByteBuffer characters = ByteBuffer.allocate(2 * text.length());
    characters.asCharBuffer().put(text);
    stored.texts().add(characters.array());
    stored.ends().add(Longs.toByteArray(stored.texts().size()));
    if (stored.texts().size() + stored.ends().size() > MOST_STORED) {
      throw new IOException("its texts unpack to over 4 GiB. It may be a zip bomb");
    }
  }

  String get(int index) throws IOException {
    if (index < held.size()) {
      return held.get(index);
    }
    long place = (long) Long.BYTES * (index - held.size());
    if (stored == null || place + 2 * Long.BYTES > stored.ends().size()) {
      throw Damage.of("a cell's text is missing");
    }
    ByteBuffer span = ByteBuffer.wrap(stored.ends().read(place, 2 * Long.BYTES));
    long from = span.getLong();
    return ByteBuffer.wrap(stored.texts().read(from, (int) (span.getLong() - from)))
        .asCharBuffer()
        .toString();
  }

  @Override
  public void close() throws IOException {
    opened.close();
  }
}
