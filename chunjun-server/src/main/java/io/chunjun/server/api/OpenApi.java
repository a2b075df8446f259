package io.chunjun.server.api;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Primitives;
import io.chunjun.server.Wire;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Describes the routes in OpenAPI 3.0, with the schemas of their records. */
final class OpenApi {
  private static final Pattern IN_PATH = Pattern.compile("\\{(\\w+)}");
  private static final Map<String, Object> TEXT = Map.of("type", "string");

  private final Map<String, Object> schemas = new TreeMap<>();

  private OpenApi() {}

  static JsonNode of(List<Route> routes) {
    OpenApi document = new OpenApi();
    Map<String, Map<String, Object>> paths = new TreeMap<>();
    for (Route route : routes) {
      paths
          .computeIfAbsent(route.path(), absent -> new TreeMap<>())
          .put(route.method().name().toLowerCase(Locale.ROOT), document.operation(route));
    }
    paths.put(
        "/health",
        Map.of(
            "get",
            Map.of(
                "summary",
                "Whether the server is up",
                "security",
                List.of(),
                "responses",
                Map.of("200", Map.of("description", "It is")))));
    return Wire.JSON.valueToTree(
        ImmutableMap.of(
            "openapi", "3.0.3",
            "info", Map.of("title", "ChunJun", "version", ServerRoutes.version()),
            "security", List.of(Map.of("token", List.of())),
            "paths", paths,
            "components",
                Map.of(
                    "securitySchemes",
                    Map.of("token", Map.of("type", "http", "scheme", "bearer")),
                    "schemas",
                    document.schemas)));
  }

  private Map<String, Object> operation(Route route) {
    Map<String, Object> operation = new LinkedHashMap<>();
    operation.put("summary", route.summary());
    operation.put(
        "parameters",
        Stream.concat(
                IN_PATH
                    .matcher(route.path())
                    .results()
                    .map(
                        name ->
                            Map.of(
                                "name",
                                name.group(1),
                                "in",
                                "path",
                                "required",
                                true,
                                "schema",
                                TEXT)),
                route.query().stream()
                    .map(name -> Map.of("name", name, "in", "query", "schema", TEXT)))
            .toList());
    if (route.body() != Void.class) {
      operation.put("requestBody", Map.of("content", content(route.body())));
    }
    operation.put(
        "responses",
        ImmutableMap.of(
            "200", Map.of("description", "Done", "content", content(route.reply())),
            "default",
                Map.of(
                    "description", "Refused or failed", "content", content(Http.Failure.class))));
    return operation;
  }

  private Map<String, Object> content(Class<?> type) {
    return Map.of(
        type == String.class ? "text/plain" : "application/json",
        Map.of("schema", schema(Wire.JSON.constructType(type))));
  }

  private Map<String, Object> schema(JavaType type) {
    Class<?> raw = Primitives.wrap(type.getRawClass());
    if (type.isCollectionLikeType()) {
      return Map.of("type", "array", "items", schema(type.getContentType()));
    } else if (type.isMapLikeType()) {
      return Map.of("type", "object", "additionalProperties", schema(type.getContentType()));
    } else if (raw.isEnum()) {
      return Map.of("type", "string", "enum", List.of(raw.getEnumConstants()));
    } else if (raw.isRecord()) {
      return reference(type);
    } else if (Number.class.isAssignableFrom(raw)) {
      return Map.of("type", raw == Double.class ? "number" : "integer");
    } else if (raw == Boolean.class) {
      return Map.of("type", "boolean");
    }
    return raw == String.class ? TEXT : Map.of();
  }

  private Map<String, Object> reference(JavaType type) {
    String name = type.getRawClass().getName().replaceAll("^.*\\.|Routes|\\$", "");
    Map<String, Object> properties = new LinkedHashMap<>();
    if (schemas.putIfAbsent(name, Map.of("type", "object", "properties", properties)) == null) {
      Wire.JSON
          .getSerializationConfig()
          .introspect(type)
          .findProperties()
          .forEach(member -> properties.put(member.getName(), schema(member.getPrimaryType())));
    }
    return Map.of("$ref", "#/components/schemas/" + name);
  }
}
