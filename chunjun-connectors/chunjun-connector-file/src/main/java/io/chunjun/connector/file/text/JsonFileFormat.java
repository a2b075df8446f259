package io.chunjun.connector.file.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.file.format.FileFormat;
import io.chunjun.connector.file.format.FormatChoice;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.OutputFormat;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.connector.file.format.TextOptions;
import io.chunjun.connector.queue.format.Format;
import io.chunjun.connector.queue.format.JsonFormat;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.connector.TargetTable;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.option.OptionSet;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.type.Trait;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** JSON objects: one in each line, or in an array. */
public final class JsonFileFormat implements FileFormat {
  private static final String ARRAY = "json-array";

  @Override
  public List<String> names() {
    return List.of("json", "jsonl", ARRAY);
  }

  @Override
  public List<String> endings() {
    return List.of("json", "jsonl", "ndjson");
  }

  @Override
  public OptionSet readerOptions() {
    return OptionSet.of(TextOptions.ENCODING, TextOptions.LONGEST);
  }

  @Override
  public OptionSet writerOptions() {
    return OptionSet.of();
  }

  @Override
  public InputFormat input(FormatChoice choice) {
    return new JsonInput(
        choice.options().get(TextOptions.ENCODING),
        !choice.name().matches("json(-array)?"),
        choice.options().get(TextOptions.LONGEST).intValue(),
        false);
  }

  @Override
  public OutputFormat output(FormatChoice choice) {
    if (!choice.options().get(TextOptions.ENCODING).equals(UTF_8.name())) {
      throw new RefusedException(
          choice.options().path(TextOptions.ENCODING) + ": JSON is written as UTF-8. Remove it.");
    }
    boolean isArray = choice.name().equals(ARRAY);
    return new Output(isArray ? "json" : choice.name(), isArray);
  }

  private record Output(String ending, boolean isArray) implements OutputFormat {
    @Override
    public Column holding(Column source) {
      Column any = TargetTable.anything(source);
      return source.type().has(Trait.NESTED)
          ? Column.of(any.name(), any.type().with(Trait.NESTED))
          : any;
    }

    @Override
    public void check(List<Column> columns) {
      if (columns.stream().map(Column::name).distinct().count() < columns.size()) {
        throw new RefusedException(
            "Two columns have one name, which a JSON object cannot hold. List the writer's"
                + " columns.");
      }
    }

    @Override
    public RowCheck rowCheck(List<Column> columns) {
      Format.Encoder encoder = JsonFormat.PLAIN.encoder(columns);
      return (rows, row) -> {
        for (int i = 0; i < rows.width(); i++) {
          if (!rows.column(i).isPlain(row) && !rows.column(i).isNull(row)) {
            encoder.encode(rows, row);
            return;
          }
        }
      };
    }

    @Override
    public RecordWriter open(OutputStream out, List<Column> columns) {
      Format.Encoder encoder = JsonFormat.PLAIN.encoder(columns);
      return new RecordWriter() {
        private boolean hasRows;

        @Override
        public void write(RowBatch rows, int row) throws IOException {
          try {
            byte[] object = encoder.encode(rows, row);
            // A nested value can have line breaks, but only between its tokens.
            for (int i = 0; i < object.length; i++) {
              object[i] = object[i] == '\n' || object[i] == '\r' ? (byte) ' ' : object[i];
            }
            out.write((isArray ? hasRows ? ",\n" : "[\n" : "").getBytes(UTF_8));
            out.write(object);
            out.write((isArray ? "" : "\n").getBytes(UTF_8));
            hasRows = true;
          } catch (RowsRefusedException e) {
            throw new IllegalStateException("The row has passed its check", e);
          }
        }

        @Override
        public void finish() throws IOException {
          out.write((isArray ? hasRows ? "\n]\n" : "[]\n" : "").getBytes(UTF_8));
        }
      };
    }
  }
}
