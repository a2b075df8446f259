package io.chunjun.connector.file.dbf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.file.binary.Parts;
import io.chunjun.connector.file.format.FileFormat;
import io.chunjun.connector.file.format.FormatChoice;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.OutputFormat;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.TextOptions;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.Option;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.OptionType;
import io.chunjun.core.option.Options;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;

/** The tables of dBase and FoxPro. */
public final class DbfFormat implements FileFormat {
  private static final Option<String> NULL_TEXT =
      Option.of(
          "nullFormat",
          OptionType.EXACT_TEXT,
          "Stands for NULL, unless it is quoted. By default an empty field does.");
  private static final Option<Boolean> SHORTENS =
      Option.of(
              "shortenNames",
              OptionType.BOOLEAN,
              "Cuts the names of columns to the 10 bytes that DBF has, and numbers those that"
                  + " clash.")
          .withDefault(false);

  @Override
  public List<String> names() {
    return List.of("dbf");
  }

  @Override
  public List<String> endings() {
    return List.of("dbf");
  }

  /** Memos, indexes, and the other parts of a shapefile. */
  @Override
  public List<String> companions() {
    return List.of("dbt", "fpt", "cdx", "mdx", "ndx", "ntx", "idx", "cpg", "shp", "shx", "prj");
  }

  @Override
  public OptionSet readerOptions() {
    return OptionSet.of(TextOptions.ENCODING, NULL_TEXT);
  }

  @Override
  public OptionSet writerOptions() {
    return OptionSet.of(TextOptions.ENCODING, NULL_TEXT, SHORTENS);
  }

  @Override
  public InputFormat input(FormatChoice choice) {
    return new Input(encoding(choice.options()), choice.options().find(NULL_TEXT).orElse(""));
  }

  @Override
  public OutputFormat output(FormatChoice choice) {
    Options options = choice.options();
    String nullText = options.find(NULL_TEXT).orElse("");
    if (!nullText.matches("[!-~]{0,8}")) {
      throw new RefusedException(
          options.path(NULL_TEXT) + ": must be at most 8 characters of ASCII, without spaces.");
    }
    return new DbfOutput(encoding(options), nullText, options.get(SHORTENS));
  }

  private static String encoding(Options options) {
    Charset charset = Charset.forName(options.get(TextOptions.ENCODING));
    if (!charset.canEncode() || !Arrays.equals("a ".getBytes(charset), "a ".getBytes(UTF_8))) {
      throw new RefusedException(
          options.path(TextOptions.ENCODING)
              + ": is no code page of DBF. Choose one such as UTF-8, GBK or windows-1252.");
    }
    return charset.name();
  }

  /** It has no types of its own for the job, as many values are spelt in fields of text. */
  private record Input(String encoding, String nullText) implements InputFormat {
    @Override
    public Naming naming() {
      return Naming.FIXED;
    }

    @Override
    public boolean hasTypes() {
      return false;
    }

    @Override
    public String unit() {
      return "record";
    }

    @Override
    public List<String> cut(InputFile file, long bytes) throws IOException {
      DbfHeader header = DbfHeader.read(file.open(), encoding);
      long step = Math.max(1, bytes / header.recordLength());
      Parts.Cutter cutter = new Parts.Cutter(1);
      for (long record = 0;
          record < Math.min(header.count(), file.storedSize() / header.recordLength());
          record += step) {
        cutter.add(record, 1, step);
      }
      return cutter.parts();
    }

    @Override
    public RecordReader open(InputFile file, String part, List<String> names) throws IOException {
      return new DbfRecords(file, Parts.parse(part), encoding, nullText);
    }
  }
}
