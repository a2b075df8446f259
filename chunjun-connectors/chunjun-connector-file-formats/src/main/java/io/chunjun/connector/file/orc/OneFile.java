package io.chunjun.connector.file.orc;

import io.chunjun.connector.file.binary.Parts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SeekableByteChannel;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;

/** The file system that ORC's library insists on. Every path in it is the same channel. */
final class OneFile extends FilterFileSystem {
  static final Path PATH = new Path("file.orc");

  private final SeekableByteChannel channel;

  OneFile(SeekableByteChannel channel) {
    this.channel = channel;
  }

  /** It reads no settings from the machine. */
  static Configuration settings() {
    Configuration settings = new Configuration(false);
    settings.setClassLoader(OneFile.class.getClassLoader());
    return settings;
  }

  @Override
  public FSDataInputStream open(Path path) {
    return new FSDataInputStream(new Content());
  }

  private final class Content extends FSInputStream {
    private long place;

    @Override
    public void seek(long next) {
      place = next;
    }

    @Override
    public long getPos() {
      return place;
    }

    @Override
    public boolean seekToNewSource(long next) {
      return false;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    /** A failure is unchecked, so that it is not taken for one of the library's. */
    @Override
    public int read(byte[] into, int offset, int length) {
      try {
        Parts.read(channel, place, into, offset, length);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      place += length;
      return length;
    }
  }
}
