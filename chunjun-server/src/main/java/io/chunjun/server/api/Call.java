package io.chunjun.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.chunjun.core.error.Suggestions;
import io.chunjun.core.option.Findings;
import io.chunjun.core.option.OptionType;
import io.chunjun.server.Refusal;
import io.chunjun.server.Wire;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import java.util.regex.Pattern;

/** One request. All that it gives is checked. */
public record Call(Context context) {
  private static final int MOST_BODY_MEBIBYTES = 2;
  private static final int MOST_BODY_BYTES = MOST_BODY_MEBIBYTES << 20;

  /** A name is also a file's, and an argument of a command. */
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.-]{0,59}");

  static String checkedName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Refusal.bad(
          "A name has up to 60 letters, digits, _, . and -, and starts with a letter or a digit.");
    }
    return name;
  }

  String name() {
    return checkedName(context.pathParam("name"));
  }

  String id() {
    return context.pathParam("id");
  }

  /** Empty if it is missing. */
  String query(String name) {
    return requireNonNullElse(context.queryParam(name), "");
  }

  long number(String name, long otherwise, long most) {
    Findings findings = new Findings();
    Optional<Long> number =
        query(name).isEmpty()
            ? Optional.of(otherwise)
            : OptionType.wholeNumber(0, most).parse(query(name), name, findings);
    findings.refuseIfAny();
    return number.orElseThrow();
  }

  /** Whether the request is to fail rather than replace something. */
  boolean onlyCreates() {
    return "*".equals(context.header("If-None-Match"));
  }

  /** A record from JSON, in which all can be missing; or text. */
  <T> T body(Class<T> type) {
    String text = text();
    if (type == String.class) {
      return type.cast(text);
    }
    try {
      return Optional.ofNullable(Wire.JSON.readValue(text.isBlank() ? "{}" : text, type))
          .orElseThrow(() -> Refusal.bad("The body must be an object."));
    } catch (UnrecognizedPropertyException e) {
      throw Refusal.bad(
          pathOf(e)
              + ": unknown member. "
              + Suggestions.offer(
                  e.getPropertyName(),
                  e.getKnownPropertyIds().stream().map(Object::toString).toList()));
    } catch (JsonMappingException e) {
      throw e.getCause() instanceof Refusal refusal
          ? refusal
          : Refusal.bad(
              (pathOf(e).isEmpty() ? "The body" : pathOf(e))
                  + " is not of its type. See /api/openapi.json.");
    } catch (JsonProcessingException e) {
      throw Refusal.bad(
          "The body is not valid JSON"
              + Optional.ofNullable(e.getLocation())
                  .map(place -> ", at line " + place.getLineNr())
                  .orElse("")
              + ".");
    }
  }

  private String text() {
    try {
      // A body in chunks states no length.
      byte[] bytes =
          context.req().getContentLengthLong() > MOST_BODY_BYTES
              ? null
              : context.req().getInputStream().readNBytes(MOST_BODY_BYTES + 1);
      if (bytes == null || bytes.length > MOST_BODY_BYTES) {
        throw new Refusal(
            Refusal.TOO_LARGE,
            "The body is over " + MOST_BODY_MEBIBYTES + " MiB, which no job is.");
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw Refusal.bad("The body is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw Refusal.bad("The body has broken off.");
    }
  }

  private static String pathOf(JsonMappingException e) {
    return e.getPath().stream()
        .map(step -> requireNonNullElse(step.getFieldName(), "" + step.getIndex()))
        .collect(joining("."));
  }
}
