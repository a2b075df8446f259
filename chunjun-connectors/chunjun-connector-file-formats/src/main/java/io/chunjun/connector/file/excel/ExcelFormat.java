package io.chunjun.connector.file.excel;

import io.chunjun.connector.file.format.DecimalSign;
import io.chunjun.connector.file.format.FileFormat;
import io.chunjun.connector.file.format.FormatChoice;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.OutputFormat;
import io.chunjun.connector.file.format.TextOptions;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.util.List;
import java.util.stream.Stream;

/** Excel's workbooks: xlsx, and for reading also xls. */
public final class ExcelFormat implements FileFormat {
  static final String ALL_SHEETS = "*";

  private static final Option<String> SHEET =
      Option.of(
          "sheetName",
          OptionType.EXACT_TEXT,
          "The sheet to read, or * for all. By default the only one with cells.");
  private static final Option<String> NEW_SHEET =
      Option.of(
              "sheetName",
              OptionType.scalar("text", ExcelFormat::sheetName),
              "The name of each workbook's sheet.")
          .withDefault("Sheet1");
  private static final Option<ExcelInput.Merged> MERGED =
      Option.of(
          "mergedCells",
          OptionType.choice(ExcelInput.Merged.class),
          "Whether merged cells all repeat their value, or only the first has it. By default their"
              + " rows are bad.");
  private static final Option<Boolean> HAS_HEADER =
      Option.of(
          "header",
          OptionType.BOOLEAN,
          "Addax's skipHeader for a sheet. With skipLines, it only passes over one more row.");
  private static final Option<List<String>> HEADER =
      Option.of(
          "header",
          OptionType.listOf(OptionType.EXACT_TEXT),
          "The names for each file's first row.");

  @Override
  public List<String> names() {
    return List.of("excel", "xlsx", "xls");
  }

  @Override
  public List<String> endings() {
    return List.of("xlsx", "xlsm", "xls");
  }

  @Override
  public OptionSet readerOptions() {
    return OptionSet.of(
        TextOptions.HEADER,
        HAS_HEADER,
        TextOptions.SKIP_LINES,
        TextOptions.EMPTY_ROWS,
        DecimalSign.OPTION,
        SHEET,
        MERGED);
  }

  @Override
  public OptionSet writerOptions() {
    return OptionSet.of(TextOptions.HEADER, HEADER, NEW_SHEET);
  }

  @Override
  public InputFormat input(FormatChoice choice) {
    Options options = choice.options();
    long skipped = options.get(TextOptions.SKIP_LINES);
    if (options.isSet(HAS_HEADER) && options.isSet(TextOptions.HEADER)) {
      throw new RefusedException(
          options.path(HAS_HEADER) + ": is another name for skipHeader. Remove one.");
    }
    // Addax does not say whether its header stands above or below the rows that it passes over.
    boolean isUnplaced = skipped > 0 && options.find(HAS_HEADER).orElse(false);
    return new ExcelInput(
        !isUnplaced && options.find(HAS_HEADER).orElse(choice.hasHeader()),
        isUnplaced ? skipped + 1 : skipped,
        options.find(TextOptions.EMPTY_ROWS).orElse(null),
        options.get(DecimalSign.OPTION),
        options.find(SHEET).orElse(null),
        options.find(MERGED).orElse(null));
  }

  @Override
  public OutputFormat output(FormatChoice choice) {
    Options options = choice.options();
    if (choice.name().matches("xlsm?")
        || Stream.of("path", "fileName")
            .anyMatch(
                key ->
                    options
                        .find(Option.of(key, OptionType.TEXT, ""))
                        .orElse("")
                        .matches("(?i).*\\.xlsm?"))) {
      throw new RefusedException("Workbooks are written only as xlsx. Choose that ending.");
    }
    return new ExcelOutput(
        options.get(NEW_SHEET),
        options.isSet(HEADER) || choice.hasHeader() ? options.list(HEADER) : null);
  }

  private static String sheetName(String name) {
    if (!name.matches("[^\\\\/?*\\[\\]:'\\p{Cntrl}]{1,31}")) {
      throw new IllegalArgumentException(
          "must have 1 to 31 characters, and none of \\ / ? * [ ] : '.");
    }
    return name;
  }
}
