package io.chunjun.connector.file.volume;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** This machine's files. */
public record LocalVolume() implements Volume, Volumes {
  @Override
  public Volume open() {
    return this;
  }

  @Override
  public String label() {
    return "";
  }

  @Override
  public Optional<Entry> find(String path) throws IOException {
    try {
      BasicFileAttributes found = Files.readAttributes(Path.of(path), BasicFileAttributes.class);
      return Optional.of(
          new Entry(path, found.isDirectory(), found.size(), found.lastModifiedTime().toMillis()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(Path.of(folder))) {
      for (Path path : paths) {
        // A link or a name that leads nowhere must fail the read, and not be passed over.
        find(path.toString())
            .or(
                () ->
                    Optional.of(new Entry(path.toString(), false, 1, 0))
                        .filter(lost -> Files.exists(path, LinkOption.NOFOLLOW_LINKS)))
            .ifPresent(entries::add);
      }
    } catch (NoSuchFileException e) {
      return List.of();
    }
    return entries;
  }

  @Override
  public InputStream read(String file, long offset) throws IOException {
    return Channels.newInputStream(FileChannel.open(Path.of(file)).position(offset));
  }

  @Override
  public OutputStream create(String file) throws IOException {
    Path folder = Files.createDirectories(Path.of(Locations.parent(file)));
    return new FileOutputStream(file) {
      private boolean isClosed;

      @Override
      public void close() throws IOException {
        if (!isClosed) {
          isClosed = true;
          try {
            getFD().sync();
          } finally {
            super.close();
          }
          sync(folder);
        }
      }
    };
  }

  @Override
  public void move(String from, String to) throws IOException {
    Path folder = Files.createDirectories(Path.of(Locations.parent(to)));
    Files.move(Path.of(from), Path.of(to), StandardCopyOption.ATOMIC_MOVE);
    sync(folder);
  }

  @Override
  public void delete(String path) throws IOException {
    if (Files.isSymbolicLink(Path.of(path)) && Files.isDirectory(Path.of(path))) {
      // The system would remove such a link however full its folder is.
      return;
    }
    try {
      Files.deleteIfExists(Path.of(path));
    } catch (DirectoryNotEmptyException e) {
      // It stays.
    }
  }

  @Override
  public Optional<Path> local(String file) {
    return Optional.of(Path.of(file));
  }

  @Override
  public String absolute(String path) {
    return Locations.resolved(
        Path.of("").toAbsolutePath().toString(), path.replaceFirst("^file:(//)?", ""));
  }

  @Override
  public void close() {}

  private static void sync(Path folder) {
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    } catch (IOException e) {
      // Some file systems cannot do that for a folder.
    }
  }
}
