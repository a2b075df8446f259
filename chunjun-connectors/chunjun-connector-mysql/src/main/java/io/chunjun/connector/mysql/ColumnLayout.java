package io.chunjun.connector.mysql;

import static java.util.Objects.requireNonNull;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses the types of another engine's columns so that InnoDB can hold their keys and rows. */
final class ColumnLayout {
  static final int KEY_BYTES = 3072;

  /** The server's limit and InnoDB's for the part of a row on its page, less their own fields. */
  private static final int ROW_BYTES = 65_000;

  private static final int PAGE_BYTES = 7_900;

  /** A value that can be longer than this can leave the page, and leaves a pointer behind. */
  private static final int ALWAYS_ON_PAGE = 255;

  private static final int POINTER_BYTES = 41;
  private static final Pattern STRING = Pattern.compile("(?i)(?:var)?(char|binary)\\((\\d+)\\).*");
  private static final Pattern LARGE = Pattern.compile("(?i)(?:tiny|medium|long)?(text|blob)\\b.*");

  /**
   * The room that a type takes.
   *
   * @param unit bytes for each character or byte of a string; 0 for any other type
   * @param large whether it is a TEXT or BLOB, which no key holds whole
   */
  record Width(long bytes, int unit, boolean large) {
    static Width of(String type) {
      Matcher string = STRING.matcher(type);
      Matcher large = LARGE.matcher(type);
      if (string.matches()) {
        int unit = string.group(1).equalsIgnoreCase("char") ? 4 : 1;
        return new Width(unit * Long.parseLong(string.group(2)), unit, false);
      } else if (large.matches()) {
        int most = type.startsWith("tiny") ? ALWAYS_ON_PAGE : Integer.MAX_VALUE;
        return new Width(most, large.group(1).equalsIgnoreCase("text") ? 4 : 1, true);
      }
      return new Width(type.startsWith("decimal") ? 30 : Long.BYTES, 0, false);
    }
  }

  private final NewTable table;
  private final Map<String, String> types = new LinkedHashMap<>();
  private final Set<String> keyed = new HashSet<>();
  private final Map<String, Long> narrowed = new LinkedHashMap<>();

  ColumnLayout(NewTable table) {
    this.table = table;
    Table model = table.model();
    for (Column column : model.columns()) {
      types.put(
          column.name(),
          table.types().getOrDefault(column.name(), new MySqlTypes().toRawType(column)));
    }
    model.keys().forEach(key -> fitKey(key.columns()));
    model.foreignKeys().forEach(key -> fitKey(key.columns()));
    fitRow(ROW_BYTES, width -> width.large ? 12 : width.bytes + 2);
    fitRow(
        PAGE_BYTES,
        width -> width.large || width.bytes > ALWAYS_ON_PAGE ? POINTER_BYTES : width.bytes + 1);
  }

  /** By column name. */
  Map<String, String> types() {
    return types;
  }

  /** The key columns that hold less than their source, with the length that they have. */
  Map<String, Long> narrowed() {
    return narrowed;
  }

  /** The most bytes that each string of a key can have, when the short ones stay whole. */
  static long share(List<Width> key) {
    long room =
        KEY_BYTES - key.stream().filter(width -> width.unit == 0).mapToLong(Width::bytes).sum();
    long[] strings =
        key.stream().filter(width -> width.unit > 0).mapToLong(Width::bytes).sorted().toArray();
    for (int i = 0; i < strings.length; i++) {
      if (strings[i] > room / (strings.length - i)) {
        return room / (strings.length - i);
      }
      room -= strings[i];
    }
    return KEY_BYTES;
  }

  /** A prefix would make different keys clash, and no foreign key could refer to it. */
  private void fitKey(List<String> key) {
    keyed.addAll(key);
    long share = share(key.stream().map(this::width).toList());
    for (String name : key) {
      Width width = width(name);
      if (width.unit > 0 && width.bytes > share && !table.types().containsKey(name)) {
        long length = share / width.unit;
        types.put(name, (width.unit == 1 ? "varbinary(" : "varchar(") + length + ")");
        narrowed.put(name, length);
      }
    }
  }

  /** Turns the widest strings into TEXT or BLOB until the row is within the limit. */
  private void fitRow(long limit, ToLongFunction<Width> cost) {
    long total = types.keySet().stream().map(this::width).mapToLong(cost).sum() + types.size() / 8;
    List<String> widestFirst =
        types.keySet().stream()
            .filter(
                name ->
                    width(name).unit > 0
                        && !keyed.contains(name)
                        && !table.types().containsKey(name))
            .sorted(Comparator.comparingLong(name -> -cost.applyAsLong(width(name))))
            .toList();
    for (String name : widestFirst) {
      Width width = width(name);
      String large = MySqlTypes.large(width.bytes, width.unit == 1 ? "blob" : "text");
      long saved = cost.applyAsLong(width) - cost.applyAsLong(Width.of(large));
      if (total > limit && saved > 0) {
        types.put(name, large);
        total -= saved;
      }
    }
  }

  private Width width(String column) {
    return Width.of(requireNonNull(types.get(column)));
  }
}
