package io.chunjun.connector.file.hdfs;

import io.chunjun.connector.file.remote.Download;
import io.chunjun.connector.file.remote.Upload;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;

/** The files of HDFS. */
final class HdfsVolume implements Volume {
  private static final Pattern URL = Pattern.compile("(?s)(\\w+)://([^/]*)(.*)");
  private static final int BUFFER = 64 << 10;

  private final Client client;

  HdfsVolume(Client client) {
    this.client = client;
  }

  @Override
  public Optional<Entry> find(String path) throws IOException {
    try {
      return Optional.of(entry(path, client.ask(files -> files.getFileStatus(at(path)))));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    try {
      return Stream.of(client.ask(files -> files.listStatus(at(folder))))
          .map(status -> entry(status.getPath().toUri().getPath(), status))
          .filter(entry -> !entry.path().equals(folder))
          .toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  /** The size of a file that is open lacks its last block, so its rows would be cut anywhere. */
  @Override
  public InputStream read(String file, long offset) throws IOException {
    if (!client.ask(files -> files.isFileClosed(at(file)))) {
      throw new IOException(
          "it is still being written. Wait, leave it out with filterRegex, or close it with hdfs"
              + " debug recoverLease");
    }
    return open(file, offset);
  }

  /** A lock's file is open while its holder rewrites it, and stays so if that dies. */
  @Override
  public Optional<byte[]> bytes(String file) throws IOException {
    try (InputStream in = open(file, 0)) {
      return Optional.of(in.readAllBytes());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  @Override
  public OutputStream create(String file) throws IOException {
    Path path = at(file);
    FSDataOutputStream out =
        client.ask(
            files ->
                files.create(
                    path,
                    FsPermission.getFileDefault(),
                    EnumSet.of(CreateFlag.CREATE, CreateFlag.OVERWRITE, CreateFlag.SYNC_BLOCK),
                    BUFFER,
                    files.getDefaultReplication(path),
                    files.getDefaultBlockSize(path),
                    null));
    return new Upload() {
      @Override
      protected void send(byte[] bytes, int offset, int length) throws IOException {
        client.run(files -> out.write(bytes, offset, length));
      }

      @Override
      protected void complete() throws IOException {
        client.run(files -> out.close());
      }

      /** The client's close ends the stream, without completing the file. */
      @Override
      protected void abandon() {}
    };
  }

  @Override
  public void move(String from, String to) throws IOException {
    client.run(
        files -> {
          files.mkdirs(at(Locations.parent(to)));
          files.rename(at(from), at(to), Rename.OVERWRITE);
        });
  }

  @Override
  public boolean claim(String path, byte[] content) throws IOException {
    String draft = Locations.join(Locations.parent(path), "." + UUID.randomUUID());
    write(draft, content);
    return client.ask(
        files -> {
          try {
            files.rename(at(draft), at(path), Rename.NONE);
            return true;
          } catch (FileAlreadyExistsException e) {
            files.delete(at(draft), false);
            return false;
          }
        });
  }

  @Override
  public Optional<byte[]> claimed(String path) throws IOException {
    return bytes(path);
  }

  @Override
  public void delete(String path) throws IOException {
    client.run(
        files -> {
          try {
            files.delete(at(path), false);
          } catch (PathIsNotEmptyDirectoryException e) {
            // It stays.
          }
        });
  }

  @Override
  public void deleteAll(String path) throws IOException {
    client.run(files -> files.delete(at(path), true));
  }

  @Override
  public String absolute(String path) throws IOException {
    Matcher url = URL.matcher(path);
    if (!url.matches()) {
      return Locations.resolved(
          path.startsWith("/")
              ? "/"
              : client.ask(files -> files.getHomeDirectory().toUri().getPath()),
          path);
    }
    String own = client.address().substring("hdfs://".length());
    String named = url.group(2);
    if (!url.group(1).equals("hdfs")
        || !(named.isEmpty() || withPort(named).equalsIgnoreCase(withPort(own)))) {
      throw new IOException(
          "it is not on " + client.address() + ". Change defaultFS, or give only the path");
    }
    return Locations.resolved("/", url.group(3));
  }

  @Override
  public void close() {
    client.close();
  }

  private InputStream open(String file, long offset) throws IOException {
    FSDataInputStream in = client.ask(files -> files.open(at(file), BUFFER));
    long size = ((HdfsDataInputStream) in).getVisibleLength();
    return new Download(client.address() + file, size - offset) {
      private boolean hasBegun;

      @Override
      protected int receive(byte[] into, int start, int length) throws IOException {
        return client.ask(
            files -> {
              if (!hasBegun) {
                in.seek(Math.min(offset, size));
                hasBegun = true;
              }
              return in.read(into, start, length);
            });
      }

      @Override
      protected void complete() {
        abandon(0);
      }

      @Override
      protected void abandon(long remainingBytes) {
        try {
          in.close();
        } catch (IOException e) {
          // The client has been closed.
        }
      }
    };
  }

  private static String withPort(String authority) {
    return authority.matches(".*:\\d+") ? authority : authority + ":8020";
  }

  /** This form takes no part of a name for a scheme. */
  private static Path at(String path) {
    return new Path(null, null, path);
  }

  private static Entry entry(String path, FileStatus status) {
    return status.isDirectory()
        ? new Entry(path, true, 0, 0)
        : new Entry(path, false, status.getLen(), status.getModificationTime());
  }
}
