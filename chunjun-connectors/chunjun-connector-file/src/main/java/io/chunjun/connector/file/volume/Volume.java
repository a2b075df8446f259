package io.chunjun.connector.file.volume;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * An open file system. One thread uses it, but with several streams at a time. Paths are absolute,
 * with a slash between their names and none at the end.
 *
 * <p>A method throws {@code OutageException} where trying again can help, and {@code IOException}
 * with the server's words where it cannot.
 */
public interface Volume extends AutoCloseable {
  /** A file or folder. {@link #list} and {@link #find} give equal ones for an unchanged file. */
  record Entry(String path, boolean isFolder, long size, long modifiedMillis) {
    public String name() {
      return Locations.name(path);
    }
  }

  Optional<Entry> find(String path) throws IOException;

  /** What is directly in a folder; nothing if that is missing. */
  List<Entry> list(String folder) throws IOException;

  /** Fails for a listed name that has lost bytes as text, and so leads nowhere. */
  default void checkName(Entry listed) throws IOException {
    if (listed.name().indexOf('\uFFFD') >= 0 && find(listed.path()).isEmpty()) {
      throw new IOException("the name of " + listed.path() + " is in another encoding. Rename it");
    }
  }

  /** The stream can be closed before its end. A missing file is a {@code NoSuchFileException}. */
  InputStream read(String file, long offset) throws IOException;

  /**
   * Makes its folders, and replaces any such file. Once the stream is closed, the file is durable.
   */
  OutputStream create(String file) throws IOException;

  /**
   * Makes the folders of {@code to}, and replaces any such file. That is whole whenever it is seen.
   */
  void move(String from, String to) throws IOException;

  /** Whether {@link #move} also takes a folder to a name that is free, in one step. */
  default boolean movesFolders() {
    return true;
  }

  /**
   * Stores a few bytes under a name, unless it is taken. Of all who try at once, one succeeds, and
   * nobody sees a part. They are listed under that name, as a file or a folder. What a crash leaves
   * of a claim has a name that starts with a dot.
   */
  default boolean claim(String path, byte[] content) throws IOException {
    String draft = Locations.join(Locations.parent(path), "." + UUID.randomUUID());
    write(Locations.join(draft, "entry"), content);
    try {
      // No file system renames a folder over one that has files.
      move(draft, path);
      return true;
    } catch (IOException e) {
      deleteAll(draft);
      if (find(path).isEmpty()) {
        throw e;
      }
      return false;
    }
  }

  /** The bytes of a {@link #claim}. */
  default Optional<byte[]> claimed(String path) throws IOException {
    return bytes(Locations.join(path, "entry"));
  }

  /** Deletes a file, or a folder that is empty. A missing one, or a folder that is not, is left. */
  void delete(String path) throws IOException;

  default void deleteAll(String path) throws IOException {
    if (find(path).filter(Entry::isFolder).isPresent()) {
      for (Entry entry : list(path)) {
        if (entry.isFolder()) {
          deleteAll(entry.path());
        } else {
          delete(entry.path());
        }
      }
    }
    delete(path);
  }

  default void write(String file, byte[] content) throws IOException {
    try (OutputStream out = create(file)) {
      out.write(content);
    }
  }

  /** All of a small file, if it is there. */
  default Optional<byte[]> bytes(String file) throws IOException {
    try (InputStream in = read(file, 0)) {
      return Optional.of(in.readAllBytes());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  /** The file on this machine, if it is one. */
  default Optional<Path> local(String file) {
    return Optional.empty();
  }

  /** The absolute form of a job's path. A relative one starts at the login's own folder. */
  String absolute(String path) throws IOException;

  /** Any thread may call it. It breaks the open streams off, and keeps nothing that they had. */
  @Override
  void close();
}
