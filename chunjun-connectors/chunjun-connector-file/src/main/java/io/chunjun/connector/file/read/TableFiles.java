package io.chunjun.connector.file.read;

import static java.util.stream.Collectors.joining;

import io.chunjun.connector.file.format.Compression;
import io.chunjun.connector.file.format.FileFormat;
import io.chunjun.connector.file.format.FileFormats;
import io.chunjun.connector.file.format.Habits;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.Partitions;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.file.format.SchemaFile;
import io.chunjun.connector.file.format.StoredFile;
import io.chunjun.connector.file.format.TextOptions;
import io.chunjun.connector.file.volume.Connection;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.connector.file.volume.Volume;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Options;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The files of one table, and their format. */
public final class TableFiles {
  private static final int MOST_NAMED = 5;

  private final Connection connection;
  private final String label;
  private final String place;
  private final Options options;
  private final FileFormats.Chosen chosen;
  private final InputFormat format;
  private final List<StoredFile> files = new ArrayList<>();
  private final List<String> emptyFiles = new ArrayList<>();
  private final boolean needsHeaders;
  private final Set<String> keysBelowRoot = new LinkedHashSet<>();

  /**
   * Lists them. It refuses a path that matches nothing, unless the job or a schema file allows it.
   */
  public TableFiles(
      Connection connection,
      String label,
      List<String> paths,
      Options options,
      Habits habits,
      JobContext context) {
    this.connection = connection;
    this.label = label;
    this.options = options;
    this.place =
        paths.stream()
            .map(path -> connection.ask("find", path, volume -> volume.absolute(path)))
            .collect(joining(" "));
    Map<String, Volume.Entry> found = new LinkedHashMap<>();
    paths.forEach(path -> list(path, context).forEach(entry -> found.put(entry.path(), entry)));
    Compression stated =
        options.find(FileFormats.COMPRESS).flatMap(Compression::named).orElse(null);
    boolean wrapsAll =
        stated != null
            && FileFormats.choose(
                        options, found.keySet().stream().findFirst().orElse(""), habits, null)
                    .wrapping()
                != null;
    for (Volume.Entry entry : found.values()) {
      Compression compression = stated != null && wrapsAll ? stated : Compression.of(entry.path());
      add(new StoredFile(entry.path(), entry.size(), entry.modifiedMillis(), compression, ""));
    }
    files.removeAll(FileFormats.companions(files));
    this.chosen =
        FileFormats.choose(
            options,
            files.isEmpty()
                ? emptyFiles.stream().findFirst().orElse(paths.get(0))
                : files.get(0).fullName(),
            habits,
            context.zone());
    this.format = chosen.format().input(chosen.choice());
    this.needsHeaders =
        format.naming() == InputFormat.Naming.FIXED && !options.get(ReaderOptions.ALLOWS_NONE);
    if (needsHeaders && !files.isEmpty() && !emptyFiles.isEmpty()) {
      context.note(
          "These files are empty, and lack even a header: "
              + emptyFiles.stream().limit(MOST_NAMED).collect(joining(", "))
              + ".");
    }
    checkOneFormat();
    FileFormats.noteIdle(chosen, FileFormat::readerOptions, context::note);
  }

  String label() {
    return label;
  }

  /** Its paths, each absolute. */
  String place() {
    return place;
  }

  List<StoredFile> files() {
    return files;
  }

  InputFormat format() {
    return format;
  }

  /** The first file's columns, and the keys of the partition folders. */
  public List<Column> columns() {
    return ofAll().columns();
  }

  TableShape ofAll() {
    return shaped(
        List.of(),
        (projection, first) -> {
          List<Origin> origins = projection.ofAll(keysBelowRoot);
          if (origins.isEmpty()) {
            origins =
                projection.of(
                    List.of(new Wish("column1", -1, null, false, null)), false, note -> {});
          }
          return new TableShape(format.closed(), origins, namesOf(first), true);
        });
  }

  /** {@code areAll} says that the job has not chosen among the file's columns. */
  TableShape of(List<Wish> wishes, boolean areAll, Consumer<String> notes) {
    return shaped(
        format.naming() == InputFormat.Naming.FREE
            ? Projection.namesInFile(wishes, partitionKeys())
            : List.of(),
        (projection, first) -> {
          List<String> names = Projection.namesInFile(wishes, partitionKeys());
          if (format.naming() == InputFormat.Naming.NONE
              && !options.isSet(TextOptions.HEADER)
              && !names.isEmpty()
              && first.startsWith(names)) {
            throw new RefusedException(
                "The first row of "
                    + label
                    + " has the names of the columns. Set skipHeader to true, or to false if it is"
                    + " a row.");
          }
          return new TableShape(
              format, projection.of(wishes, areAll, notes), namesOf(first), areAll);
        });
  }

  /** It reads them all. A bad record counts too. */
  public long count() {
    return files.stream()
        .mapToLong(
            file ->
                connection.ask(
                    "read",
                    file.fullName(),
                    volume -> {
                      try (InputFile input = new InputFile(volume, file);
                          RecordReader reader = format.open(input, "", List.of())) {
                        return new Scratch(reader, format).skip(Long.MAX_VALUE);
                      }
                    }))
        .sum();
  }

