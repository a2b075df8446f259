package io.chunjun.core.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JSON object in stored state. Its text is ASCII, so that any column or file keeps it. */
public final class Json {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private static final Pattern FOR_PROGRAMMERS =
      Pattern.compile(
          "(?s)( \\((start marker|for \\w+ starting) at|: enable `| \\(not recognized as one).*");

  private final Map<String, Object> members = new LinkedHashMap<>();

  /** Throws IllegalArgumentException for anything but an object. */
  public static Json parse(String text) {
    try (JsonParser parser = FACTORY.createParser(text)) {
      if (parser.nextToken() == JsonToken.START_OBJECT && read(parser) instanceof Json object) {
        return object;
      }
      throw new IllegalArgumentException("not a JSON object");
    } catch (IOException e) {
      throw new IllegalArgumentException("not valid JSON", e);
    }
  }

  /** A parser's message as a cause, without its advice to programmers. */
  public static String complaint(String message) {
    return "it is not valid JSON: " + FOR_PROGRAMMERS.matcher(message).replaceFirst("");
  }

  /** Writes maps, lists, objects of this class and scalars. */
  public static void write(JsonGenerator json, Object value) throws IOException {
    if (value instanceof Json object) {
      write(json, object.members);
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> member : map.entrySet()) {
        json.writeFieldName(member.getKey().toString());
        write(json, member.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(json, item);
      }
      json.writeEndArray();
    } else {
      json.writeObject(value);
    }
  }

  /** Copies the value at the parser's token. Unlike Jackson's own copy, it keeps each digit. */
  public static void copyExactly(JsonParser from, JsonGenerator to) throws IOException {
    int depth = 0;
    do {
      JsonToken token = from.currentToken();
      if (token.isNumeric()) {
        to.writeNumber(from.getText());
      } else {
        to.copyCurrentEvent(from);
      }
      depth += (token.isStructStart() ? 1 : 0) - (token.isStructEnd() ? 1 : 0);
    } while (depth > 0 && from.nextToken() != null);
  }

  /** A null value leaves the member out. */
  public Json with(String name, @Nullable Object value) {
    if (value != null) {
      members.put(name, value);
    }
    return this;
  }

  public Optional<String> find(String name) {
    return Optional.ofNullable(members.get(name)).map(Object::toString);
  }

  public String text(String name) {
    return find(name).orElseThrow(() -> new IllegalArgumentException("no member " + name));
  }

  public long number(String name) {
    return Long.parseLong(text(name));
  }

  public boolean flag(String name) {
    return find(name).filter("true"::equals).isPresent();
  }

  public Json object(String name) {
    if (members.get(name) instanceof Json object) {
      return object;
    }
    throw new IllegalArgumentException("no object " + name);
  }

  /** The elements of an array, which are strings or objects of this class. */
  public <T> List<T> list(String name, Class<T> type) {
    return members.get(name) instanceof List<?> items
        ? items.stream().map(type::cast).toList()
        : List.of();
  }

  @Override
  public String toString() {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(json, this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static Object read(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      Json object = new Json();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String name = parser.currentName();
        parser.nextToken();
        object.with(name, read(parser));
      }
      return object;
    } else if (parser.currentToken() == JsonToken.START_ARRAY) {
      List<Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser));
      }
      return items;
    }
    return parser.getText();
  }
}
