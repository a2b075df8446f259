package io.chunjun.core.catalog;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key or an index.
 *
 * @param parts its plain columns; empty if it is on expressions
 * @param portable whether the parts say all there is to say, as for a plain B-tree
 * @param nativeSql the statement that creates it on the same engine, where the parts would lose
 *     something; always there if it is not portable
 */
public record Index(
    String name, boolean unique, List<Part> parts, boolean portable, @Nullable String nativeSql)
    implements Serializable {

  /** One column; {@code prefix} is the number of leading characters indexed, or 0 for all. */
  public record Part(String column, boolean descending, int prefix) implements Serializable {
    public static Part of(String column) {
      return new Part(column, false, 0);
    }
  }

  public static Index key(String name, List<String> columns) {
    return new Index(name, true, columns.stream().map(Part::of).toList(), true, null);
  }

  public List<String> columns() {
    return parts.stream().map(Part::column).toList();
  }

  /** Whether it orders all rows by the whole values of its columns. */
  public boolean isPlain() {
    return portable && parts.stream().allMatch(part -> part.prefix == 0);
  }
}
