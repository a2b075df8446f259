package io.chunjun.connector.file.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.UUID;

/**
 * The place of one run's files in one sink until they are published, and their keys in the ledger.
 *
 * @param run empty for the writers of no run
 * @param attempt the only one whose writers may commit files
 * @param isImmediate whether each file is published with its commit, and not at the run's end
 */
record Stage(String workFolder, String sink, String run, String attempt, boolean isImmediate)
    implements Serializable {
  static final String RUNS = "files/run/";
  static final String FILES = "files/staged/";

  static Stage outsideRuns(String workFolder, String sink) {
    return new Stage(workFolder, sink, "", "", true);
  }

  /** The key of the run's own entry. */
  String key() {
    return RUNS + name();
  }

  /** The start of the keys of its files. */
  String files() {
    return FILES + name() + "/";
  }

  /** Whether a file's key is of this run, in any of its sinks. */
  boolean isOfSameRun(String fileKey) {
    return fileKey.contains("-" + run + "/");
  }

  String folder() {
    return workFolder + "/staged/" + name();
  }

  /** Where the folders that a destination does not have yet are put together. */
  String draftOf(Destination to) {
    return folder() + "/draft-" + UUID.nameUUIDFromBytes(to.folder().getBytes(UTF_8));
  }

  /** What the names of the run's files have in common. */
  String token() {
    return String.format(
        "%08x",
        (run.isEmpty() ? UUID.randomUUID() : UUID.nameUUIDFromBytes(run.getBytes(UTF_8)))
                .getLeastSignificantBits()
            & 0xFFFFFFFFL);
  }

  private String name() {
    return sink + "-" + run;
  }
}
