package io.chunjun.connector.file;

import io.chunjun.connector.file.format.Habits;
import io.chunjun.connector.file.format.SchemaFile;
import io.chunjun.connector.file.read.Listing;
import io.chunjun.connector.file.read.TableFiles;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.connector.file.write.Destination;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Store;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table is a path's files, and goes by the last name in that path. */
final class FileStore implements Store {
  private final String connector;
  private final Connection connection;
  private final List<String> readPaths;
  private final Options options;
  private final Habits habits;
  private final JobContext context;
  private final @Nullable Supplier<Destination> written;

  /** A reader has paths, and a writer a destination. */
  FileStore(
      String connector,
      Connection connection,
      List<String> readPaths,
      Options options,
      Habits habits,
      JobContext context,
      @Nullable Supplier<Destination> written) {
    this.connector = connector;
    this.connection = connection;
    this.readPaths = readPaths;
    this.options = options;
    this.habits = habits;
    this.context = context;
    this.written = written;
  }

  @Override
  public String connector() {
    return connector;
  }

  @Override
  public List<String> chosen() {
    return Connection.refusing(() -> paths().stream().map(Locations::name).distinct().toList());
  }

  @Override
  public List<String> test() {
    return Connection.refusing(
        () -> {
          List<String> steps = new ArrayList<>();
          for (String path : paths()) {
            int files =
                connection.ask("list", path, volume -> Listing.of(volume, path)).files().size();
            if (written == null) {
              filesAt(path);
            }
            steps.add(
                "found "
                    + files
                    + (files == 1 ? " file" : " files")
                    + " at "
                    + connection.shown(path));
          }
          return steps;
        });
  }

  @Override
  public List<Column> describe(String table) {
    return Connection.refusing(() -> filesAt(pathOf(table)).columns());
  }

  /** The files and folders beside the job's. */
  @Override
  public List<String> tables() {
    return Connection.refusing(
        () ->
            paths().stream()
                .map(Locations::parent)
                .distinct()
                .flatMap(
                    folder ->
                        connection.ask("list", folder, volume -> volume.list(folder)).stream())
                .map(Volume.Entry::name)
                .filter(name -> !Locations.isHidden(name))
                .distinct()
                .sorted()
                .toList());
  }

  @Override
  public long count(String table) {
    return Connection.refusing(() -> filesAt(pathOf(table)).count());
  }

  /** A folder with a schema file is a table, even without rows. */
  @Override
  public void create(Table model) {
    if (destination().isOneFile()) {
      throw new RefusedException("The job names one file, which only its run creates.");
    }
    Connection.refuseOnFailure(
        () -> SchemaFile.write(connection, pathOf(model.name().name()), model));
  }

  @Override
  public void clear(String table) {
    change(
        table,
        (volume, to) -> {
          for (Volume.Entry file : to.files(volume, to.ownsFolder())) {
            to.delete(volume, file);
          }
        });
  }

  /** The folder stays if it has anything else. */
  @Override
  public void drop(String table) {
    clear(table);
    change(
        table,
        (volume, to) -> {
          if (to.ownsFolder()) {
            volume.delete(Locations.join(to.folder(), SchemaFile.NAME));
            volume.delete(to.folder());
          }
        });
  }

  @Override
  public void close() {
    connection.close();
  }

  private void change(String table, Change change) {
    Destination to = destination();
    if (!chosen().contains(table)) {
      throw new RefusedException(
          "The job writes " + connection.shown(to.label()) + ", and not " + table + ".");
    }
    Connection.refuseOnFailure(
        () ->
            connection.run("delete the files of", to.label(), volume -> change.apply(volume, to)));
  }

  private Destination destination() {
    if (written == null) {
      throw new RefusedException("Only a writer's files can be changed.");
    }
    return Connection.refusing(written);
  }

  private List<String> paths() {
    if (written == null) {
      return readPaths.stream()
          .map(path -> connection.ask("find", path, volume -> volume.absolute(path)))
          .toList();
    }
    Destination to = written.get();
    return List.of(to.isOneFile() ? to.label() : to.folder());
  }

  private String pathOf(String table) {
    List<String> paths = paths();
    return paths.stream()
        .filter(path -> Locations.name(path).equals(table))
        .findFirst()
        .orElse(Locations.join(Locations.parent(paths.get(0)), table));
  }

  private TableFiles filesAt(String path) {
    return new TableFiles(
        connection, connection.shown(path), List.of(path), options, habits, context);
  }

  @FunctionalInterface
  private interface Change {
    void apply(Volume volume, Destination to) throws IOException;
  }
}
