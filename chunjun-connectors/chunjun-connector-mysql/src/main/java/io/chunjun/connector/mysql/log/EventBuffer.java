package io.chunjun.connector.mysql.log;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.row.TemporaryFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The events of a transaction, written once and then read once. Beyond a few megabytes they go to a
 * file that only this user can open, and that has no name on systems which allow that.
 */
final class EventBuffer implements AutoCloseable {
  private static final int MOST_IN_MEMORY = 8 << 20;
  private static final int MOST_SET_ASIDE = 32 << 10;
  private static final int EVENT_OVERHEAD = 96;
  private static final int BLOCK = 32 << 10;

  /** {@code step} numbers a transaction's statements and rows events from 1, kept or not. */
  record Entry(LogEvent event, long step) {}

  private final Deque<Entry> held = new ArrayDeque<>(4);
  private long heldBytes;
  private @Nullable FileChannel file;
  private @Nullable DataInputStream reading;
  private long inFile;

  void add(LogEvent event, long step) {
    held.add(new Entry(event, step));
    heldBytes += event.end + EVENT_OVERHEAD;
    if (heldBytes > MOST_IN_MEMORY) {
      spill();
    }
  }

  /** Frees most of its memory, as any number of transactions can be waiting for their commit. */
  void setAside() {
    if (heldBytes > MOST_SET_ASIDE) {
      spill();
    }
  }

  boolean isEmpty() {
    return inFile == 0 && held.isEmpty();
  }

  /** Takes the first entry. There must be one. */
  Entry next() {
    if (inFile == 0) {
      return held.remove();
    }
    try {
      if (reading == null) {
        InputStream stream = Channels.newInputStream(requireNonNull(file).position(0));
        reading = new DataInputStream(new BufferedInputStream(stream, BLOCK));
      }
      inFile--;
      byte[] bytes = new byte[reading.readInt()];
      reading.readFully(bytes);
      return new Entry(new LogEvent(bytes, bytes.length), reading.readLong());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void spill() {
    try {
      if (file == null) {
        file = TemporaryFile.open();
      }
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BLOCK));
      for (Entry entry : held) {
        out.writeInt(entry.event.end);
        out.write(entry.event.bytes, 0, entry.event.end);
        out.writeLong(entry.step);
      }
      out.flush();
    } catch (IOException e) {
      throw failure(e);
    }
    inFile += held.size();
    held.clear();
    heldBytes = 0;
  }

  private static JobFailedException failure(IOException e) {
    return TemporaryFile.failure("a large transaction", e);
  }
}
