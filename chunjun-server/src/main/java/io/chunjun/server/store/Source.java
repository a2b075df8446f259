package io.chunjun.server.store;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.chunjun.server.Refusal;
import io.chunjun.server.Wire;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * A data source: an entry of a file of them. Each secret in it is wrapped as {@code {"secret":
 * TEXT}}, so that it stays one whatever connectors are installed later.
 */
public record Source(String name, JsonNode entry) {
  private static final String SECRET = "secret";
  private static final String HIDDEN = "hidden";

  /** Takes an entry from a user, in which {@code {"hidden": true}} stands for the old secret. */
  public static Source of(String name, JsonNode given, Optional<Source> old, SecretNames names) {
    String url = given.path("url").asText(given.path("jdbcUrl").asText());
    if (names.hides("url", url)) {
      throw Refusal.bad(
          "url: has a password or a key, which would be shown with it. Give that as password, or"
              + " among the options.");
    }
    JsonNode earlier = old.map(Source::entry).orElse(MissingNode.getInstance());
    return new Source(
        name,
        rewrite(
            given,
            JsonPointer.empty(),
            (place, value) -> {
              if (value.size() == 1 && value.has(HIDDEN)) {
                if (!isSecret(earlier.at(place))) {
                  throw Refusal.bad(place + ": has no stored secret to keep. Give it.");
                }
                return earlier.at(place);
              }
              boolean isSecret =
                  value.isValueNode()
                      && !value.asText().isEmpty()
                      && !value.isNull()
                      && (names.hides(place.last().getMatchingProperty(), value.asText())
                          || isValueOfSecretPair(given, place, names));
              return isSecret ? object(SECRET, TextNode.valueOf(value.asText())) : value;
            }));
  }

  /** For a user. */
  public JsonNode shown() {
    return rewrite(
        entry,
        JsonPointer.empty(),
        (place, value) -> isSecret(value) ? object(HIDDEN, BooleanNode.TRUE) : value);
  }

  /** For a job, which finds each secret under a name that is added to {@code secrets}. */
  public JsonNode forJob(Map<String, String> secrets) {
    return rewrite(
        entry,
        JsonPointer.empty(),
        (place, value) -> {
          if (!isSecret(value)) {
            return value;
          }
          String key = "secret " + secrets.size();
          secrets.put(key, value.path(SECRET).asText());
          return object("env", TextNode.valueOf(key));
        });
  }

  @Override
  public String toString() {
    return name;
  }

  private static boolean isValueOfSecretPair(JsonNode entry, JsonPointer place, SecretNames names) {
    JsonNode pair = entry.at(place.head());
    return place.last().getMatchingProperty().equals("value")
        && names.hasInRequest(pair.path("name").asText(pair.path("key").asText()));
  }

  private static boolean isSecret(JsonNode value) {
    return value.size() == 1 && value.path(SECRET).isTextual();
  }

  private static JsonNode object(String name, JsonNode value) {
    return Wire.JSON.createObjectNode().set(name, value);
  }

  /** It goes into what the change leaves as it is. */
  private static JsonNode rewrite(
      JsonNode tree, JsonPointer place, BiFunction<JsonPointer, JsonNode, JsonNode> change) {
    JsonNode changed = place.matches() ? tree : change.apply(place, tree);
    if (!changed.equals(tree) || !tree.isContainerNode()) {
      return changed;
    } else if (tree.isArray()) {
      ArrayNode items = Wire.JSON.createArrayNode();
      tree.forEach(item -> items.add(rewrite(item, place.appendIndex(items.size()), change)));
      return items;
    }
    ObjectNode members = Wire.JSON.createObjectNode();
    tree.forEachEntry(
        (name, member) -> members.set(name, rewrite(member, place.appendProperty(name), change)));
    return members;
  }
}
