package io.chunjun.clients.verify;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One spelling for all documents that have the same value. */
final class PlainJson {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private PlainJson() {}

  /** What is no JSON, or is past the parser's limits, is equal only to the very same text. */
  static String of(String text) {
    try (JsonParser json = FACTORY.createParser(text)) {
      if (json.nextToken() != null) {
        String plain = value(json);
        if (json.nextToken() == null) {
          return plain;
        }
      }
    } catch (IOException | NumberFormatException | ArithmeticException e) {
      return "!" + text;
    }
    return "!" + text;
  }

  private static String value(JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.START_OBJECT) {
      // Members of one name keep their order, which says what most readers take for its value.
      ListMultimap<String, String> members = MultimapBuilder.treeKeys().arrayListValues().build();
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        String name = counted(json.currentName());
        json.nextToken();
        members.put(name, value(json));
      }
      return members.toString();
    } else if (token == JsonToken.START_ARRAY) {
      List<String> items = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(json));
      }
      return items.toString();
    } else if (token.isNumeric()) {
      return json.getDecimalValue().stripTrailingZeros().toString();
    }
    return token == JsonToken.VALUE_STRING ? counted(json.getText()) : json.getText();
  }

  private static String counted(String text) {
    return text.length() + ":" + text;
  }
}
