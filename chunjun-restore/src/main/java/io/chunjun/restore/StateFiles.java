package io.chunjun.restore;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.chunjun.core.error.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Files in the state folder, which appear whole or not at all. */
final class StateFiles {
  private StateFiles() {}

  static Optional<String> read(Path file) {
    try {
      return Optional.of(Files.readString(file));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw unusable(file, e);
    }
  }

  static void write(Path file, String text) {
    Path draft = file.resolveSibling("." + file.getFileName());
    try {
      createFolder(requireNonNull(file.getParent()));
      Files.writeString(
          draft,
          text,
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.DSYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unusable(file, e);
    }
  }

  /** It can hold rows, so it is its owner's alone. */
  static void createFolder(Path folder) throws IOException {
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  static List<Path> list(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  static void delete(Path fileOrFolder) {
    try {
      if (Files.exists(fileOrFolder)) {
        MoreFiles.deleteRecursively(fileOrFolder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw unusable(fileOrFolder, e);
    }
  }

  /**
   * Deletes what it can of a folder that Flink may still be clearing too. What stays does no harm.
   */
  static void discard(Path folder) {
    try {
      delete(folder);
    } catch (RefusedException e) {
      LoggerFactory.getLogger(StateFiles.class).info("Cannot remove all of {}", folder, e);
    }
  }

  static RefusedException unusable(Path file, IOException e) {
    return new RefusedException(
        "Cannot use " + file + " (" + e + "). Set CHUNJUN_STATE_DIR to a writable folder.", e);
  }
}
