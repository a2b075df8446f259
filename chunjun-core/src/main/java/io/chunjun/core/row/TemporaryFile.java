package io.chunjun.core.row;

import io.chunjun.core.error.JobFailedException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Where rows wait that do not fit into the heap. */
public final class TemporaryFile {
  private TemporaryFile() {}

  /** Only this user can read it, and it is gone when it is closed or the process ends. */
  public static FileChannel open() throws IOException {
    return FileChannel.open(
        Files.createTempFile("chunjun-", ".rows"),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** {@code what} is a noun, such as "a large transaction". */
  public static JobFailedException failure(String what, IOException cause) {
    return new JobFailedException(
        "Cannot keep "
            + what
            + " in "
            + System.getProperty("java.io.tmpdir")
            + ": "
            + cause.getMessage()
            + ". Make room there, or set java.io.tmpdir.",
        cause);
  }
}
