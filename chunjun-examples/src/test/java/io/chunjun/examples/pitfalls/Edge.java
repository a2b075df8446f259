package io.chunjun.examples.pitfalls;

import io.chunjun.examples.Engine;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An awkward value, and how each engine's own client must show its copy.
 *
 * @param seen by engine: an expression on {@code v}, and its result
 */
record Edge(String pitfall, String type, String literal, Map<Engine, List<String>> seen) {
  private static final String DIGITS_65 =
      "1234567890".repeat(3) + "12345." + "9876543211".repeat(3);
  private static final String BIG_JSON = "{\"a\": 12345678901234567890.10, \"n\": null}";

  /** Values of MariaDB that every engine holds. */
  static final List<Edge> OF_MARIADB =
      List.of(
          of("T1", "tinyint(1)", "5", "5"),
          of("T1", "tinyint(1)", "-128", "-128"),
          of("T1", "bit(10)", "b'1000000001'", "1000000001").in(Engine.MARIADB, "v + 0", "513"),
          of("T1", "year", "2155", "2155"),
          of("T1", "year", "0", "0").in(Engine.MARIADB, "v", "0000"),
          of("T2", "int unsigned", "4294967295", "4294967295")
              .in(Engine.POSTGRESQL, "v || ' ' || pg_typeof(v)", "4294967295 bigint"),
          of("T2", "bigint unsigned", "18446744073709551615", "18446744073709551615")
              .in(Engine.POSTGRESQL, "v || ' ' || pg_typeof(v)", "18446744073709551615 numeric"),
          of("T2", "bit(64)", "~0", "1".repeat(64)).in(Engine.MARIADB, "hex(v)", "F".repeat(16)),
          of("T3", "decimal(65,30)", DIGITS_65, DIGITS_65),
          of("T3", "decimal(12,2)", "-0.05", "-0.05"),
          of("T4", "float", "1234567", "1234567.0")
              .in(Engine.MARIADB, "cast(v as double)", "1234567")
              .in(Engine.POSTGRESQL, "float4send(v)", "\\x4996b438"),
          of("T4", "float", "0.1", "0.1").in(Engine.POSTGRESQL, "float4send(v)", "\\x3dcccccd"),
          of("T6", "datetime", "'2024-03-10 02:30:00'", "2024-03-10 02:30:00"),
          of("T6", "date", "'1989-05-11'", "1989-05-11"),
          instant("timestamp null", "'2024-11-03 05:30:00'", "1730611800"),
          instant("timestamp null", "'2024-11-03 06:30:00'", "1730615400"),
          of("T8", "datetime(6)", "'1969-12-31 23:59:59.999999'", "1969-12-31 23:59:59.999999"),
          of("T8", "datetime", "'0001-01-01 00:00:00'", "0001-01-01 00:00:00"),
          of("T8", "datetime(6)", "'9999-12-31 23:59:59.999999'", "9999-12-31 23:59:59.999999"),
          of("T8", "date", "'1582-10-10'", "1582-10-10"),
          of("T8", "date", "'2099-01-01'", "2099-01-01"),
          of("T9", "time", "'838:59:59'", "838:59:59"),
          of("T9", "time(2)", "'-00:00:00.25'", "-00:00:00.25"),
          of("T9", "time(6)", "'12:00:00.123456'", "12:00:00.123456"),
          of("T11", "text", "''", ""),
          text("T11", "text", "'NULL'", "4e554c4c"),
          text("T11", "text", "'\\\\N'", "5c4e"),
          text("T11", "varchar(3)", "' '", "20"),
          of("T11", "int", "0", "0"),
          text("T12", "varchar(1) charset utf8mb4", "'😀'", "f09f9880"),
          text("T12", "varchar(2) charset latin1", "x'80e9'", "e282acc3a9"),
          text("T12", "varchar(1) charset gbk", "x'd6d0'", "e4b8ad"),
          of("T13", "json", "'" + BIG_JSON + "'", BIG_JSON),
          of("T13", "json", "'null'", "null"));

