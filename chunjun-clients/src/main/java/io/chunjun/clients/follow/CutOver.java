package io.chunjun.clients.follow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chunjun.core.catalog.ForeignKey;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.restore.FollowedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the script that gives the target its foreign keys and numbering once nothing is followed.
 */
record CutOver(Site site) {
  private static final String HEADING =
      "-- Run this in the target once the job has caught up and is stopped.\n";

  void write(Path unlessChosen) {
    List<Table> models =
        site.book().tables().stream()
            .filter(table -> site.book().into(table.target()).get(0).id().equals(table.id()))
            .map(table -> site.model(table).model().withForeignKeys(foreignKeys(table)))
            .toList();
    List<String> statements = site.targets().alterations().cutOverScript(models);
    Path file = requireNonNullElse(site.request().choices().cutOver(), unlessChosen);
    if (statements.isEmpty() && !Files.exists(file)) {
      return;
    }
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      Files.writeString(file, HEADING + String.join("\n", statements) + "\n");
    } catch (IOException e) {
      throw new JobFailedException(
          "Cannot write " + file + " (" + e + "). Name another file with --cut-over.", e);
    }
    site.watcher().point("Foreign keys and numbering are left for the cut-over, in ", file);
  }

  private List<ForeignKey> foreignKeys(FollowedTable table) {
    List<ForeignKey> present = site.targets().get(table.target()).foreignKeys();
    List<ForeignKey> keys = new ArrayList<>();
    for (ForeignKey key : table.layout().table().foreignKeys()) {
      site.book()
          .table(key.parent())
          .filter(parent -> Models.namesOf(parent).keySet().containsAll(key.parentColumns()))
          .filter(parent -> Models.namesOf(table).keySet().containsAll(key.columns()))
          .map(
              parent ->
                  new ForeignKey(
                      key.name(),
                      key.columns().stream().map(Models.namesOf(table)::get).toList(),
                      TableName.of(parent.target()),
                      key.parentColumns().stream().map(Models.namesOf(parent)::get).toList(),
                      key.onDelete(),
                      key.onUpdate(),
                      key.nativeClause()))
          .filter(mapped -> present.stream().noneMatch(mapped::joinsSameAs))
          .ifPresent(keys::add);
    }
    return keys;
  }
}
