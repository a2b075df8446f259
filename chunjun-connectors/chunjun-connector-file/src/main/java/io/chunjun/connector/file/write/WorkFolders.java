package io.chunjun.connector.file.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.chunjun.connector.file.volume.Locations;
import java.util.Optional;

/**
 * Where a sink's ledger and unfinished files can be.
 *
 * @param root the folder that the job writes
 * @param beside where a one-off job works instead while that is missing, so that it can appear
 *     whole
 */
record WorkFolders(String root, String usual, Optional<String> beside) {
  private static final String NAME = "_chunjun";

  static WorkFolders named(String root, String path) {
    return new WorkFolders(root, path, Optional.empty());
  }

  static WorkFolders inside(String root) {
    return named(root, Locations.join(root, NAME));
  }

  /** The root's own name could pass for a partition's, so a hash stands for it. */
  static WorkFolders insideOrBeside(String root) {
    HashCode name = Hashing.farmHashFingerprint64().hashString(Locations.name(root), UTF_8);
    return new WorkFolders(
        root,
        Locations.join(root, NAME),
        Optional.of(Locations.join(Locations.parent(root), NAME + "-" + name)));
  }
}
