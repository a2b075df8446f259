package io.chunjun.connector.postgresql;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.chunjun.connector.jdbc.dialect.Reading;
import io.chunjun.connector.jdbc.dialect.Summing;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.probe.Digest;
import io.chunjun.core.type.Kind;
import io.chunjun.core.type.Trait;
import io.chunjun.core.type.ValueType;
import java.util.List;
import java.util.Optional;

/** PostgreSQL's spelling of a row's hash. */
record PostgresSumming(Reading reading) implements Summing {
  private static final int MOST_PIECES_IN_CALL = 99;

  @Override
  public Optional<String> text(Column column, String name, Digest.Cell cell) {
    String value = reading.selectItem(column, name);
    return Optional.of(
        switch (cell.form()) {
          case NUMBER -> number(column, value, cell.scale());
          case FLOATING -> value + "::float8";
          case TIME -> value;
          case CLOCK ->
              "(" + value + " AT TIME ZONE 'UTC') + interval '" + cell.offsetSeconds() + " s'";
          // The cast drops a char(n)'s padding.
          case TEXT ->
              column.type().has(Trait.PADS) && column.type().kind() == Kind.TEXT
                  ? "textin(bpcharout(" + value + "))"
                  : "(" + value + ")::text";
          case TRIMMED_TEXT -> "rtrim((" + value + ")::text, ' ')";
          case BYTES -> "md5(" + value + ")";
        });
  }

  @Override
  public String length(String text) {
    return "octet_length(" + text + ")";
  }

  @Override
  public String joined(List<String> pieces) {
    return Lists.partition(pieces, MOST_PIECES_IN_CALL).stream()
        .map(some -> "concat_ws(',', " + String.join(", ", some) + ")")
        .collect(joining(" || ',' || "));
  }

  @Override
  public String orEmpty(String piece) {
    return "coalesce((" + piece + ")::text, '')";
  }

  /** The cast cuts the digits after the 15th. */
  @Override
  public String hash(String text) {
    return "('x' || md5(" + text + "))::bit(60)::bigint";
  }

  private static String number(Column column, String value, int scale) {
    ValueType type = column.type();
    String digits = type.kind() == Kind.BOOLEAN ? value + "::int" : value;
    int own = type.kind() == Kind.DECIMAL ? Math.max(0, type.scale()) : 0;
    return own < scale ? digits + " * 1." + "0".repeat(scale - own) : digits;
  }
}
