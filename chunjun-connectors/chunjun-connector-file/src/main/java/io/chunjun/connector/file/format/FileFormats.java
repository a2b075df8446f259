package io.chunjun.connector.file.format;

import static java.util.stream.Collectors.toSet;

import io.chunjun.core.error.RefusedException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The installed formats, and the options that choose one. */
public final class FileFormats {
  private static final List<FileFormat> ALL =
      ServiceLoader.load(FileFormat.class, FileFormat.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();
  private static final List<String> NAMES =
      ALL.stream().flatMap(format -> format.names().stream()).sorted().toList();

  public static final Option<String> TYPE =
      Option.of(
              "fileType",
              OptionType.scalar(String.join(", ", NAMES), FileFormats::known),
              "The files' format. By default their ending says, and else it is csv.")
          .alsoNamed("fileFormat")
          .inSql("format");
  public static final Option<String> COMPRESS =
      Option.of(
              "compress",
              OptionType.scalar("text", text -> text.strip().toLowerCase(Locale.ROOT)),
              "none, gzip, bzip2, zstd or zip, or a codec of the format's own. By default the"
                  + " ending says.")
          .alsoNamed("compressType");

  /**
   * A format, as a job has chosen it.
   *
   * @param wrapping null if each file's ending says
   */
  public record Chosen(FileFormat format, FormatChoice choice, @Nullable Compression wrapping) {}

  private FileFormats() {}

  public static OptionSet readerOptions() {
    return union(FileFormat::readerOptions);
  }

  public static OptionSet writerOptions() {
    return union(FileFormat::writerOptions);
  }

  /** The format that a file's name tells, whatever compresses it. */
  public static Optional<FileFormat> ofFile(String file) {
    String ending = endingOf(Compression.stripped(file));
    return ALL.stream().filter(format -> format.endings().contains(ending)).findFirst();
  }

  /** Those that only belong to another of them, as a memo file does to its table. */
  public static Set<StoredFile> companions(List<StoredFile> files) {
    Set<String> names = new HashSet<>();
    for (StoredFile file : files) {
      String name = Compression.stripped(file.fullName()).toLowerCase(Locale.ROOT);
      ofFile(name).stream()
          .flatMap(format -> format.companions().stream())
          .forEach(ending -> names.add(name.substring(0, name.lastIndexOf('.') + 1) + ending));
    }
    return files.stream()
        .filter(
            file -> names.contains(Compression.stripped(file.fullName()).toLowerCase(Locale.ROOT)))
        .collect(toSet());
  }

  /** {@code file} is the name to go by where the options say nothing. */
  public static Chosen choose(Options options, String file, Habits habits, @Nullable ZoneId zone) {
    String name =
        options
            .find(TYPE)
            .or(() -> Optional.ofNullable(habits.format()))
            .orElseGet(
                () -> ofFile(file).isPresent() ? endingOf(Compression.stripped(file)) : "csv");
    FileFormat format =
        ALL.stream()
            .filter(each -> each.names().contains(name) || each.endings().contains(name))
            .findFirst()
            .orElseThrow();
    String compress = options.find(COMPRESS).orElse(null);
    if (compress == null || format.codecs().contains(compress)) {
      return new Chosen(format, new FormatChoice(name, options, habits, compress, zone), null);
    }
    Compression wrapping =
        Compression.named(compress)
            .orElseThrow(
                () ->
                    new RefusedException(
                        options.path(COMPRESS)
                            + ": is not for the format "
                            + name
                            + ". "
                            + Suggestions.offer(
                                compress,
                                Stream.concat(
                                        format.codecs().stream(), Compression.names().stream())
                                    .distinct()
                                    .toList())));
    return new Chosen(format, new FormatChoice(name, options, habits, null, zone), wrapping);
  }

  /** Tells of each option that is set, but only other formats have. */
  public static void noteIdle(
      Chosen chosen, Function<FileFormat, OptionSet> side, Consumer<String> notes) {
    Options options = chosen.choice.options();
    List<String> own = side.apply(chosen.format).options().stream().map(Option::key).toList();
    ALL.stream()
        .flatMap(format -> side.apply(format).options().stream())
        .filter(option -> options.isSet(option) && !own.contains(option.key()))
        .map(options::path)
        .distinct()
        .forEach(
            path ->
                notes.accept(
                    path + ": has no effect. The format is " + chosen.choice.name() + "."));
  }

  /** In small letters, without the dot. */
  static String endingOf(String file) {
    return com.google.common.io.Files.getFileExtension(file).toLowerCase(Locale.ROOT);
  }

  private static OptionSet union(Function<FileFormat, OptionSet> side) {
    Map<String, Option<?>> options = new LinkedHashMap<>();
    ALL.stream()
        .sorted(Comparator.comparing(format -> !format.names().contains("csv")))
        .forEach(
            format ->
                side.apply(format)
                    .options()
                    .forEach(option -> options.putIfAbsent(option.key(), option)));
    return OptionSet.of(TYPE, COMPRESS)
        .and(
            new OptionSet(
                List.copyOf(options.values()),
                ALL.stream()
                    .flatMap(format -> side.apply(format).rules().stream())
                    .distinct()
                    .toList()));
  }

  private static String known(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    if (!NAMES.contains(name)) {
      throw new IllegalArgumentException("is not a format. " + Suggestions.offer(name, NAMES));
    }
    return name;
  }
}