  /** Values of PostgreSQL that every engine holds, and that its binary COPY takes. */
  static final List<Edge> OF_POSTGRESQL =
      List.of(
          of("T3", "numeric", "0.00000000000000000000123", "0.00000000000000000000123"),
          of("T3", "numeric", "7000", "7000"),
          of("T3", "numeric(65,30)", DIGITS_65, DIGITS_65),
          of("T4", "real", "0.1", "0.1"),
          of("T6", "timestamp(0)", "'2024-03-10 02:30:00'", "2024-03-10 02:30:00"),
          of("T6", "date", "'1989-05-11'", "1989-05-11"),
          instant("timestamptz", "'2024-11-03 05:30Z'", "1730611800"),
          instant("timestamptz", "'2024-11-03 06:30Z'", "1730615400"),
          of("T8", "timestamp", "'1969-12-31 23:59:59.999999'", "1969-12-31 23:59:59.999999"),
          of("T8", "timestamp(0)", "'0001-01-01'", "0001-01-01 00:00:00"),
          of("T8", "timestamp", "'9999-12-31 23:59:59.999999'", "9999-12-31 23:59:59.999999"),
          of("T8", "date", "'1582-10-10'", "1582-10-10"),
          of("T9", "time(0)", "'24:00:00'", "24:00:00"),
          of("T9", "interval", "'-00:00:00.25'", "-00:00:00.25"),
          of("T11", "text", "''", ""),
          text("T11", "text", "'NULL'", "4e554c4c"),
          text("T11", "text", "'\\N'", "5c4e"),
          of("T11", "boolean", "false", "0").in(Engine.POSTGRESQL, "v", "f"),
          text("T12", "text", "'😀'", "f09f9880"),
          of("T13", "jsonb", "'" + BIG_JSON + "'", BIG_JSON),
          of("T13", "jsonb", "'null'", "null"));

  /** Values of PostgreSQL that go as text. */
  static final List<Edge> OF_POSTGRESQL_AS_TEXT =
      List.of(
          of("T13", "text[]", "'{\"a,b\",NULL,\"NULL\",\"\"}'", "{\"a,b\",NULL,\"NULL\",\"\"}"),
          of("T13", "int[]", "'{{1,2},{3,4}}'", "{{1,2},{3,4}}"),
          of("T9", "interval", "'-1 year 2 days -00:00:01.5'", "-1 years +2 days -00:00:01.5"),
          of("T13", "inet", "'192.0.2.1'", "192.0.2.1"));

  /** Values that only PostgreSQL holds. */
  static final List<Edge> ONLY_IN_POSTGRESQL =
      List.of(
          of("T8", "date", "'0044-03-15 BC'", "0044-03-15 BC"),
          of(
              "T8",
              "timestamptz",
              "'294276-12-31 23:59:59.999999Z'",
              "294276-12-31 23:59:59.999999+00"),
          of("T10", "float8", "'NaN'", "NaN"),
          of("T10", "float8", "'Infinity'", "Infinity"),
          of("T10", "numeric", "'NaN'", "NaN"),
          of("T10", "numeric(5,2)", "'NaN'", "NaN"),
          of("T10", "numeric", "'-Infinity'", "-Infinity"),
          of("T10", "timestamp", "'infinity'", "infinity"),
          of("T10", "timestamp", "'-infinity'", "-infinity"),
          of("T10", "date", "'infinity'", "infinity"));

  /** Values that MariaDB and SQLite hold, and PostgreSQL does not. */
  static final List<Edge> NOT_IN_POSTGRESQL =
      List.of(
          of("T5", "date", "'0000-00-00'", "0000-00-00"),
          of("T5", "date", "'2024-00-15'", "2024-00-15"),
          of("T5", "datetime", "'0000-00-00 00:00:00'", "0000-00-00 00:00:00"),
          text("T12", "text", "'a\\0b'", "610062"));

  private static Edge of(String pitfall, String type, String literal, String text) {
    Map<Engine, List<String>> seen = new EnumMap<>(Engine.class);
    Stream.of(Engine.values()).forEach(engine -> seen.put(engine, List.of("v", text)));
    return new Edge(pitfall, type, literal, seen);
  }

  private static Edge text(String pitfall, String type, String literal, String utf8) {
    return of(pitfall, type, literal, "")
        .in(Engine.MARIADB, "lower(hex(convert(v using utf8mb4)))", utf8)
        .in(Engine.POSTGRESQL, "encode(convert_to(v, 'UTF8'), 'hex')", utf8)
        .in(Engine.SQLITE, "lower(hex(v))", utf8);
  }

  private static Edge instant(String type, String literal, String epoch) {
    return of("T7", type, literal, "")
        .in(Engine.MARIADB, "floor(unix_timestamp(v))", epoch)
        .in(Engine.POSTGRESQL, "extract(epoch from v)::bigint", epoch)
        .in(Engine.SQLITE, "strftime('%s', v)", epoch);
  }

  private Edge in(Engine engine, String expression, String text) {
    seen.put(engine, List.of(expression, text));
    return this;
  }
}
