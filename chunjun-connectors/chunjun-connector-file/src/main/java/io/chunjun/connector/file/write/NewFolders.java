package io.chunjun.connector.file.write;

import io.chunjun.connector.file.format.IncompleteMark;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.flink.CrashPoint;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lets a folder that is not there yet appear with all its files, by one rename.
 *
 * <p>Invariant: a file waits at its path or in the draft until it is at its place, and each attempt
 * empties the draft. So a crash loses none.
 *
 * @param draft where the destination's new folders are put together
 */
record NewFolders(Connection connection, String folder, String draft) {
  /** Returns where files that are to appear with the destination's folder go. */
  String gather(List<Staged> files) {
    if (!connection.ask("find", folder, Volume::movesFolders)) {
      return folder;
    }
    String within = folder + "/";
    Map<String, Boolean> isNew = new HashMap<>();
    for (Staged file : files) {
      if (file.place().startsWith(within)
          && isNew.computeIfAbsent(Locations.parent(file.place()), this::isMissing)) {
        new Staged(file.path(), draft + file.place().substring(folder.length()), "")
            .publish(connection);
      }
    }
    return isMissing(folder) ? draft : folder;
  }

  void publish() {
    connection.run(
        "write",
        folder,
        volume -> {
          if (volume.find(draft).isPresent()) {
            merge(volume, draft, folder);
          }
        });
  }

  private boolean isMissing(String path) {
    return connection.ask("find", path, volume -> volume.find(path)).isEmpty();
  }

  private static void merge(Volume volume, String from, String to) throws IOException {
    if (volume.find(to).isEmpty()) {
      try {
        volume.move(from, to);
        CrashPoint.WHILE_PUBLISHING.pass();
        return;
      } catch (IOException e) {
        // Another job may just have made it.
        if (volume.find(to).isEmpty()) {
          throw e;
        }
      }
    }
    List<Volume.Entry> markFirst =
        volume.list(from).stream()
            .sorted(Comparator.comparing(entry -> IncompleteMark.of(entry).isEmpty()))
            .toList();
    for (Volume.Entry entry : markFirst) {
      if (entry.isFolder()) {
        merge(volume, entry.path(), Locations.join(to, entry.name()));
      } else {
        volume.move(entry.path(), Locations.join(to, entry.name()));
      }
    }
    volume.delete(from);
  }
}
