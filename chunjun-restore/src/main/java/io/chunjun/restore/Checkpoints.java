package io.chunjun.restore;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.error.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** The Flink checkpoints and savepoints that a job retains. Each carries the id of its run. */
public record Checkpoints(Path folder) {
  private static final String METADATA = "_metadata";
  private static final int DEPTH = 3;

  /** The folder of a savepoint that the user names. Refuses a path that has none. */
  public static Path named(String path) {
    Path given = Path.of(path.replaceFirst("^file:(//)?", "")).toAbsolutePath();
    Path savepoint = given.endsWith(METADATA) ? requireNonNull(given.getParent()) : given;
    if (!Files.isRegularFile(savepoint.resolve(METADATA))) {
      throw new RefusedException(
          "There is no savepoint or checkpoint at "
              + given
              + ". Run without it, and the job finds its own place.");
    }
    return savepoint;
  }

  public static boolean belongsTo(Path checkpoint, String run) {
    try {
      return !run.isEmpty()
          && new String(
                  Files.readAllBytes(checkpoint.resolve(METADATA)), StandardCharsets.ISO_8859_1)
              .contains(run);
    } catch (IOException e) {
      throw StateFiles.unusable(checkpoint, e);
    }
  }

  /** The run's newest, if it has any. All others are deleted. */
  public Optional<Path> keepLatestOf(String run) {
    Optional<Path> latest = Optional.empty();
    if (Files.isDirectory(folder)) {
      try (Stream<Path> files =
          Files.find(folder, DEPTH, (file, attributes) -> file.endsWith(METADATA))) {
        latest =
            files
                .map(file -> requireNonNull(file.getParent()))
                .filter(each -> belongsTo(each, run))
                .max(Comparator.comparingLong(each -> each.toFile().lastModified()));
      } catch (IOException | UncheckedIOException | RefusedException beingCleared) {
        // The ledger alone is enough to go on.
        return Optional.empty();
      }
    }
    Path kept = latest.orElse(folder);
    StateFiles.list(folder).stream()
        .filter(
            each ->
                !kept.startsWith(each)
                    && !String.valueOf(each.getFileName()).startsWith("savepoint"))
        .forEach(StateFiles::discard);
    return latest;
  }

  /** A finished run must leave nothing that a later one could start from. */
  public void clear() {
    StateFiles.discard(folder);
  }
}
