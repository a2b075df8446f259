package io.chunjun.connector.file.parquet;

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

/** Apache Parquet. */
public final class ParquetFormat extends SchemaFormat {
  public ParquetFormat() {
    super("parquet", "snappy", "gzip", "zstd", "lz4", "none", "uncompressed");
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
      return ParquetRecords.cut(file, bytes);
    }

    @Override
    public RecordReader open(InputFile file, String part, List<String> names) throws IOException {
      return Damage.guarding(() -> new ParquetRecords(file, Parts.parse(part)));
    }
  }

  private record Output(String codec) implements SchemaOutput {
    @Override
    public String ending() {
      return "parquet";
    }

    @Override
    public RecordWriter open(OutputStream out, List<Column> columns) throws IOException {
      return new ParquetRows(out, columns, codec);
    }
  }
}
