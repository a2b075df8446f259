package io.chunjun.connector.file.avro;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.chunjun.connector.file.binary.Calendars;
import io.chunjun.connector.file.binary.Damage;
import io.chunjun.connector.file.binary.Holding;
import io.chunjun.connector.file.binary.Parts;
import io.chunjun.connector.file.binary.Values;
import io.chunjun.connector.file.format.RecordReader;
import io.chunjun.connector.file.format.RowBuilder;
import io.chunjun.connector.queue.format.AvroReader;
import io.chunjun.connector.queue.format.AvroSchemas;
import io.chunjun.connector.queue.format.Tree;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Conversions;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** The records of some blocks of an Avro file. */
final class AvroRecords implements RecordReader {
  private static final String BAD_NESTING = "a nested text is not UTF-8, or " + Values.TOO_MANY;

  private final Container file;
  private final long end;
  private final Schema schema;
  private final List<Schema> fields;
  private final List<Column> columns;
  private final Calendars calendar;
  private byte[] block = new byte[0];
  private BinaryDecoder in = DecoderFactory.get().binaryDecoder(block, null);
  private long left;
  private long number;

  AvroRecords(Container file, Parts part) throws IOException {
    this.file = file;
    this.end = part.to();
    this.number = part.before();
    this.calendar = Calendars.of(file.marks());
    this.schema =
        new Schema.Parser(NameValidator.NO_VALIDATION)
            .setValidateDefaults(false)
            .parse(file.marks().getOrDefault(DataFileConstants.SCHEMA, ""));
    if (schema.getType() == Schema.Type.RECORD) {
      fields = schema.getFields().stream().map(Schema.Field::schema).toList();
      columns =
          schema.getFields().stream()
              .map(
                  field ->
                      Holding.column(
                          requireNonNullElse(field.getProp(AvroRows.NAME), field.name()),
                          typeOf(field.schema())))
              .toList();
    } else {
      fields = List.of(schema);
      columns = List.of(Holding.column("value", typeOf(schema)));
    }
    if (part.from() > 0) {
      file.jumpTo(part.from());
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next(RowBuilder row) throws IOException, UndecodableException {
    try {
      while (left == 0) {
        if (!in.isEnd()) {
          throw Damage.of("a block is longer than its records");
        } else if (file.place() >= end || !file.hasBlock()) {
          return false;
        }
        block = file.block();
        left = file.count();
        in = DecoderFactory.get().binaryDecoder(block, in);
      }
      left--;
      number++;
      read(row);
      return true;
    } catch (RuntimeException e) {
      throw Damage.of(e);
    }
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public void close() {}

  private void read(RowBuilder row) throws IOException, UndecodableException {
    int start = place();
    try {
      for (int i = 0; i < fields.size(); i++) {
        if (row.wants(i)) {
          add(fields.get(i), row, i);
        } else {
          skip(fields.get(i));
        }
      }
    } catch (UndecodableException e) {
      in = DecoderFactory.get().binaryDecoder(block, start, block.length - start, in);
      skip(schema);
      throw e;
    }
  }

  private void skip(Schema value) throws IOException {
    Damage.guarding(
        () -> {
          GenericDatumReader.skip(value, in);
          return value;
        });
  }

  private void add(Schema field, RowBuilder row, int position)
      throws IOException, UndecodableException {
    Schema branch = field.isUnion() ? field.getTypes().get(in.readIndex()) : field;
    ValueType type = columns.get(position).type();
    Schema.Type stored = branch.getType();
    if (stored == Schema.Type.NULL) {
      row.addNull(position);
    } else if (stored == Schema.Type.STRING) {
      long length = in.readLong();
      int start = place();
      if (length < 0 || length > block.length - start) {
        throw Damage.of("a text is longer than its block");
      }
      in.skipFixed((int) length);
      Values.addUtf8(row, position, type, block, start, (int) length);
    } else if (type.kind() == Kind.INTEGER) {
      row.addLong(position, in.readLong());
    } else {
      Object value = requireNonNull(AvroReader.value(in, branch, Values.MOST_ITEMS, BAD_NESTING));
      if (value instanceof byte[] bytes && type.kind() == Kind.UUID) {
        row.add(position, Values.uuid(bytes));
      } else if (value instanceof byte[] bytes && type.kind() == Kind.DECIMAL) {
        BigDecimal decimal =
            new Conversions.BigDecimalConversion()
                .fromBytes(ByteBuffer.wrap(bytes), branch, branch.getLogicalType());
        row.cell(position).add(decimal.toString(), row.vector(position));
      } else {
        row.add(
            position,
            value instanceof Map || value instanceof List ? Tree.text(shown(value)) : shown(value));
      }
    }
  }

  private Object shown(Object value) throws UndecodableException {
    if (calendar.isJulian() && value instanceof Map<?, ?> members) {
      Map<Object, @Nullable Object> all = new LinkedHashMap<>();
      for (Map.Entry<?, ?> member : members.entrySet()) {
        all.put(member.getKey(), member.getValue() == null ? null : shown(member.getValue()));
      }
      return all;
    } else if (calendar.isJulian() && value instanceof List<?> items) {
      List<@Nullable Object> all = new ArrayList<>();
      for (Object item : items) {
        all.add(item == null ? null : shown(item));
      }
      return all;
    }
    return calendar.shown(value);
  }

  private int place() throws IOException {
    return block.length - in.inputStream().available();
  }

  private static ValueType typeOf(Schema field) {
    String logical = field.getLogicalType() == null ? "" : field.getLogicalType().getName();
    return switch (field.getType()) {
      case UNION -> {
        List<ValueType> types =
            field.getTypes().stream()
                .filter(branch -> branch.getType() != Schema.Type.NULL)
                .map(AvroRecords::typeOf)
                .distinct()
                .toList();
        yield types.size() == 1 ? types.get(0) : ValueType.ANY;
      }
      case RECORD, ARRAY, MAP -> Values.NESTED;
      default ->
          logical.equals("uuid")
              ? ValueType.of(Kind.UUID)
              : logical.equals("big-decimal")
                  ? ValueType.of(Kind.DECIMAL)
                  : Holding.marked(
                          field.getType() == Schema.Type.STRING
                              ? field.getProp(Holding.MARK)
                              : null)
                      .orElseGet(() -> AvroSchemas.valuesOf(field));
    };
  }
}
