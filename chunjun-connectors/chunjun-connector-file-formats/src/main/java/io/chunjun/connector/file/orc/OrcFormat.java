package io.chunjun.connector.file.orc;

import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Holding;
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
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Apache ORC. */
public final class OrcFormat extends SchemaFormat {
  public OrcFormat() {
    super("orc", "zlib", "gzip", "snappy", "zstd", "lz4", "lzo", "none");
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
      return Damage.guarding(() -> OrcRecords.cut(file, bytes));
    }

    @Override
    public RecordReader open(InputFile file, String part, List<String> names) throws IOException {
      return Damage.guarding(() -> new OrcRecords(file, Parts.parse(part)));
    }
  }

  private record Output(String codec) implements SchemaOutput {
    @Override
    public String ending() {
      return "orc";
    }

    @Override
    public Column holding(Column source) {
      boolean isClock =
          source.type().kind() == Kind.TIME && !source.type().has(Trait.CALENDAR_UNITS);
      return Holding.of(isClock ? Column.of(source.name(), ValueType.of(Kind.TIME)) : source, 9);
    }

    /** ORC stores such a time as it does the one a second later. */
    @Override
    public RowCheck rowCheck(List<Column> columns) {
      int[] timestamps =
          IntStream.range(0, columns.size())
              .filter(
                  i -> Set.of(Kind.TIMESTAMP, Kind.INSTANT).contains(columns.get(i).type().kind()))
              .toArray();
      return (rows, row) -> {
        for (int i : timestamps) {
          long millis =
              rows.column(i).isNull(row)
                  ? 0
                  : OrcRows.instantAt(rows.column(i), row).toEpochMilli();
          if (millis < 0 && millis > -1_000) {
            throw new RowsRefusedException(
                List.of(columns.get(i).name()),
                "ORC cannot hold a fraction of the last second of 1969");
          }
        }
      };
    }

    @Override
    public RecordWriter open(OutputStream out, List<Column> columns) throws IOException {
      return new OrcRows(out, columns, codec);
    }
  }
}
