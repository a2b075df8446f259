package io.chunjun.connector.file.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.google.common.base.CharMatcher;
import io.chunjun.connector.file.format.InputFile;
import io.chunjun.connector.queue.format.Jsons;
import io.chunjun.core.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Gives the text of one record after another. A damaged line spoils only itself; damage in an
 * array, or among objects of several lines, ends the file.
 */
final class JsonTexts {
  static final int MOST_DEPTH = 1_000;

  private static final int LONGEST_NUMBER = 150_000;

  private final JsonInput format;
  private final JsonFactory factory;
  private final Reader text;
  private final @Nullable JsonParser document;
  private final char[] buffer = new char[1 << 14];
  private final StringBuilder line = new StringBuilder();
  private int position;
  private int filled;
  private boolean followsCr;
  private long number;

  private JsonTexts(JsonInput format, InputFile file, Span span, boolean inLines)
      throws IOException {
    this.format = format;
    this.factory =
        JsonFactory.builder()
            .disable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(format.longest())
                    .maxNumberLength(LONGEST_NUMBER)
                    .maxNestingDepth(MOST_DEPTH)
                    .build())
            .build();
    InputStream in = span.open(file);
    this.text =
        span.from() == 0
            ? Decoded.start(in, format.encoding())
            : Decoded.rest(in, format.encoding());
    this.document = inLines ? null : new Measuring(factory.createParser(text));
    this.number = span.line() - 1;
  }

  static JsonTexts of(JsonInput format, InputFile file, String part) throws IOException {
    return new JsonTexts(
        format,
        file,
        Span.parse(part, file.storedSize()),
        !part.isEmpty() || areLines(format, file));
  }

  /**
   * They are, unless the file starts with an array, or with an object that goes on in the next
   * line.
   */
  static boolean areLines(JsonInput format, InputFile file) throws IOException {
    if (format.hasLines()) {
      return true;
    }
    try (JsonParser top =
        requireNonNull(
            new JsonTexts(format, file, Span.parse("", file.storedSize()), false).document)) {
      try {
        if (top.nextToken() != JsonToken.START_OBJECT) {
          return top.currentToken() != JsonToken.START_ARRAY;
        }
        int first = top.currentTokenLocation().getLineNr();
        return top.skipChildren().currentTokenLocation().getLineNr() == first;
      } catch (JsonProcessingException e) {
        return false;
      }
    }
  }

  /** Null at the end. */
  @Nullable String next() throws IOException {
    if (document != null) {
      return nextIn(document);
    }
    do {
      if (!readLine()) {
        return null;
      }
    } while (CharMatcher.whitespace().matchesAllOf(line));
    return line.toString();
  }

  long number() {
    return number;
  }

  JsonParser parser(String record) throws IOException {
    return factory.createParser(record);
  }

  static String explained(JsonProcessingException e) {
    return e instanceof StreamConstraintsException
        ? "it is nested over "
            + MOST_DEPTH
            + " levels deep, or has a value that is longer than maxFieldSize"
        : Json.complaint(Decoded.shown(e.getOriginalMessage()));
  }

  private @Nullable String nextIn(JsonParser json) throws IOException {
    try {
      JsonToken token = json.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY && json.getParsingContext().getParent().inRoot())) {
        token = json.nextToken();
      }
      if (token == null) {
        return null;
      }
      number = json.currentTokenLocation().getLineNr();
      return Jsons.text(json);
    } catch (JsonProcessingException e) {
      throw new IOException(
          "line "
              + json.currentLocation().getLineNr()
              + ": "
              + explained(e)
              + ". If each line is an object, set fileType to jsonl",
          e);
    }
  }

  private boolean readLine() throws IOException {
    line.setLength(0);
    number++;
    while (true) {
      if (position == filled) {
        position = 0;
        filled = Math.max(0, text.read(buffer));
        if (filled == 0) {
          return !line.isEmpty();
        }
      }
      position += followsCr && buffer[position] == '\n' ? 1 : 0;
      followsCr = false;
      int start = position;
      while (position < filled && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      line.append(buffer, start, position - start);
      if (line.length() > format.longest()) {
        throw new IOException(
            "line "
                + number
                + ": it has over "
                + format.longest()
                + " characters. Raise maxFieldSize");
      } else if (position < filled) {
        followsCr = buffer[position++] == '\r';
        return true;
      }
    }
  }

  /** The library measures a text only when its buffer grows. */
  private static final class Measuring extends JsonParserDelegate {
    Measuring(JsonParser json) {
      super(json);
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
      JsonToken token = super.nextToken();
      if (token == JsonToken.VALUE_STRING) {
        streamReadConstraints().validateStringLength(getTextLength());
      }
      return token;
    }
  }
}
