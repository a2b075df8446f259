package io.chunjun.clients.job;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks into a {@link JsonTree}'s values before they are checked, so any shape must do. */
final class Trees {
  private Trees() {}

  /** All that is set at a dotted path. A list stands for its elements. */
  static Stream<Object> at(@Nullable Object tree, String path) {
    Stream<Object> found = elements(tree).stream();
    for (String key : path.split("\\.", -1)) {
      found = found.flatMap(each -> elements(members(each).get(key)).stream());
    }
    return found;
  }

  static boolean has(@Nullable Object tree, String path) {
    return at(tree, path).findAny().isPresent();
  }

  /** A copy of an object's members, without the nulls. Anything else has none. */
  static Map<String, Object> members(@Nullable Object tree) {
    Map<String, Object> members = new LinkedHashMap<>();
    if (tree instanceof Map<?, ?> map) {
      map.forEach(
          (key, value) -> {
            if (value != null) {
              members.put(key.toString(), value);
            }
          });
    }
    return members;
  }

  /** A single value is a list of one, and what is not set is left out. */
  static List<Object> elements(@Nullable Object tree) {
    Stream<?> all = tree instanceof List<?> items ? items.stream() : Stream.ofNullable(tree);
    return all.filter(Objects::nonNull)
        .filter(each -> !"".equals(each) && !Map.of().equals(each))
        .map(Object.class::cast)
        .toList();
  }
}
