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
import java.util.List;
import java.util.Optional;
import java.util.Set;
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

  /** Drivers and HTTP clients log logins and rows in their finer levels, so only these get them. */
  private static final List<Logger> DETAILED =
      List.of(Logger.getLogger("io.chunjun"), Logger.getLogger("org.apache.flink"));

  private final Path usualFile;
  private final SimpleFormatter messages = new SimpleFormatter();
  private @Nullable PrintWriter writer;
  private @Nullable LogLayout layout;
  private Path file;
  private boolean unwritable;
  private boolean installed;

  public LogFile(Path folder) {
    String time = Instant.now().toString().replaceAll("[-:]|\\.\\d+", "");
    this.file = folder.resolve(time + "-" + ProcessHandle.current().pid() + ".log");
    this.usualFile = file;
  }

  /** Sends all of this process's logging here. */
  public synchronized void install(Level level) {
    installed = true;
    LogManager.getLogManager().reset();
    Logger root = Logger.getLogger("");
    root.setLevel(level);
    root.addHandler(this);
  }

  /** Takes a job's wishes. Only a process's own log changes the levels of its loggers. */
  public synchronized void configure(
      @Nullable Path folder, LogLevel level, @Nullable LogLayout lines) throws IOException {
    layout = lines;
    setLevel(level.level());
    if (installed) {
      Logger.getLogger("")
          .setLevel(level.compareTo(LogLevel.INFO) < 0 ? Level.INFO : level.level());
      DETAILED.forEach(logger -> logger.setLevel(level.level()));
    }
    if (folder != null) {
      Files.createDirectories(folder);
      Path moved = folder.resolve(usualFile.getFileName());
      // Errors quote rows, and this folder may be open to others.
      Files.newByteChannel(
              moved,
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
          .close();
      Optional.ofNullable(writer).ifPresent(PrintWriter::close);
      writer = null;
      unwritable = false;
      file = moved;
    }
  }

  /** Logs what the terminal has shown. */
  public void said(String text) {
    Level unlessError = text.startsWith("warning: ") ? Level.WARNING : Level.INFO;
    LogRecord entry = new LogRecord(text.startsWith("error: ") ? Level.SEVERE : unlessError, text);
    entry.setLoggerName("io.chunjun");
    publish(entry);
  }

  /** Logs a failure, and returns the file if that worked. */
  public synchronized Optional<Path> record(Throwable failure) {
    LogRecord entry = new LogRecord(Level.SEVERE, "The command failed");
    entry.setLoggerName("io.chunjun");
    entry.setThrown(failure);
    publish(entry);
    return unwritable || !isLoggable(entry) ? Optional.empty() : Optional.of(file);
  }

  @Override
  public synchronized void publish(LogRecord entry) {
    if (!isLoggable(entry)) {
      return;
    }
    StringWriter text = new StringWriter();
    text.append(
        layout != null
            ? layout.format(entry, messages.formatMessage(entry))
            : String.format(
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
      // In a folder of the user's, nothing is ours to delete.
      try (Stream<Path> files = file.equals(usualFile) ? Files.list(folder) : Stream.empty()) {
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
