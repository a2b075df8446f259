package io.chunjun.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chunjun.connector.documents.write.Destination;
import io.chunjun.connector.documents.write.Write;
import java.io.Serializable;
import java.util.HexFormat;

/** The index that a job writes, or a template of those for a log's tables. */
record IndexNames(String given) implements Serializable {
  static final String TABLE = Destination.TABLE;
  static final String SCHEMA = Destination.SCHEMA;

  boolean isOfTables() {
    return given.contains(TABLE);
  }

  /** Matches all of them. */
  String pattern() {
    return given.replace(TABLE, "*").replace(SCHEMA, "*");
  }

  String of(Write.Form form) {
    return isOfTables()
        ? given.replace(SCHEMA, escaped(form.schema())).replace(TABLE, escaped(form.table()))
        : given;
  }

  /** A name has no capitals, and two tables must not share one. */
  private static String escaped(String name) {
    StringBuilder text = new StringBuilder();
    for (byte each : name.getBytes(UTF_8)) {
      boolean isPlain = (each >= 'a' && each <= 'z') || (each >= '0' && each <= '9') || each == '_';
      text.append(isPlain ? String.valueOf((char) each) : "-" + HexFormat.of().toHexDigits(each));
    }
    return text.toString();
  }
}