  private Optional<TableShape> shapedByFirst(
      Predicate<RecordReader> suits,
      List<String> names,
      BiFunction<Projection, RecordReader, TableShape> shaping) {
    for (StoredFile file : files) {
      Optional<TableShape> shape =
          connection.ask(
              "read",
              file.fullName(),
              volume -> {
                try (InputFile input = new InputFile(volume, file);
                    RecordReader first = format.open(input, "", names)) {
                  return first.columns().isEmpty() || !suits.test(first)
                      ? Optional.<TableShape>empty()
                      : Optional.of(
                          shaping.apply(
                              new Projection(
                                  format,
                                  connection.shown(file.fullName()),
                                  first,
                                  partitionKeys()),
                              first));
                }
              });
      if (shape.isPresent()) {
        return shape;
      }
    }
    return Optional.empty();
  }

  private TableShape shaped(
      List<String> names, BiFunction<Projection, RecordReader, TableShape> shaping) {
    Optional<TableShape> shape =
        shapedByFirst(RecordReader::knowsTypes, names, shaping)
            .or(() -> shapedByFirst(any -> true, names, shaping));
    if (shape.isPresent()) {
      return shape.get();
    }

    // Text can be empty inside its compression, or but for a byte order mark.
    if (needsHeaders && (!emptyFiles.isEmpty() || (!files.isEmpty() && format.isText()))) {
      throw new RefusedException(
          connection.shown(emptyFiles.isEmpty() ? files.get(0).fullName() : emptyFiles.get(0))
              + " is empty, as after a failed export. Get it again, or set allowEmpty.");
    }
    RecordReader none = new NoRecords();
    return shaping.apply(new Projection(format, label, none, partitionKeys()), none);
  }

  private Set<String> partitionKeys() {
    Set<String> keys = new LinkedHashSet<>(keysBelowRoot);
    if (!files.isEmpty()) {
      keys.addAll(Partitions.of(files.get(0).path()).keySet());
    }
    return keys;
  }

  private List<Volume.Entry> list(String path, JobContext context) {
    String pattern = connection.ask("find", path, volume -> volume.absolute(path));
    Listing listing =
        connection.ask("list", pattern, volume -> Listing.of(volume, pattern).whole());
    Predicate<String> isWanted =
        options
            .find(ReaderOptions.FILTER)
            .map(expression -> Pattern.compile(expression).asMatchPredicate())
            .orElse(name -> true);
    List<Volume.Entry> found =
        listing.files().stream().filter(entry -> isWanted.test(entry.name())).toList();
    if (!listing.passedOver().isEmpty()) {
      context.note(
          "A name that starts with _ is read only if the path spells that. Not read: "
              + listing.passedOver().stream().limit(MOST_NAMED).collect(joining(", "))
              + ".");
    }
    if (found.isEmpty()
        && !options.get(ReaderOptions.ALLOWS_NONE)
        && !SchemaFile.isIn(connection, pattern)) {
      throw new RefusedException(
          "No file matches " + connection.shown(pattern) + ". Check the path, or set allowEmpty.");
    }
    int root = Listing.rootOf(pattern).length();
    for (Volume.Entry entry : found) {
      if (entry.size() > 0) {
        keysBelowRoot.addAll(Partitions.of("/" + entry.path().substring(root)).keySet());
      }
    }
    return found;
  }

  private void add(StoredFile file) {
    if (file.compression() == Compression.ZIP) {
      List<String> entries =
          connection.ask(
              "read",
              file.path(),
              volume -> {
                try (InputFile archive = new InputFile(volume, file)) {
                  return archive.entries();
                }
              });
      if (entries.isEmpty() && !options.get(ReaderOptions.ALLOWS_NONE)) {
        throw new RefusedException(
            connection.shown(file.path())
                + " has no file to read. Get it again, or set allowEmpty.");
      }
      entries.forEach(entry -> files.add(file.inside(entry)));
    } else if (file.size() > 0 || file.compression() != Compression.NONE) {
      files.add(file);
    } else {
      emptyFiles.add(file.path());
    }
  }

  private void checkOneFormat() {
    for (StoredFile file :
        options.isSet(FileFormats.TYPE) || chosen.choice().habits().format() != null
            ? List.<StoredFile>of()
            : files) {
      if (FileFormats.ofFile(file.fullName())
          .filter(other -> !other.equals(chosen.format()))
          .isPresent()) {
        throw new RefusedException(
            connection.shown(file.fullName())
                + " is of another format than "
                + Locations.name(files.get(0).fullName())
                + ". Narrow the path, or set fileType.");
      }
    }
  }

  private static List<String> namesOf(RecordReader first) {
    return first.columns().stream().map(Column::name).toList();
  }

  /** What stands in for the first file if all are empty. */
  private record NoRecords() implements RecordReader {
    @Override
    public List<Column> columns() {
      return List.of();
    }

    @Override
    public boolean next(RowBuilder row) {
      return false;
    }

    @Override
    public long number() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
