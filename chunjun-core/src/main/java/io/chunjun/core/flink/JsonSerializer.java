package io.chunjun.core.flink;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.json.Json;
import java.util.function.Function;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Keeps state as JSON, which a later version can still read. */
public record JsonSerializer<T>(Function<T, Json> writer, Function<Json, T> reader)
    implements SimpleVersionedSerializer<T> {
  private static final int FORMAT = 1;

  @Override
  public int getVersion() {
    return FORMAT;
  }

  @Override
  public byte[] serialize(T state) {
    return writer.apply(state).toString().getBytes(US_ASCII);
  }

  @Override
  public T deserialize(int version, byte[] bytes) {
    if (version > FORMAT) {
      throw new JobFailedException("The checkpoint was written by a newer version. Upgrade.");
    }
    return reader.apply(Json.parse(new String(bytes, US_ASCII)));
  }
}
