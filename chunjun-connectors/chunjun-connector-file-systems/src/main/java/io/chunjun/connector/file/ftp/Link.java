package io.chunjun.connector.file.ftp;

import io.chunjun.connector.file.volume.Volume;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Optional;

/**
 * One login at a server, which does one thing at a time. What the server refuses for good is a
 * {@link FileSystemException}. Any other {@link IOException} is an outage, and the link's end.
 */
interface Link {
  /** How links are made. It travels with the job. */
  interface Dialer extends Serializable {
    /** The watch gets all its sockets, and ends the link by closing them. */
    Link dial(Watch watch) throws IOException;
  }

  /** A file's bytes, either way. The link does nothing else until {@link #finish}. */
  interface Transfer<S> {
    S stream();

    /** After the last byte. It throws unless the server confirms the transfer. */
    void finish() throws IOException;

    /** Before the last byte. If it returns, the link can go on. */
    void cancel() throws IOException;
  }

  static FileSystemException refusal(String words) {
    return new FileSystemException(null, null, words);
  }

  static Volume.Entry folder(String path) {
    return new Volume.Entry(path, true, 0, 0);
  }

  String home();

  /** Throws if the server has hung up. */
  void ping() throws IOException;

  Optional<Volume.Entry> find(String path) throws IOException;

  List<Volume.Entry> list(String folder) throws IOException;

  Transfer<InputStream> read(String file, long offset) throws IOException;

  Transfer<OutputStream> write(String file) throws IOException;

  /** Whether it replaces a file is up to the server. */
  void rename(String from, String to) throws IOException;

  void makeFolder(String path) throws IOException;

  void deleteFile(String path) throws IOException;

  void deleteFolder(String path) throws IOException;

  /** Tells the server that the link ends, without waiting for an answer. */
  void leave();
}
