package io.chunjun.connector.file.ftp;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.file.remote.Download;
import io.chunjun.connector.file.remote.Upload;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.error.OutageException;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The files of an FTP or SFTP server. */
final class LinkVolume implements Volume {
  /** A smaller file needs a link only at its close, so that few are open or stall. */
  private static final int MOST_HELD_BACK = 1 << 20;

  private static final int SLICE = 16 << 10;
  private static final int MOST_READS = 5;

  private final Links links;

  LinkVolume(Links links) {
    this.links = links;
  }

  @Override
  public Optional<Entry> find(String path) throws IOException {
    return links.ask(link -> link.find(path));
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    return links.ask(link -> link.list(folder));
  }

  @Override
  public InputStream read(String file, long offset) throws IOException {
    Links.Lease lease = links.take();
    try {
      long size =
          lease
              .ask(link -> link.find(file))
              .orElseThrow(() -> new NoSuchFileException(file))
              .size();
      if (offset >= size) {
        lease.giveBack();
        return InputStream.nullInputStream();
      }
      return new Incoming(file, size - offset, lease, lease.ask(link -> link.read(file, offset)));
    } catch (IOException e) {
      lease.giveBack();
      throw e;
    }
  }

  /** A lock's file is short for a moment while its holder rewrites it. */
  @Override
  public Optional<byte[]> bytes(String file) throws IOException {
    for (int reads = 1; ; reads++) {
      try {
        return Volume.super.bytes(file);
      } catch (OutageException e) {
        if (!(e.getCause() instanceof EOFException) || reads == MOST_READS) {
          throw e;
        }
      }
    }
  }

  @Override
  public OutputStream create(String file) {
    return new Outgoing(file);
  }

  @Override
  public void move(String from, String to) throws IOException {
    links.run(
        link -> {
          makeFolders(link, Locations.parent(to));
          try {
            link.rename(from, to);
          } catch (FileSystemException e) {
            if (!isFile(link, to) || !isFile(link, from)) {
              throw e;
            }
            swap(link, from, to);
          }
        });
  }

  @Override
  public void delete(String path) throws IOException {
    links.run(
        link -> {
          Optional<Entry> found = link.find(path);
          try {
            if (found.filter(Entry::isFolder).isPresent()) {
              link.deleteFolder(path);
            } else if (found.isPresent()) {
              link.deleteFile(path);
            }
          } catch (FileSystemException e) {
            if (isFile(link, path)) {
              throw e;
            }
          }
        });
  }

  @Override
  public String absolute(String path) throws IOException {
    return Locations.resolved(links.ask(Link::home), path);
  }

  @Override
  public void close() {
    links.close();
  }

  /** For a server that renames over no file. The old one is kept until the new one has its name. */
  private static void swap(Link link, String from, String to) throws IOException {
    String aside = Locations.join(Locations.parent(from), "_replaced-" + UUID.randomUUID());
    link.rename(to, aside);
    try {
      link.rename(from, to);
    } catch (FileSystemException e) {
      link.rename(aside, to);
      throw e;
    }
    link.deleteFile(aside);
  }

  private static void makeFolders(Link link, String folder) throws IOException {
    if (folder.equals("/") || isFolder(link, folder)) {
      return;
    }
    makeFolders(link, Locations.parent(folder));
    try {
      link.makeFolder(folder);
    } catch (FileSystemException e) {
      if (!isFolder(link, folder)) {
        throw e;
      }
    }
  }

  private static boolean isFolder(Link link, String path) throws IOException {
    return link.find(path).filter(Entry::isFolder).isPresent();
  }

  private static boolean isFile(Link link, String path) throws IOException {
    return link.find(path).filter(entry -> !entry.isFolder()).isPresent();
  }

  private final class Incoming extends Download {
    private final Links.Lease lease;
    private final Link.Transfer<InputStream> transfer;

    Incoming(String file, long length, Links.Lease lease, Link.Transfer<InputStream> transfer) {
      super(links.label() + file, length);
      this.lease = lease;
      this.transfer = transfer;
    }

    @Override
    protected int receive(byte[] into, int offset, int length) throws IOException {
      return lease.ask(link -> transfer.stream().read(into, offset, length));
    }

    @Override
    protected void complete() throws IOException {
      try {
        lease.run(link -> transfer.finish());
      } finally {
        lease.giveBack();
      }
    }

    @Override
    protected void abandon(long remainingBytes) {
      try {
        lease.run(
            link -> {
              // A server logs a transfer that is cut at its very end as a failed one.
              if (remainingBytes == 0 && transfer.stream().read() < 0) {
                transfer.finish();
              } else {
                transfer.cancel();
              }
            });
        lease.giveBack();
      } catch (IOException | OutageException e) {
        lease.drop();
      }
    }
  }

  private final class Outgoing extends Upload {
    private final String file;
    private ByteArrayOutputStream heldBack = new ByteArrayOutputStream();
    private Links.@Nullable Lease lease;
    private Link.@Nullable Transfer<OutputStream> transfer;
    private long size;

    Outgoing(String file) {
      this.file = file;
    }

    @Override
    protected void send(byte[] bytes, int offset, int length) throws IOException {
      size += length;
      if (size <= MOST_HELD_BACK) {
        heldBack.write(bytes, offset, length);
      } else {
        begin();
        pass(bytes, offset, length);
      }
    }

    @Override
    protected void complete() throws IOException {
      begin();
      Links.Lease own = requireNonNull(lease);
      own.run(link -> requireNonNull(transfer).finish());
      // To an FTP server, a data connection that something else has closed is a file's end.
      long stored = own.ask(link -> link.find(file)).map(Entry::size).orElse(0L);
      if (stored != size) {
        throw new OutageException(
            links.label() + file + " has " + stored + " bytes after an upload of " + size + ".");
      }
      own.giveBack();
    }

    @Override
    protected void abandon() {
      if (lease != null) {
        lease.drop();
      }
    }

    private void begin() throws IOException {
      if (lease == null) {
        Links.Lease own = links.take();
        lease = own;
        own.run(link -> makeFolders(link, Locations.parent(file)));
        transfer = own.ask(link -> link.write(file));
        pass(heldBack.toByteArray(), 0, heldBack.size());
        heldBack = new ByteArrayOutputStream(0);
      }
    }

    private void pass(byte[] bytes, int offset, int length) throws IOException {
      Links.Lease own = requireNonNull(lease);
      OutputStream out = requireNonNull(transfer).stream();
      own.run(
          link -> {
            for (int done = 0; done < length; done += SLICE) {
              out.write(bytes, offset + done, Math.min(SLICE, length - done));
              own.renew();
            }
          });
    }
  }
}
