package io.chunjun.connector.file.avro;

import static java.util.Objects.requireNonNull;

import io.chunjun.connector.file.binary.Holding;
import io.chunjun.connector.file.binary.Values;
import io.chunjun.connector.file.format.RecordWriter;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.row.ColumnVector;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;

/** Writes one Avro file. */
final class AvroRows implements RecordWriter {
  /** Has a column's name where Avro allows it for no field. */
  static final String NAME = "chunjun.name";

  private final DataFileWriter<Row> file;

  private record Row(RowBatch rows, int index) {}

  AvroRows(OutputStream out, List<Column> columns, String codec) throws IOException {
    file = new DataFileWriter<>(new Encoding(columns.stream().map(Column::type).toList()));
    file.setCodec(
        CodecFactory.fromString(
            switch (codec) {
              case "none" -> "null";
              case "zlib" -> "deflate";
              case "zstd" -> "zstandard";
              default -> codec;
            }));
    // Without it, Hive takes old dates for Julian ones.
    file.setMeta("writer.proleptic", "true");
    file.create(schemaOf(columns), out);
  }

  @Override
  public void write(RowBatch rows, int row) throws IOException {
    file.append(new Row(rows, row));
  }

  @Override
  public void finish() throws IOException {
    file.close();
  }

  private static Schema schemaOf(List<Column> columns) {
    Set<String> taken = new HashSet<>(columns.stream().map(Column::name).toList());
    List<Schema.Field> fields = new ArrayList<>();
    for (Column column : columns) {
      String name = column.name().replaceAll("\\W", "_").replaceFirst("^(?=\\d|$)", "_");
      while (!name.equals(column.name()) && !taken.add(name)) {
        name += "_" + (fields.size() + 1);
      }
      Schema.Field field =
          new Schema.Field(
              name,
              Schema.createUnion(Schema.create(Schema.Type.NULL), schemaOf(column.type())),
              null,
              Schema.Field.NULL_DEFAULT_VALUE);
      if (!name.equals(column.name())) {
        field.addProp(NAME, column.name());
      }
      fields.add(field);
    }
    return Schema.createRecord("row", null, null, false, fields);
  }

  private static Schema schemaOf(ValueType type) {
    Schema longs = Schema.create(Schema.Type.LONG);
    Schema text = Schema.create(Schema.Type.STRING);
    return switch (Holding.needsText(type) ? Kind.TEXT : type.kind()) {
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case INTEGER -> Holding.bitsOf(type) < Long.SIZE ? Schema.create(Schema.Type.INT) : longs;
      case FLOAT -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case DECIMAL ->
          LogicalTypes.decimal((int) type.size(), type.scale())
              .addToSchema(Schema.create(Schema.Type.BYTES));
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIME -> LogicalTypes.timeMicros().addToSchema(longs);
      case TIMESTAMP -> LogicalTypes.localTimestampMicros().addToSchema(longs);
      case INSTANT -> LogicalTypes.timestampMicros().addToSchema(longs);
      case BYTES -> Schema.create(Schema.Type.BYTES);
      case UUID -> LogicalTypes.uuid().addToSchema(text);
      default -> {
        Holding.markOf(type).ifPresent(mark -> text.addProp(Holding.MARK, mark));
        yield text;
      }
    };
  }

  private record Encoding(List<ValueType> types) implements DatumWriter<Row> {
    @Override
    public void setSchema(Schema schema) {}

    @Override
    public void write(Row row, Encoder out) throws IOException {
      for (int i = 0; i < types.size(); i++) {
        ColumnVector vector = row.rows().column(i);
        out.writeIndex(vector.isNull(row.index()) ? 0 : 1);
        if (!vector.isNull(row.index())) {
          write(types.get(i), vector, row.index(), out);
        }
      }
    }

    private static void write(ValueType type, ColumnVector vector, int row, Encoder out)
        throws IOException {
      if (Holding.needsText(type)) {
        out.writeString(ValueText.of(requireNonNull(vector.get(row))));
        return;
      }
      switch (type.kind()) {
        case BOOLEAN -> out.writeBoolean(vector.longAt(row) != 0);
        case FLOAT -> out.writeFloat(vector.floatAt(row));
        case DOUBLE -> out.writeDouble(vector.doubleAt(row));
        case DECIMAL -> out.writeBytes(Values.unscaled(vector, row, type.scale()).toByteArray());
        case INTEGER, DATE, TIME, TIMESTAMP, INSTANT -> out.writeLong(vector.longAt(row));
        default -> out.writeBytes(vector.heap(), vector.offsetAt(row), vector.lengthAt(row));
      }
    }
  }
}
