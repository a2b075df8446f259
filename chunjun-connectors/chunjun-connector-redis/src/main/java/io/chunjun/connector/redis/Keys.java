package io.chunjun.connector.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.chunjun.connector.documents.write.Destination;
import io.chunjun.connector.documents.write.KeyText;
import io.chunjun.connector.documents.write.Write;
import io.chunjun.core.connector.RowsRefusedException;
import io.chunjun.core.option.Options;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** How keys are made: the prefix and each value, with the delimiter between them. */
record Keys(String prefix, String delimiter) implements Serializable {
  static final String TABLE = Destination.TABLE;
  static final String SCHEMA = Destination.SCHEMA;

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

  byte[] of(List<Object> values) throws RowsRefusedException {
    return (raw(start()) + KeyText.joined(values, Keys::raw, raw(delimiter), KeyOptions.DELIMITER))
        .getBytes(ISO_8859_1);
  }

  byte[] of(Write.Form table, List<Object> values) {
    return (raw(startOf(table)) + KeyText.escaped(values, Keys::raw)).getBytes(ISO_8859_1);
  }

  /** The key that a followed table would have under this prefix, if that is spelt otherwise. */
  Optional<byte[]> escaped(List<Object> values) {
    boolean differs =
        values.stream().map(Keys::raw).anyMatch(part -> !KeyText.escaped(part).equals(part));
    return Optional.of((raw(start()) + KeyText.escaped(values, Keys::raw)).getBytes(ISO_8859_1))
        .filter(key -> differs && delimiter.equals(":"));
  }

  private String start() {
    return prefix.isEmpty() ? "" : prefix + delimiter;
  }

  private String startOf(Write.Form table) {
    return start()
        .replace(SCHEMA, KeyText.escaped(table.schema()))
        .replace(TABLE, KeyText.escaped(table.table()));
  }

  /** A character for each byte, as a key need not be text. */
  private static String raw(Object value) {
    return new String(Values.bytes(value), ISO_8859_1);
  }
}
