package io.chunjun.core.logrows;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.ValueType;
import java.time.ZoneOffset;

/** The fields by which ChunJun describes a change. */
public enum Header {
  /** Always NULL: a log is of one server or one database, and its tables have one prefix. */
  DATABASE("database", Kind.TEXT),
  SCHEMA("schema", Kind.TEXT),
  TABLE("table", Kind.TEXT),
  /** A number that grows from row to row. */
  ID("ts", Kind.INTEGER),
  POSITION("lsn", Kind.TEXT),
  /** The commit's time, as the text of its epoch milliseconds. */
  MILLIS("opTime", Kind.TEXT),
  TIME("opTime", Kind.INSTANT),
  KEY("primary_key", Kind.TEXT),
  TYPE("type", Kind.TEXT);

  private final String field;
  private final Kind kind;

  Header(String field, Kind kind) {
    this.field = field;
    this.kind = kind;
  }

  Column column() {
    return Column.of(field, ValueType.of(kind)).shownIn(ZoneOffset.UTC);
  }
}
