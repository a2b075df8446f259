package io.chunjun.connector.elasticsearch;

import io.chunjun.connector.queue.format.Tree;
import io.chunjun.connector.queue.format.UndecodableException;
import io.chunjun.core.error.JobFailedException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of an answer's JSON, with each number's own digits. One that is missing is empty. */
record Part(@Nullable Object value) {
  Part at(String... names) {
    Object found = value;
    for (String name : names) {
      found = found instanceof Map<?, ?> members ? members.get(name) : null;
    }
    return new Part(found);
  }

  boolean exists() {
    return value != null;
  }

  boolean isTrue() {
    return Boolean.TRUE.equals(value);
  }

  String text() {
    return value == null ? "" : value.toString();
  }

  long number() {
    return value == null ? 0 : Long.parseLong(text());
  }

  List<Part> items() {
    return value instanceof List<?> items ? items.stream().map(Part::new).toList() : List.of();
  }

  Map<String, @Nullable Object> members() {
    try {
      return value == null ? Map.of() : Tree.object(value, "it");
    } catch (UndecodableException e) {
      throw new JobFailedException("The server has given something else for an object.", e);
    }
  }

  /** For an error: its type, and each reason down to the first. */
  String reason() {
    if (!(value instanceof Map)) {
      return text();
    }
    Part cause = at("caused_by");
    return at("type").text()
        + ": "
        + at("reason").text()
        + (cause.exists() ? "; " + cause.reason() : "");
  }
}
