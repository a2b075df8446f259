package io.chunjun.clients.run;

import io.chunjun.core.connector.SourceTable;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** The JSON file of {@code --progress}. A reader always finds it whole. */
public final class ProgressFile {
  private static final long NANOS_BETWEEN_WRITES = TimeUnit.MILLISECONDS.toNanos(700);

  private final Path file;
  private long dueNanos = System.nanoTime();

  public ProgressFile(Path file) {
    Report.reserve("--progress", file);
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new RefusedException(
          "--progress: " + file + " is replaced each second, so it must be a plain file.");
    }
    this.file = file;
  }

  boolean isDue() {
    return System.nanoTime() - dueNanos >= 0;
  }

  /** {@code sources} has one table for each of the outcome's. */
  void write(Outcome outcome, List<SourceTable> sources, OptionalLong lagMillis) {
    dueNanos = System.nanoTime() + NANOS_BETWEEN_WRITES;
    List<Json> tables = new ArrayList<>();
    for (Outcome.OfTable table : outcome.tables()) {
      long expected = sources.get(tables.size()).estimatedRows();
      tables.add(
          counts(table.counts())
              .with("source", table.source())
              .with("target", table.target())
              .with("expected", expected < 0 ? null : expected));
    }
    Json json =
        counts(outcome.total())
            .with("seconds", BigDecimal.valueOf(outcome.time().toMillis(), 3))
            .with(
                "lagSeconds",
                lagMillis.isPresent() ? BigDecimal.valueOf(lagMillis.getAsLong(), 3) : null)
            .with("tables", tables);
    Path draft = file.resolveSibling("." + file.getFileName() + ".new");
    try {
      Files.writeString(draft, json + "\n");
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // A job does not fail for want of it.
      LoggerFactory.getLogger(ProgressFile.class).info("Cannot write {}", file, e);
    }
  }

  private static Json counts(Outcome.Counts counts) {
    return new Json()
        .with("read", counts.read())
        .with("written", counts.written())
        .with("filtered", counts.filtered())
        .with("dirty", counts.dirty())
        .with("bytes", counts.bytes());
  }
}
