package io.chunjun.examples.rdbms;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import java.util.List;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RdbmsValuesTest {
  private static final String TEXTS = "null; ''; 'NULL'; ' '; '😀中'";
  private static final String WALL_CLOCKS =
      "'2024-03-10 02:30:00'; '1969-12-31 23:59:59.999999'; '0001-01-01 00:00:00'; '9999-12-31"
          + " 23:59:59.999999'";
  private static final String WIDE =
      "12345678901234567890123456789012345.123456789012345678901234567890";

  private final TimeZone original = TimeZone.getDefault();

  @BeforeEach
  void moveToAZoneWithGaps() {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
  }

  @AfterEach
  void moveBack() {
    TimeZone.setDefault(original);
  }

  @Test
  void h2() {
    assertCopied(
        Generic.H2_FILE,
        "#",
        "numeric(65,30) = " + WIDE,
        "decfloat = 0.00000000000000000000123; 7000; 'NaN'",
        "numeric = 123456789012345678901234567890123456789012",
        "real = 1234567; 0.1; 'NaN'",
        "double precision = 1.7976931348623157e308; 'Infinity'",
        "tinyint = -128; 0",
        "boolean = false; true",
        "timestamp(9) = " + WALL_CLOCKS + "; '2024-01-01 00:00:00.123456789'",
        "timestamp(9) with time zone = '2024-11-03 05:30:00Z'; '2024-11-03 06:30:00.000000001Z'",
        "date = '1582-10-10'; '-0043-03-15'",
        "time(9) = '23:59:59.999999999'",
        "time with time zone = '10:00:00+02:00'",
        "varchar = " + TEXTS + "; char(0)",
        "char(3) = 'a'",
        "clob = repeat('x', 100000)",
        "blob = x''; x'6162'",
        "uuid = random_uuid()",
        "json = json '{\"a\":12345678901234567890.10}'; json 'null'",
        "enum('a', 'b') = 'b'",
        "interval day to second = interval '1 02:03:04.5' day to second");
  }

  @Test
  void postgresql() {
    assertCopied(
        Generic.POSTGRESQL,
        "#",
        "numeric(65,30) = " + WIDE,
        "numeric = 0.00000000000000000000123; 7000; 'NaN'; 'Infinity'",
        "real = 1234567; 0.1; 'NaN'; '-0'",
        "float8 = 5e-324; '-Infinity'",
        "boolean = false; true",
        "timestamp = " + WALL_CLOCKS + "; 'infinity'",
        "timestamptz = '2024-11-03 05:30Z'; '2024-11-03 06:30Z'; '1800-01-01 00:00Z'",
        "date = '1582-10-10'; '0044-03-15 BC'",
        "time = '24:00:00'; '12:00:00.123456'",
        "timetz = '10:00+02'",
        "text = " + TEXTS + "; '\\N'",
        "bytea = ''; '\\x00ff'",
        "bit(10) = '0000000101'",
        "bit(1) = '1'",
        "varbit = '01'",
        "money = 1234567.89",
        "uuid = gen_random_uuid()",
        "jsonb = '{\"a\":12345678901234567890.10}'; 'null'",
        "text[] = '{\"a,b\",NULL,\"NULL\"}'",
        "interval = '1 mon -2 days 00:00:01'");
  }

  @Test
  void mariadb() {
    assertCopied(
        Generic.MARIADB,
        "hex(concat(#)), # + 0e0",
        "decimal(65,30) = " + WIDE,
        "int unsigned = 4294967295; 0",
        "bigint unsigned = 18446744073709551615",
        "tinyint(1) = 5; -128",
        "tinyint unsigned = 255",
        "bit(64) = 18446744073709551615; 1",
        "bit(1) = 1; 0",
        "year = 2155; 0",
        "float = 1234567; 0.1; 3.4028234e38",
        "double = 1.7976931348623157e308",
        "datetime(6) = " + WALL_CLOCKS,
        "timestamp(3) null = '2024-11-03 05:30:00.5'; '2024-11-03 06:30:00'",
        "date = '1582-10-10'; '0000-00-00'; '2024-00-15'",
        "time(6) = '838:59:59'; '-00:00:00.25'; '12:00:00.123456'",
        "text = " + TEXTS + "; 'a\\0b'",
        "varchar(5) character set latin1 = x'80e9'",
        "varbinary(4) = ''; x'00ff'",
        "enum('b', 'a') = 'a'",
        "set('a', 'b') = 'a,b'; ''");
  }

  @ParameterizedTest
  @CsvSource({
    "H2_FILE, d, rounded",
    "POSTGRESQL, w, fractional seconds",
    "MARIADB, w, fractional seconds",
    "MARIADB, t, too many"
  })
  void aValueThatWouldBeNarrowedIsRejected(Generic engine, String column, String cause) {
    TestDatabase database =
        engine.with(
            """
            create table a (t varchar(9), d decimal(6,3), w time(6)); insert into a values ('abcdef', 1.005, '10:00:00.1234');
            create table b (t varchar(3), d decimal(5,2), w time(3))\
            """);
    Generic.copy(database, "a", "b")
        .reading("column", List.of(column))
        .writing("column", List.of(column))
        .run()
        .failed(cause);
    assertThat(database.count("b")).isZero();
  }

  /** Copies a table, and a query on it. Each column is "type = value; value". */
  private static void assertCopied(Generic engine, String shown, String... columns) {
    List<Integer> all = IntStream.range(0, columns.length).boxed().toList();
    String definition =
        all.stream()
            .map(i -> "c" + i + " " + columns[i].split(" = ")[0])
            .collect(joining(", ", " (id int primary key, ", ");\n"));
    StringBuilder sql =
        new StringBuilder(
            "create table a"
                + definition
                + "create table b"
                + definition
                + "create table c"
                + definition);
    for (int row = 0; row < 7; row++) {
      StringJoiner values = new StringJoiner(", ", "insert into a values (" + row + ", ", ");\n");
      for (String column : columns) {
        String[] given = column.split(" = ")[1].split("; ");
        values.add(row < given.length ? given[row] : "null");
      }
      sql.append(values);
    }
    TestDatabase database = engine.with(sql.toString());
    Generic.copy(database, "a", "b").run().succeeded();
    Generic.copy(database, "a", "c").reading("customSql", "select * from a").run().succeeded();
    String select =
        all.stream()
            .map(i -> shown.replace("#", "c" + i))
            .collect(joining(", ", "select ", " from @ order by id"));
    String expected = database.sql(select.replace("@", "a"));
    assertThat(database.sql(select.replace("@", "b"))).isEqualTo(expected);
    assertThat(database.sql(select.replace("@", "c"))).isEqualTo(expected);
  }
}
