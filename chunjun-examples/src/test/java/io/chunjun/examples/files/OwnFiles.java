package io.chunjun.examples.files;

import io.chunjun.connector.kit.contract.JobOptions;
import java.util.List;
import java.util.Optional;

/** A file system as its own client sees it, and the options by which a job reaches it. */
public interface OwnFiles {
  String connector();

  /** A job's options for a folder, as a reader or a writer. */
  JobOptions options(String folder);

  /** The absolute path of a folder that tests may fill. */
  String root();

  /**
   * The names of the files directly in a folder, hidden ones too; nothing if it has no entry at
   * all.
   */
  Optional<List<String>> list(String folder);

  byte[] read(String file);

  /** It makes the folders. */
  void write(String file, byte[] content);

  void deleteAll(String folder);

  /** See {@link Subject#unreachable}. */
  JobOptions unreachable(JobOptions options, int port);

  default List<String> secrets() {
    return List.of();
  }
}
