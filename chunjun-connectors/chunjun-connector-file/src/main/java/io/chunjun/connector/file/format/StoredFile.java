package io.chunjun.connector.file.format;

import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.json.Json;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;

/**
 * A file as it was when a run was planned.
 *
 * @param entry its name inside a zip archive; empty for any other file
 */
public record StoredFile(
    String path, long size, long modifiedMillis, Compression compression, String entry)
    implements Serializable {
  public static StoredFile parse(Json json) {
    return new StoredFile(
        json.text("path"),
        json.number("size"),
        json.number("modified"),
        Compression.valueOf(json.find("compression").orElse(Compression.NONE.name())),
        json.find("entry").orElse(""));
  }

  public Json json() {
    return new Json()
        .with("path", path)
        .with("size", size)
        .with("modified", modifiedMillis)
        .with("compression", compression == Compression.NONE ? null : compression.name())
        .with("entry", entry.isEmpty() ? null : entry);
  }

  /** The path, and after a "!" that inside an archive. */
  public String fullName() {
    return entry.isEmpty() ? path : path + "!" + entry;
  }

  public StoredFile inside(String name) {
    return new StoredFile(path, size, modifiedMillis, compression, name);
  }

  /** Fails if it is no longer as it was, since its rows would then be lost or doubled. */
  public void checkUnchanged(Volume volume) throws IOException {
    Volume.Entry now = volume.find(path).orElseThrow(() -> new NoSuchFileException(path));
    if (now.size() != size || now.modifiedMillis() != modifiedMillis) {
      throw new IOException(
          "it has changed since the run began. Undo what the run has written, and pass --fresh once"
              + " the file is complete");
    }
  }
}
