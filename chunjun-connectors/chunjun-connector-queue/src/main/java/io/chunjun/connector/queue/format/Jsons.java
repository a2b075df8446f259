package io.chunjun.connector.queue.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.chunjun.core.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Opens and makes the JSON of messages. It is UTF-8, and nested 1,000 levels at most. */
public final class Jsons {
  private static final int LONGEST_NUMBER = 150_000;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(LONGEST_NUMBER)
                  .build())
          .build();

  private Jsons() {}

  /** It gets the parser at a value's first token, and leaves it at the last. */
  @FunctionalInterface
  public interface Reading {
    void read(JsonParser json) throws IOException, UndecodableException;
  }

  /** It writes one value. */
  @FunctionalInterface
  public interface Writing {
    void write(JsonGenerator json) throws IOException;
  }

  /** Reads each of the values that follow each other in a message. There must be one. */
  public static void readEach(byte[] message, Reading reading) throws UndecodableException {
    int mark = BYTE_ORDER_MARK.length;
    int start =
        message.length >= mark && Arrays.equals(message, 0, mark, BYTE_ORDER_MARK, 0, mark)
            ? mark
            : 0;
    try (JsonParser json = FACTORY.createParser(message, start, message.length - start)) {
      if (json.nextToken() == null) {
        throw new UndecodableException("it is empty");
      }
      do {
        reading.read(json);
      } while (json.nextToken() != null);
    } catch (JsonProcessingException e) {
      throw new UndecodableException(Json.complaint(e.getOriginalMessage()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] write(Writing writing) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
      writing.write(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** The value at the parser's token, with every digit as it is. */
  public static String text(JsonParser json) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = FACTORY.createGenerator(text)) {
      int depth = 0;
      do {
        if (json.currentToken().isNumeric()) {
          copy.writeNumber(json.getText());
        } else {
          copy.copyCurrentEvent(json);
        }
        depth +=
            (json.currentToken().isStructStart() ? 1 : 0)
                - (json.currentToken().isStructEnd() ? 1 : 0);
      } while (depth > 0 && json.nextToken() != null);
    }
    return text.toString();
  }
}
