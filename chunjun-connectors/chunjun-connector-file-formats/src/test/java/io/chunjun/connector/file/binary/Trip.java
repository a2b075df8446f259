package io.chunjun.connector.file.binary;

import static java.util.stream.Collectors.joining;

import io.chunjun.connector.file.format.Compression;
import io.chunjun.connector.file.format.FileFormats;
import io.chunjun.connector.file.format.Habits;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.OutputFormat;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.file.format.StoredFile;
import io.chunjun.connector.file.volume.LocalVolume;
import io.chunjun.connector.queue.format.Field;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.RowFitter;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.option.Options;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes and reads files as a job does, without one. */
public final class Trip {
  private Trip() {}

  /**
   * {@code rows} are texts with | between their values; {@code bad} begin with a record's number.
   */
  public record Read(List<Column> columns, List<String> rows, List<String> bad) {
    public List<String> names() {
      return columns.stream().map(Column::name).toList();
    }
  }

  public static String line(Object... values) {
    return Stream.of(values)
        .map(value -> value == null ? "NULL" : ValueText.of(value))
        .collect(joining("|"));
  }

  public static OutputFormat output(Path file, Object... options) {
    FileFormats.Chosen chosen = chosen(FileFormats.writerOptions(), file, options);
    return chosen.format().output(chosen.choice());
  }

  public static InputFormat input(Path file, Object... options) {
    FileFormats.Chosen chosen = chosen(FileFormats.readerOptions(), file, options);
    return chosen.format().input(chosen.choice());
  }

  /** Returns the causes of the rejected rows. */
  public static List<String> write(
      Path file, List<Column> sources, Stream<Object[]> rows, Object... options)
      throws IOException {
    OutputFormat format = output(file, options);
    List<Column> columns = sources.stream().map(format::holding).toList();
    format.check(columns);
    RowFitter fitter = new RowFitter("t", sources, columns, FitPolicy.EXACT);
    OutputFormat.RowCheck check = format.rowCheck(columns);
    List<String> causes = new ArrayList<>();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      RecordWriter writer = format.open(out, columns);
      for (Object[] row : (Iterable<Object[]>) rows::iterator) {
        RowFitter.Fitted fitted = fitter.fit(batch(sources, row));
        fitted.rejections().forEach(rejection -> causes.add(rejection.cause()));
        try {
          if (fitted.rows().size() == 1) {
            check.check(fitted.rows(), 0);
            writer.write(fitted.rows(), 0);
          }
        } catch (RowsRefusedException e) {
          causes.add(e.getMessage());
        }
      }
      writer.finish();
    }
    return causes;
  }

  public static RowBatch batch(List<Column> columns, Object... row) {
    RowBatch batch = RowBatch.of(columns);
    IntStream.range(0, row.length).forEach(i -> batch.column(i).add(row[i]));
    batch.endRow();
    return batch;
  }

  public static Read read(Path file, Object... options) throws IOException {
    return read(file, input(file, options), "", own -> own);
  }

  /** {@code asking} gives the job's columns for the file's. They pair up by name. */
  public static Read read(
      Path file, InputFormat format, String part, UnaryOperator<List<Column>> asking)
      throws IOException {
    try (InputFile input = open(file);
        RecordReader reader = format.open(input, part, List.of())) {
      List<Column> own = reader.columns();
      List<Column> asked = asking.apply(own);
      List<String> names = own.stream().map(Column::name).toList();
      RowBuilder builder =
          new RowBuilder(
              own,
              format.hasTypes(),
              asked.stream().map(Field::open).toList(),
              asked.stream().map(column -> names.indexOf(column.name())).toList());
      Read read = new Read(own, new ArrayList<>(), new ArrayList<>());
      RowBatch row = RowBatch.of(asked);
      while (true) {
        try {
          row.truncate(0);
          if (!reader.next(builder.into(row))) {
            return read;
          }
          read.rows()
              .add(
                  line(
                      IntStream.range(0, asked.size())
                          .mapToObj(i -> row.column(i).get(0))
                          .toArray()));
        } catch (UndecodableException e) {
          read.bad().add(reader.number() + ": " + e.getMessage());
        }
      }
    }
  }

  public static InputFile open(Path file) throws IOException {
    return new InputFile(
        new LocalVolume(),
        new StoredFile(file.toString(), Files.size(file), 0, Compression.NONE, ""));
  }

  private static FileFormats.Chosen chosen(OptionSet declared, Path file, Object... options) {
    Map<String, Object> given = new HashMap<>();
    for (int i = 0; i < options.length; i += 2) {
      given.put((String) options[i], options[i + 1]);
    }
    Findings findings = new Findings();
    Options parsed = declared.parse(given, "", findings);
    findings.refuseIfAny();
    return FileFormats.choose(parsed, file.toString(), Habits.PLAIN, null);
  }
}
