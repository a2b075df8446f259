package io.chunjun.server.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.chunjun.server.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files that a run's process writes. They outlive the server, as the process does. */
public record RunFolder(Path folder) {
  private static final String PAUSED = "paused";
  private static final int SHOWN_BYTES = 256 << 10;
  private static final long MOST_OUTPUT_BYTES = 16 << 20;
  private static final Logger LOG = LoggerFactory.getLogger(RunFolder.class);

  Path output() {
    return folder.resolve("output.log");
  }

  Path reportFile() {
    return folder.resolve("report.json");
  }

  Path progressFile() {
    return folder.resolve("progress.json");
  }

  /** Takes away what an earlier attempt has reported, but not its output. */
  void prepare() throws IOException {
    Files.createDirectories(folder);
    Files.deleteIfExists(reportFile());
    Files.deleteIfExists(progressFile());
    Files.deleteIfExists(folder.resolve(PAUSED));
  }

  void markPaused() {
    try {
      Files.writeString(folder.resolve(PAUSED), "");
    } catch (IOException e) {
      LOG.warn("Cannot write into {}", folder, e);
    }
  }

  boolean isPaused() {
    return Files.exists(folder.resolve(PAUSED));
  }

  Optional<JsonNode> report() {
    return read(reportFile());
  }

  /** There is none before the run's rows begin to move. */
  public Optional<JsonNode> progress() {
    return read(progressFile());
  }

  /** The last whole lines of all attempts' output. */
  public String tail() {
    try {
      long start = Math.max(0, Files.size(output()) - SHOWN_BYTES);
      String text =
          new String(MoreFiles.asByteSource(output()).slice(start, SHOWN_BYTES).read(), UTF_8);
      return start == 0 ? text : text.substring(text.indexOf('\n') + 1);
    } catch (NoSuchFileException e) {
      return "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds a line of the server's own, after which an attempt's output begins. */
  void mark(String text) throws IOException {
    Files.writeString(
        output(),
        "== " + Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + text + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  String lastAttempt() {
    String tail = tail();
    return tail.substring(Math.max(0, tail.lastIndexOf("\n== "))).replaceFirst("\\A\\n?== .*", "");
  }

  /** A job that prints its rows, or runs for years, must not fill the disk. */
  void limitOutput() {
    try {
      if (Files.size(output()) > MOST_OUTPUT_BYTES) {
        Files.writeString(output(), "Earlier output was dropped.\n" + tail());
      }
    } catch (IOException e) {
      LOG.warn("Cannot shorten {}", output(), e);
    }
  }

  void delete() {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      LOG.info("Cannot remove {}", folder, e);
    }
  }

  /** A process that was killed leaves an empty file, or half of one. */
  private static Optional<JsonNode> read(Path file) {
    try {
      return Optional.of(Wire.JSON.readTree(Files.readAllBytes(file))).filter(JsonNode::isObject);
    } catch (NoSuchFileException | JsonProcessingException unwritten) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
