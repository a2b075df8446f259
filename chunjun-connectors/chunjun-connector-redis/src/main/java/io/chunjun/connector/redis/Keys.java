package io.chunjun.connector.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.chunjun.connector.documents.write.Write;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.option.Options;
import io.chunjun.core.row.Bytes;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * How keys are made: the prefix and each value, with the delimiter between them.
 *
 * <p>Invariant: two different lists of values never make one key.
 */
record Keys(String prefix, String delimiter) implements Serializable {
  static final String TABLE = "{table}";
  static final String SCHEMA = "{schema}";

  static Keys toRead(Options options) {
    return new Keys(
        options.find(KeyOptions.PREFIX).orElse(""), options.find(KeyOptions.DELIMITER).orElse(""));
  }

  static Keys toWrite(Options options) {
    return new Keys(
        options.find(KeyOptions.PREFIX).filter(given -> KeyOptions.usesPrefix(options)).orElse(""),
        options
            .find(KeyOptions.DELIMITER)
            .orElse(options.isSet(KeyOptions.KEY_INDEXES) ? "\\u0001" : ":"));
  }

  /** A pattern of SCAN that matches only this text. */
  static String literally(String text) {
    return text.replaceAll("[\\\\*?\\[\\]]", "\\\\$0");
  }

  boolean isPattern() {
    return prefix.contains("*");
  }

  boolean isOfTables() {
    return prefix.contains(TABLE);
  }

  /** Matches all of its keys. */
  String pattern() {
    return isPattern() ? prefix : literally(start()).replace(TABLE, "*").replace(SCHEMA, "*") + "*";
  }

  /** Matches the keys of one followed table. */
  String patternOf(Write.Form table) {
    return literally(startOf(table)) + "*";
  }

  String label() {
    return prefix.isEmpty() ? "*" : prefix;
  }

  /**
   * Only one value may have the delimiter in it: the last that is no number. It refuses any other,
   * as there would be no telling where it ends.
   */
  byte[] of(List<Object> values) throws RowsRefusedException {
    int free = values.size() - 1;
    while (free > 0 && values.get(free) instanceof Number) {
      free--;
    }
    Bytes key = new Bytes(prefix.length() + 24);
    key.add(start().getBytes(UTF_8));
    byte[] between = delimiter.getBytes(UTF_8);
    for (int i = 0; i < values.size(); i++) {
      byte[] part = Values.bytes(values.get(i));
      if (i != free && com.google.common.primitives.Bytes.indexOf(part, between) >= 0) {
        throw new RowsRefusedException(
            List.of(),
            "part "
                + (i + 1)
                + " of its key has the delimiter in it, so another row could get the same key;"
                + " choose another keyFieldDelimiter");
      }
      key.add(between, 0, i == 0 ? 0 : between.length);
      key.add(part);
    }
    return Arrays.copyOf(key.array(), key.size());
  }

  /** A followed table must take every key, so its percent signs and colons are escaped. */
  byte[] of(Write.Form table, List<Object> values) {
    return (new String(startOf(table).getBytes(UTF_8), ISO_8859_1)
            + values.stream()
                .map(value -> escaped(new String(Values.bytes(value), ISO_8859_1)))
                .collect(joining(delimiter)))
        .getBytes(ISO_8859_1);
  }

  private String start() {
    return prefix.isEmpty() ? "" : prefix + delimiter;
  }

  private String startOf(Write.Form table) {
    return start().replace(SCHEMA, escaped(table.schema())).replace(TABLE, escaped(table.table()));
  }

  private static String escaped(String part) {
    return part.replace("%", "%25").replace(":", "%3A");
  }
}
