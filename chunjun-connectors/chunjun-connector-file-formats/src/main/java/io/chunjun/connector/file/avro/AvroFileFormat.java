package io.chunjun.connector.file.avro;

import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Parts;
import io.chunjun.connector.file.binary.SchemaFormat;
import io.chunjun.connector.file.binary.SchemaInput;
import io.chunjun.connector.file.binary.SchemaOutput;
import io.chunjun.connector.file.format.FormatChoice;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.file.format.InputFormat;
import io.chunjun.connector.file.format.OutputFormat;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.core.catalog.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Avro's container files. */
public final class AvroFileFormat extends SchemaFormat {
  public AvroFileFormat() {
    super("avro", "snappy", "deflate", "zlib", "zstd", "zstandard", "bzip2", "none");
  }

  @Override
  public InputFormat input(FormatChoice choice) {
    return new Input();
  }

  @Override
  public OutputFormat output(FormatChoice choice) {
    return new Output(codecOf(choice));
  }

  private record Input() implements SchemaInput {
    @Override
    public List<String> cut(InputFile file, long bytes) throws IOException {
      return Damage.guarding(() -> new Container(file).cut(bytes));
    }

    @Override
    public RecordReader open(InputFile file, String part, List<String> names) throws IOException {
      return Damage.guarding(() -> new AvroRecords(new Container(file), Parts.parse(part)));
    }
  }

  private record Output(String codec) implements SchemaOutput {
    @Override
    public String ending() {
      return "avro";
    }

    @Override
    public RecordWriter open(OutputStream out, List<Column> columns) throws IOException {
      return new AvroRows(out, columns, codec);
    }
  }
}
