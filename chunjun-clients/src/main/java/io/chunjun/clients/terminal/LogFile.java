package io.chunjun.clients.terminal;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.error.Secrets;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes Flink's and the drivers' warnings and all stack traces, masked for secrets. The file
 * appears with its first entry, and only the newest ones are kept.
 */
public final class LogFile extends Handler {
  private static final int FILES_KEPT = 100;

  private final Path file;
  private final SimpleFormatter messages = new SimpleFormatter();
  private @Nullable PrintWriter writer;
  private boolean unwritable;

  public LogFile(Path folder) {
    String time = Instant.now().toString().replaceAll("[-:]|\\.\\d+", "");
    this.file = folder.resolve(time + "-" + ProcessHandle.current().pid() + ".log");
  }

  /** Sends all of this process's logging here. */
  public void install(Level level) {
    LogManager.getLogManager().reset();
    Logger root = Logger.getLogger("");
    root.setLevel(level);
    root.addHandler(this);
  }

  /** Logs a failure, and returns the file if that worked. */
  public synchronized Optional<Path> record(Throwable failure) {
    LogRecord entry = new LogRecord(Level.SEVERE, "The command failed");
    entry.setLoggerName("io.chunjun");
    entry.setThrown(failure);
    publish(entry);
    return unwritable ? Optional.empty() : Optional.of(file);
  }

  @Override
  public synchronized void publish(LogRecord entry) {
    StringWriter text = new StringWriter();
    text.append(
        String.format(
            "%s %s %s: %s%n",
            entry.getInstant(),
            entry.getLevel(),
            entry.getLoggerName(),
            messages.formatMessage(entry)));
    if (entry.getThrown() != null) {
      entry.getThrown().printStackTrace(new PrintWriter(text));
    }
    if (writer == null && !unwritable) {
      open();
    }
    if (writer != null) {
      writer.print(Secrets.mask(text.toString()));
      writer.flush();
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}

  private void open() {
    Path folder = requireNonNull(file.getParent());
    try {
      // Errors quote rows, so the folder is its owner's alone.
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      writer =
          new PrintWriter(
              Files.newBufferedWriter(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND));
      try (Stream<Path> files = Files.list(folder)) {
        for (Path old :
            files
                .filter(f -> f.toString().matches(".*Z-\\d+\\.log"))
                .sorted(Comparator.reverseOrder())
                .skip(FILES_KEPT)
                .toList()) {
          Files.deleteIfExists(old);
        }
      }
    } catch (IOException e) {
      // A job does not fail for want of a log.
      unwritable = writer == null;
    }
  }
}
