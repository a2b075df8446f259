package io.chunjun.connector.file.write;

import io.chunjun.connector.file.format.SchemaFile;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Keeps a sink's schema files true of the files beside them, which are read in their types.
 *
 * @param tables a sync's, one for each destination; none for a job
 */
record Schemas(List<Table> tables) {
  boolean areKept() {
    return !tables.isEmpty();
  }

  /** Refuses to add to files that the new schema would read as other values. */
  void checkAppending(Connection connection, List<Destination> destinations) {
    for (int i = 0; i < tables.size(); i++) {
      Destination to = destinations.get(i);
      if (to.mode() == WriterOptions.Mode.APPEND
          && SchemaFile.read(connection, to.folder())
              .map(Schemas::kinds)
              .filter(
                  Predicate.not(
                      kinds(SchemaFile.table("", tables.get(i).columns(), List.of()))::equals))
              .isPresent()) {
        throw new RefusedException(
            "The files in "
                + connection.shown(to.folder())
                + " have other columns or types than table "
                + tables.get(i).name()
                + " has now. Use --if-exists replace, or another folder.");
      }
    }
  }

  void publish(Connection connection, List<Destination> destinations) {
    for (int i = 0; i < destinations.size(); i++) {
      Destination to = destinations.get(i);
      if (areKept()) {
        SchemaFile.write(connection, to.folder(), tables.get(i));
      } else if (to.mode().replaces() && SchemaFile.isIn(connection, to.folder())) {
        String path = Locations.join(to.folder(), SchemaFile.NAME);
        connection.run(
            "delete",
            path,
            volume -> {
              // Files of other names that stay still need it.

              if (to.files(volume, true).equals(to.replaced(volume))) {
                volume.delete(path);
              }
            });
      }
    }
  }

  private static List<Map.Entry<String, Kind>> kinds(Table table) {
    return table.columns().stream()
        .map(column -> Map.entry(column.name(), column.type().kind()))
        .toList();
  }
}
