package io.chunjun.connector.queue.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.core.type.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads one message into a {@link Tree}. It believes no length that the message has no bytes for.
 */
public final class AvroReader {
  private static final int DEEPEST = 200;

  private final BinaryDecoder in;
  private final String mismatch;
  private long mostItems;

  private AvroReader(BinaryDecoder in, long mostItems, String mismatch) {
    this.in = in;
    this.mostItems = mostItems;
    this.mismatch = mismatch;
  }

  /**
   * The next value of a decoder that reads an array. {@code mismatch} is the cause of a bad one.
   */
  public static @Nullable Object value(
      BinaryDecoder in, Schema schema, long mostItems, String mismatch)
      throws IOException, UndecodableException {
    return new AvroReader(in, mostItems, mismatch).read(schema, 0);
  }

  static Map<String, @Nullable Object> read(byte[] message, Schema record)
      throws UndecodableException {
    AvroReader reader =
        new AvroReader(
            DecoderFactory.get().binaryDecoder(message, null),
            message.length,
            "it is not a record of the job's Avro schema");
    try {
      Map<String, @Nullable Object> row = Tree.object(reader.read(record, 0), "it");
      if (!reader.in.isEnd()) {
        throw reader.mismatch();
      }
      return row;
    } catch (IOException
        | AvroRuntimeException
        | IndexOutOfBoundsException
        | UnsupportedOperationException
        | NumberFormatException e) {
      throw reader.mismatch();
    }
  }

  private @Nullable Object read(Schema schema, int depth) throws IOException, UndecodableException {
    if (depth > DEEPEST) {
      throw new UndecodableException("it is nested over " + DEEPEST + " levels deep");
    }
    return switch (schema.getType()) {
      case NULL -> null;
      case UNION -> read(schema.getTypes().get(in.readIndex()), depth);
      case RECORD -> members(schema, depth + 1);
      case ARRAY -> items(schema.getElementType(), depth + 1);
      case MAP -> entries(schema.getValueType(), depth + 1);
      default -> leaf(schema);
    };
  }

  private Map<String, @Nullable Object> members(Schema record, int depth)
      throws IOException, UndecodableException {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (Schema.Field field : record.getFields()) {
      members.put(field.name(), read(field.schema(), depth));
    }
    return members;
  }

  private List<@Nullable Object> items(Schema item, int depth)
      throws IOException, UndecodableException {
    List<@Nullable Object> items = new ArrayList<>();
    for (long left = counted(in.readArrayStart());
        left > 0;
        left = left > 1 ? left - 1 : counted(in.arrayNext())) {
      items.add(read(item, depth));
    }
    return items;
  }

  private Map<String, @Nullable Object> entries(Schema value, int depth)
      throws IOException, UndecodableException {
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    for (long left = counted(in.readMapStart());
        left > 0;
        left = left > 1 ? left - 1 : counted(in.mapNext())) {
      entries.put(text(), read(value, depth));
    }
    return entries;
  }

  private Object leaf(Schema schema) throws IOException, UndecodableException {
    ValueType type = AvroSchemas.valuesOf(schema);
    return switch (type.kind()) {
      case BOOLEAN -> in.readBoolean();
      case INTEGER -> in.readLong();
      case FLOAT -> in.readFloat();
      case DOUBLE -> in.readDouble();
      case DECIMAL -> new BigDecimal(new BigInteger(bytes(schema)), type.scale());
      case BYTES -> bytes(schema);
      case DATE, TIME, TIMESTAMP, INSTANT ->
          Epochs.boxed(in.readLong(), type.kind(), AvroSchemas.unitOf(type));
      default ->
          schema.getType() == Schema.Type.ENUM
              ? schema.getEnumSymbols().get(in.readEnum())
              : text();
    };
  }

  private String text() throws IOException, UndecodableException {
    try {
      return TextFormat.text(bytes(in.readLong()), UTF_8.name());
    } catch (UndecodableException e) {
      throw mismatch();
    }
  }

  private byte[] bytes(Schema schema) throws IOException, UndecodableException {
    return bytes(schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : in.readLong());
  }

  private byte[] bytes(long length) throws IOException, UndecodableException {
    if (length < 0 || length > in.inputStream().available()) {
      throw mismatch();
    }
    byte[] bytes = new byte[(int) length];
    in.readFixed(bytes);
    return bytes;
  }

  private long counted(long items) throws UndecodableException {
    mostItems -= items;
    if (mostItems < 0) {
      throw mismatch();
    }
    return items;
  }

  private UndecodableException mismatch() {
    return new UndecodableException(mismatch);
  }
}
