package io.chunjun.clients.verify;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.flink.JavaSerializer;
import io.chunjun.core.row.TemporaryFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Keeps objects in a temporary file that nobody else can open, and that no crash leaves behind. */
final class Spool<T extends Serializable> implements AutoCloseable {
  private final JavaSerializer<T> serializer;
  private @Nullable FileChannel file;
  private long size;

  /** Where one object is. */
  record Place(long offset, int length) {}

  Spool(Class<T> type) {
    this.serializer = new JavaSerializer<>(type);
  }

  synchronized Place put(T object) {
    try {
      if (file == null) {
        file = TemporaryFile.open();
      }
      byte[] bytes = serializer.serialize(object);
      Channels.newOutputStream(file.position(size)).write(bytes);
      size += bytes.length;
      return new Place(size - bytes.length, bytes.length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  synchronized T get(Place place) {
    try {
      return serializer.deserialize(
          serializer.getVersion(),
          Channels.newInputStream(requireNonNull(file).position(place.offset))
              .readNBytes(place.length));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static JobFailedException failure(IOException e) {
    return TemporaryFile.failure("the rows to compare", e);
  }
}
