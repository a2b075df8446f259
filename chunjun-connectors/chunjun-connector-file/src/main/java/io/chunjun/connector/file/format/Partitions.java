package io.chunjun.connector.file.format;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.chunjun.connector.file.volume.Locations;
import io.chunjun.core.error.PercentEncoding;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hive's folders such as day=2026-01-31, whose names hold a column's value. */
public final class Partitions {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final CharMatcher ESCAPED =
      CharMatcher.inRange('\0', '\u001f').or(CharMatcher.anyOf("\"#%'*/:=?\\{[]^\u007f"));

  private Partitions() {}

  /** The keys and values in the folders of a file's path, from the top. */
  public static Map<String, Optional<String>> of(String path) {
    Map<String, Optional<String>> values = new LinkedHashMap<>();
    for (String folder : Splitter.on('/').split(Locations.parent(path))) {
      int sign = folder.indexOf('=');
      if (sign > 0) {
        values.put(
            PercentEncoding.decode(folder.substring(0, sign)),
            Optional.of(folder.substring(sign + 1))
                .filter(text -> !text.equals(NULL))
                .map(PercentEncoding::decode));
      }
    }
    return values;
  }

  /** No value can lead out of the folder, or pass for NULL. */
  public static String folder(String key, @Nullable String value) {
    String text = value == null ? NULL : escaped(value);
    return escaped(key) + "=" + (NULL.equals(value) ? "%5F" + NULL.substring(1) : text);
  }

  /**
   * A table's name as that of a folder that is not hidden. {@code PercentEncoding} gives it back.
   */
  public static String safeName(String name) {
    String safe = escaped(name);
    return Locations.isHidden(safe)
        ? String.format("%%%02X", (int) safe.charAt(0)) + safe.substring(1)
        : safe;
  }

  private static String escaped(String text) {
    StringBuilder safe = new StringBuilder();
    text.chars()
        .forEach(
            each ->
                safe.append(
                    ESCAPED.matches((char) each)
                        ? String.format("%%%02X", each)
                        : "" + (char) each));
    return safe.toString();
  }
}
