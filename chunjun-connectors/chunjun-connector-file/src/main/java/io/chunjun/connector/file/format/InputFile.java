package io.chunjun.connector.file.format;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import com.google.common.io.Closer;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The content of a file, without its compression. Closing it closes all that it has opened. */
public final class InputFile implements Closeable {
  private final Volume volume;
  private final StoredFile file;
  private final Closer opened = Closer.create();
  private @Nullable Path copy;

  public InputFile(Volume volume, StoredFile file) {
    this.volume = volume;
    this.file = file;
  }

  /** Whether it is stored as it is, so that it can be read from any offset. */
  public boolean isPlain() {
    return file.compression() == Compression.NONE;
  }

  /** The bytes that are stored. */
  public long storedSize() {
    return file.size();
  }

  public InputStream open() throws IOException {
    if (file.compression() != Compression.ZIP) {
      return opened.register(file.compression().unpacking(open(0, file.size())));
    }
    ZipFile archive = archive();
    ZipArchiveEntry entry = requireNonNull(archive.getEntry(file.entry()));
    CRC32 sum = new CRC32();
    return opened.register(
        new CheckedAtEnd(
            new CheckedInputStream(archive.getInputStream(entry), sum),
            count -> {
              if (sum.getValue() != entry.getCrc()) {
                throw new IOException("its checksum is wrong. Get the whole file again");
              }
            }));
  }

  /** Some of the stored bytes. */
  public InputStream open(long from, long to) throws IOException {
    return opened.register(
        new CheckedAtEnd(
            ByteStreams.limit(volume.read(file.path(), from), to - from),
            count -> {
              if (count < to - from) {
                throw new EOFException();
              }
            }));
  }

  /** For a format that jumps around. A compressed file is first unpacked to the local disk. */
  public SeekableByteChannel channel() throws IOException {
    return isPlain() ? stored() : opened.register(Files.newByteChannel(local()));
  }

  /** The content on this machine's disk, where it is copied if need be. */
  public Path local() throws IOException {
    Path own =
        copy != null ? copy : volume.local(file.path()).filter(path -> isPlain()).orElse(null);
    if (own != null) {
      return own;
    }
    Path made = Files.createTempFile("chunjun-", "");
    opened.register(() -> Files.deleteIfExists(made));
    try (InputStream in = open();
        OutputStream out = Files.newOutputStream(made)) {
      in.transferTo(out);
    }
    copy = made;
    return made;
  }

  /** The file beside it with the same name but this ending, in small or capital letters. */
  public Optional<InputFile> sibling(String ending) throws IOException {
    boolean isEntry = file.compression() == Compression.ZIP;
    String name = isEntry ? file.entry() : Compression.stripped(file.path());
    String stem = name.replaceFirst("\\.[^./]*$", "") + ".";
    for (String other : List.of(stem + ending, stem + ending.toUpperCase(Locale.ROOT))) {
      Optional<StoredFile> found =
          isEntry
              ? entries().stream().filter(other::equals).findFirst().map(file::inside)
              : volume
                  .find(other + file.path().substring(name.length()))
                  .map(
                      entry ->
                          new StoredFile(
                              entry.path(),
                              entry.size(),
                              entry.modifiedMillis(),
                              file.compression(),
                              ""));
      if (found.isPresent()) {
        return Optional.of(opened.register(new InputFile(volume, found.get())));
      }
    }
    return Optional.empty();
  }

  /** The files in a zip archive, without those that the packing system has added. */
  public List<String> entries() throws IOException {
    List<String> names =
        Collections.list(archive().getEntries()).stream()
            .filter(entry -> !entry.isDirectory())
            .map(ZipArchiveEntry::getName)
            .filter(
                name ->
                    !name.startsWith("__MACOSX/") && !Locations.isBookkeeping(Locations.name(name)))
            .toList();
    if (Set.copyOf(names).size() < names.size()) {
      throw new IOException("it has two entries of one name. Pack it again");
    }
    return names;
  }

  @Override
  public void close() throws IOException {
    opened.close();
  }

  private ZipFile archive() throws IOException {
    // Names in another encoding must stay apart.
    return opened.register(
        ZipFile.builder()
            .setSeekableByteChannel(stored())
            .setCharset(StandardCharsets.ISO_8859_1)
            .setIgnoreLocalFileHeader(true)
            .get());
  }

  private SeekableByteChannel stored() throws IOException {
    Optional<Path> local = volume.local(file.path());
    return opened.register(
        local.isPresent() ? Files.newByteChannel(local.get()) : new RemoteChannel(volume, file));
  }
}
