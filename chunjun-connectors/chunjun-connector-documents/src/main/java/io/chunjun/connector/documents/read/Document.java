package io.chunjun.connector.documents.read;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What becomes one row.
 *
 * @param key for people
 * @param fields boxed values, or the maps and lists of a {@link Tree}
 * @param fault why it can be no row, if so
 */
public record Document(String key, Map<String, @Nullable Object> fields, @Nullable String fault) {
  public Document(String key, Map<String, @Nullable Object> fields) {
    this(key, fields, null);
  }
}
