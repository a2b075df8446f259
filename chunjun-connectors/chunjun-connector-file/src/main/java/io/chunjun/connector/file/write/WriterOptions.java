package io.chunjun.connector.file.write;

import io.chunjun.connector.file.format.FileFormats;
import io.chunjun.connector.file.read.ReaderOptions;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.JobDialect;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import io.chunjun.core.option.Rule;
import java.util.List;
import java.util.Optional;

/** The options of every writer of files. */
public final class WriterOptions {
  /** What a job does with the files that are there. */
  public enum Mode {
    APPEND,
    /** Replaces the files of the job's name. */
    TRUNCATE,
    /** Replaces all of the folder's. */
    OVERWRITE,
    NONCONFLICT;

    boolean replaces() {
      return this == TRUNCATE || this == OVERWRITE;
    }
  }

  public static final Option<String> PATH =
      Option.of(
              "path",
              OptionType.TEXT,
              "The folder; or, without fileName, one file such as out/orders.csv.")
          .withExample("out");
  static final Option<String> FILE_NAME =
      Option.of(
          "fileName",
          OptionType.TEXT,
          "The start of the files' names. In ChunJun's jobs, a folder below the path.");
  static final Option<Mode> MODE =
      Option.of(
              "writeMode",
              OptionType.choice(Mode.class),
              "Add to the files that are there, replace those of this name, replace all, or refuse"
                  + " if any has this name.")
          .withDefault(Mode.APPEND);
  static final Option<Long> LENGTH =
      Option.of(
          "length", OptionType.wholeNumber(1, 1 << 20), "The type's size, as in char(length).");
  static final Option<Long> SCALE =
      Option.of("scale", OptionType.wholeNumber(0, 1_000), "Its digits after the point.")
          .withDefault(0L);
  static final Option<List<Options>> COLUMN =
      Option.of(
          "column",
          OptionType.listOf(
              OptionType.objectOr(
                  ReaderOptions.NAME,
                  OptionSet.of(
                          Option.of("name", OptionType.TEXT, "Its name in the file."),
                          Option.of(
                              "type",
                              ReaderOptions.TYPE.type(),
                              "Its type in the file, such as bigint or decimal(9,2)."),
                          LENGTH,
                          SCALE,
                          Option.of(
                                  "index",
                                  OptionType.wholeNumber(-1, Integer.MAX_VALUE),
                                  "Its position.")
                              .withoutEffect("The list's order counts."))
                      .with(
                          new Rule.Needs(LENGTH, ReaderOptions.TYPE),
                          new Rule.Needs(SCALE, LENGTH)))),
          "The columns, in the order of the reader's. By default they keep their names and types.");
  static final Option<List<String>> ALL_NAMES =
      Option.of(
          "fullColumnName",
          OptionType.listOf(OptionType.TEXT),
          "All of a file's columns, in their order. Those that are not written are NULL.");
  static final Option<List<String>> ALL_TYPES =
      Option.of("fullColumnType", OptionType.listOf(ReaderOptions.TYPE.type()), "Their types.");
  static final Option<List<String>> PARTITION_BY =
      Option.of(
          "partitionBy",
          OptionType.listOf(OptionType.TEXT),
          "The columns whose values name folders such as day=1, in the place of standing in the"
              + " files.");
  static final Option<String> SUFFIX =
      Option.of("suffix", OptionType.EXACT_TEXT, "The files' ending. By default the format's.");
  static final Option<Long> MOST_BYTES =
      Option.of(
          "maxFileSize",
          OptionType.wholeNumber(1, Long.MAX_VALUE),
          "After about this many bytes the next file begins.");
  static final Option<Boolean> SINGLE =
      Option.of(
              "singleFile",
              OptionType.BOOLEAN,
              "Reads each table in one piece, so that it gives one file. By default a job of one"
                  + " channel does.")
          .alsoNamed("writeSingleObject");
  static final Option<Long> ROLL_SECONDS =
      Option.of(
              "rollInterval",
              OptionType.wholeNumber(0, 86_400),
              "The least seconds between two files of one reader that goes on by a position.")
          .withDefault(30L);
  static final Option<String> MARKER =
      Option.of(
          "finishedFileName",
          OptionType.TEXT,
          "An empty file that is written last, such as _SUCCESS.");
  static final Option<String> WORK_PATH =
      Option.of(
          "workPath",
          OptionType.TEXT,
          "The folder for the ledger and for unfinished files, on the same file system. By default"
              + " _chunjun in the path, or beside a path that a one-off job is to make.");

  private static final String NO_SHELL = "Run the command before or after chunjun.";

  /** Those that a sync can set too. */
  public static final OptionSet SHARED =
      OptionSet.of(MOST_BYTES, SINGLE, MARKER, WORK_PATH).and(FitPolicy.OPTIONS);

  public static final OptionSet OF_JOBS =
      OptionSet.of(
              FILE_NAME,
              MODE,
              COLUMN,
              ALL_NAMES,
              ALL_TYPES,
              PARTITION_BY,
              SUFFIX,
              ROLL_SECONDS,
              JobDialect.OPTION,
              Option.of(
                      "nextCheckRows",
                      OptionType.wholeNumber(0, Long.MAX_VALUE),
                      "Rows between two looks at a file's size.")
                  .withoutEffect("It is always known."),
              Option.of("createPath", OptionType.BOOLEAN, "Creates a missing folder.")
                  .withoutEffect("It always is."),
              Option.of("preShell", OptionType.listOf(OptionType.TEXT), "Commands to run first.")
                  .unsupported(NO_SHELL),
              Option.of("postShell", OptionType.listOf(OptionType.TEXT), "Commands to run last.")
                  .unsupported(NO_SHELL))
          .and(SHARED)
          .with(new Rule.Needs(ALL_NAMES, ALL_TYPES), new Rule.Needs(ALL_TYPES, ALL_NAMES));

  private WriterOptions() {}

  /** The columns that the job lists; none for all. */
  static List<Options> listed(Options options) {
    List<Options> listed = options.list(COLUMN);
    return listed.size() == 1 && listed.get(0).find(ReaderOptions.NAME).equals(Optional.of("*"))
        ? List.of()
        : listed;
  }

  /** Whether the path is that of one file. */
  public static boolean namesOneFile(String path, Options options) {
    return !options.isSet(FILE_NAME) && !path.endsWith("/") && FileFormats.ofFile(path).isPresent();
  }

  /** The name that tells the format, where the job does not. */
  public static String sampleName(String path, Options options) {
    return namesOneFile(path, options)
        ? path
        : options.find(FILE_NAME).orElse("")
            + options.find(SUFFIX).map(suffix -> "." + suffix).orElse("");
  }

  public static void check(Options options, Findings findings) {
    if (options.list(ALL_NAMES).size() != options.list(ALL_TYPES).size()) {
      findings.problem(options.path(ALL_TYPES), "must have one type for each of fullColumnName.");
    }
    for (Option<String> name : List.of(FILE_NAME, SUFFIX, MARKER)) {
      boolean mayHaveFolders = name.equals(FILE_NAME);
      if (options
          .find(name)
          .filter(
              text ->
                  text.matches("(?s)(.*/)?\\.\\.(/.*)?") || (!mayHaveFolders && text.contains("/")))
          .isPresent()) {
        findings.problem(options.path(name), "must not lead out of the path.");
      }
    }
  }
}
