package io.chunjun.core.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.fit.Coercion;
import io.chunjun.core.fit.FitPolicy;
import io.chunjun.core.fit.MisfitException;
import io.chunjun.core.json.Json;
import io.chunjun.core.row.RowBatch;
import io.chunjun.core.row.ValueText;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Moves Flink's ARRAY, MAP and ROW to and from the JSON text that carries them. A value inside fits
 * its type exactly, as a column's does. Bytes are Base64, and a ROW passes over undeclared members.
 */
public final class NestedCodec implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private final Node root;

  NestedCodec(LogicalType type, FitPolicy policy) {
    this.root = nodeOf(type.copy(true), policy);
  }

  /** Whether it is a nested type, and all types inside can be carried. */
  static boolean carries(LogicalType type) {
    boolean hasPlainKeys = type instanceof MapType map && !isNested(map.getKeyType());
    return (type instanceof ArrayType || type instanceof RowType || hasPlainKeys)
        && type.getChildren().stream().allMatch(child -> FlinkTypes.column("", child).isPresent());
  }

  /** Flink's form of the value; null for JSON's null. */
  public @Nullable Object read(String text) throws MisfitException {
    try (JsonParser json = JSON.createParser(text)) {
      Object value = json.nextToken() == null ? null : root.readOrNull(json);
      if (json.currentToken() == null || json.nextToken() != null) {
        throw new MisfitException("it is not one JSON value");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new MisfitException(Json.complaint(e.getOriginalMessage()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  byte[] write(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      root.write(value, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static boolean isNested(LogicalType type) {
    return !type.getChildren().isEmpty();
  }

  private static Node nodeOf(LogicalType type, FitPolicy policy) {
    List<Node> children = type.getChildren().stream().map(child -> nodeOf(child, policy)).toList();
    if (type instanceof ArrayType) {
      return new Elements(type, children.get(0));
    } else if (type instanceof MapType) {
      return new Entries(type, (Leaf) children.get(0), children.get(1));
    } else if (type instanceof RowType row) {
      return new Members(row, children);
    }
    return new Leaf(
        type, FlinkTypes.column("", type).orElseThrow(), new RowCodec(List.of(type)), policy);
  }

  private static void expect(JsonParser json, JsonToken start, LogicalType type)
      throws MisfitException {
    if (json.currentToken() != start) {
      throw new MisfitException("a part of it is no " + type.asSummaryString());
    }
  }

  private interface Node extends Serializable {
    LogicalType type();

    Object read(JsonParser json) throws IOException, MisfitException;

    void write(Object value, JsonGenerator json) throws IOException;

    default @Nullable Object readOrNull(JsonParser json) throws IOException, MisfitException {
      if (json.currentToken() != JsonToken.VALUE_NULL) {
        return read(json);
      }
      checkNullable();
      return null;
    }

    default void checkNullable() throws MisfitException {
      if (!type().isNullable()) {
        throw new MisfitException("a part of it is null, but declared NOT NULL");
      }
    }

    default void writeOrNull(@Nullable Object value, JsonGenerator json) throws IOException {
      if (value == null) {
        json.writeNull();
      } else {
        write(value, json);
      }
    }

    default @Nullable Object in(ArrayData array, int index) {
      return ArrayData.createElementGetter(type().copy(true)).getElementOrNull(array, index);
    }
  }

  private record Elements(LogicalType type, Node element) implements Node {
    @Override
    public Object read(JsonParser json) throws IOException, MisfitException {
      expect(json, JsonToken.START_ARRAY, type);
      List<@Nullable Object> items = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        items.add(element.readOrNull(json));
      }
      return new GenericArrayData(items.toArray());
    }

    @Override
    public void write(Object value, JsonGenerator json) throws IOException {
      ArrayData array = (ArrayData) value;
      json.writeStartArray();
      for (int i = 0; i < array.size(); i++) {
        element.writeOrNull(element.in(array, i), json);
      }
      json.writeEndArray();
    }
  }

  private record Entries(LogicalType type, Leaf key, Node entry) implements Node {
    @Override
    public Object read(JsonParser json) throws IOException, MisfitException {
      expect(json, JsonToken.START_OBJECT, type);
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        Object name = key.parse(json.currentName());
        json.nextToken();
        if (entries.containsKey(name)) {
          throw new MisfitException("two of its keys are equal");
        }
        entries.put(name, entry.readOrNull(json));
      }
      return new GenericMapData(entries);
    }

    @Override
    public void write(Object value, JsonGenerator json) throws IOException {
      ArrayData keys = ((MapData) value).keyArray();
      ArrayData values = ((MapData) value).valueArray();
      json.writeStartObject();
      for (int i = 0; i < keys.size(); i++) {
        Object name = key.in(keys, i);
        if (name == null) {
          throw new JobFailedException(
              "A MAP has the key NULL, which JSON cannot. Filter it out in the query.");
        }
        json.writeFieldName(key.text(name));
        entry.writeOrNull(entry.in(values, i), json);
      }
      json.writeEndObject();
    }
  }

  private record Members(RowType type, List<Node> members) implements Node {
    @Override
    public Object read(JsonParser json) throws IOException, MisfitException {
      expect(json, JsonToken.START_OBJECT, type);
      GenericRowData row = new GenericRowData(members.size());
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        int at = type.getFieldIndex(json.currentName());
        json.nextToken();
        if (at < 0) {
          json.skipChildren();
        } else {
          row.setField(at, members.get(at).readOrNull(json));
        }
      }
      for (int at = 0; at < members.size(); at++) {
        if (row.isNullAt(at)) {
          members.get(at).checkNullable();
        }
      }
      return row;
    }

    @Override
    public void write(Object value, JsonGenerator json) throws IOException {
      json.writeStartObject();
      for (int at = 0; at < members.size(); at++) {
        Node member = members.get(at);
        json.writeFieldName(type.getFields().get(at).getName());
        member.writeOrNull(
            RowData.createFieldGetter(member.type().copy(true), at).getFieldOrNull((RowData) value),
            json);
      }
      json.writeEndObject();
    }
  }

  private record Leaf(LogicalType type, Column column, RowCodec codec, FitPolicy policy)
      implements Node {
    @Override
    public Object read(JsonParser json) throws IOException, MisfitException {
      if (json.currentToken().isScalarValue()) {
        return parse(json.getText());
      } else if (column.type().kind() != Kind.TEXT) {
        throw new MisfitException("a part of it is no " + type.asSummaryString());
      }
      StringWriter text = new StringWriter();
      try (JsonGenerator copy = JSON.createGenerator(text)) {
        Json.copyExactly(json, copy);
      }
      return parse(text.toString());
    }

    @Override
    public void write(Object value, JsonGenerator json) throws IOException {
      String text = text(value);
      Kind kind = column.type().kind();
      if (kind == Kind.BOOLEAN
          || (kind.isNumber() && Character.isDigit(text.charAt(text.length() - 1)))) {
        json.writeRawValue(text);
      } else {
        json.writeString(text);
      }
    }

    Object parse(String text) throws MisfitException {
      try {
        Object given = column.type().kind() == Kind.BYTES ? Base64.getDecoder().decode(text) : text;
        RowBatch one = RowBatch.of(List.of(column));
        one.column(0)
            .add(new Coercion(ValueType.of(Kind.TEXT), column.type(), policy).apply(given));
        if (!one.column(0).isNull(0) && UTF_8.newEncoder().canEncode(text)) {
          return codec.row(one, 0).getField(0);
        }
        throw new MisfitException("it is no such value");
      } catch (MisfitException | IllegalArgumentException e) {
        throw new MisfitException(
            "a part of it does not fit " + type.asSummaryString() + ": " + e.getMessage());
      }
    }

    String text(Object value) {
      RowBatch one = RowBatch.of(List.of(column));
      codec.add(GenericRowData.of(value), one);
      Object boxed = requireNonNull(one.column(0).get(0));
      return boxed instanceof byte[] bytes
          ? Base64.getEncoder().encodeToString(bytes)
          : ValueText.of(boxed);
    }
  }
}
