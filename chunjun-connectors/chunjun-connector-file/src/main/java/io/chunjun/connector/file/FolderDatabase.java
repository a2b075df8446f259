package io.chunjun.connector.file;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.file.format.Compression;
import io.chunjun.connector.file.format.FileFormats;
import io.chunjun.connector.file.format.Habits;
import io.chunjun.connector.file.format.SchemaFile;
import io.chunjun.connector.file.read.FileSource;
import io.chunjun.connector.file.read.TableFiles;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.connector.Ledger;
import io.chunjun.core.connector.SinkSide;
import io.chunjun.core.connector.SourceSide;
import io.chunjun.core.connector.WriteMode;
import io.chunjun.core.error.PercentEncoding;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.follow.ChangeWriters;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.option.Options;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A folder as the source of a sync. Each file or folder in it is a table. */
final class FolderDatabase implements Database {
  private final Connection connection;
  private final String root;
  private final Options options;
  private final Habits habits;
  private final JobContext context;
  private final Map<String, List<Volume.Entry>> entries = new TreeMap<>();
  private final Map<String, TableFiles> files = new HashMap<>();

  FolderDatabase(
      Connection connection, String root, Options options, Habits habits, JobContext context) {
    this.connection = connection;
    this.root = root;
    this.options = options;
    this.habits = habits;
    this.context = context;
    Volume.Entry top =
        connection
            .ask("find", root, volume -> volume.find(root))
            .orElseThrow(
                () ->
                    new RefusedException(
                        "There is no " + connection.shown(root) + ". Check the path."));
    for (Volume.Entry entry :
        top.isFolder() ? connection.ask("list", root, volume -> volume.list(root)) : List.of(top)) {
      if (Locations.isHidden(entry.name()) && top.isFolder()) {
        continue;
      }
      if (entry.isFolder()
          || options.isSet(FileFormats.TYPE)
          || FileFormats.ofFile(entry.name()).isPresent()
          || Compression.of(entry.name()) == Compression.ZIP) {
        String stem =
            entry.isFolder()
                ? entry.name()
                : com.google.common.io.Files.getNameWithoutExtension(
                    Compression.stripped(entry.name()));
        entries
            .computeIfAbsent(PercentEncoding.decode(stem), absent -> new ArrayList<>())
            .add(entry);
      } else {
        context.omit("the file " + entry.name() + ", whose ending tells no format");
      }
    }
  }

  @Override
  public Catalog catalog() {
    return new ListedCatalog(
        identity(),
        List.copyOf(entries.keySet()),
        name -> Connection.refusing(() -> describe(name)),
        name -> filesOf(name).count());
  }

  @Override
  public SourceSide source(List<Table> tables) {
    List<String> names = tables.stream().map(table -> table.name().name()).toList();
    return Connection.refusing(
        () ->
            FileSource.ofTables(
                connection,
                names.stream().map(this::filesOf).toList(),
                names.stream().map(this::schemaOf).toList(),
                options,
                context));
  }

  @Override
  public SinkSide sink(List<Table> tables, WriteMode mode) {
    throw new UnsupportedOperationException("only a source");
  }

  @Override
  public ChangeWriters changes() {
    throw new UnsupportedOperationException("only a source");
  }

  @Override
  public Database withoutForeignKeys() {
    throw new UnsupportedOperationException("only a source");
  }

  @Override
  public String identity() {
    return connection.shown(root);
  }

  @Override
  public Optional<Ledger> ledger() {
    return Optional.empty();
  }

  @Override
  public Optional<ChangeLog> log(String name) {
    return Optional.empty();
  }

  @Override
  public void close() {
    connection.close();
  }

  private Table describe(String name) {
    return schemaOf(name)
        .map(schema -> schema.named(TableName.of(name)))
        .orElseGet(() -> SchemaFile.table(name, filesOf(name).columns(), List.of()));
  }

  private Optional<Table> schemaOf(String name) {
    Volume.Entry entry = entryOf(name);
    return entry.isFolder() ? SchemaFile.read(connection, entry.path()) : Optional.empty();
  }

  private TableFiles filesOf(String name) {
    return files.computeIfAbsent(
        name,
        absent ->
            new TableFiles(
                connection,
                name,
                List.of(entryOf(name).path()),
                options,
                schemaOf(name).isPresent() ? habits.keepingEmptyRows() : habits,
                context));
  }

  private Volume.Entry entryOf(String name) {
    List<Volume.Entry> found = requireNonNull(entries.get(name));
    if (found.size() > 1) {
      throw new RefusedException(
          found.get(0).name()
              + " and "
              + found.get(1).name()
              + " would both be the table "
              + name
              + ". Rename one.");
    }
    return found.get(0);
  }
}
