package io.chunjun.connector.mysql.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Server;
import io.chunjun.connector.kit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The log gives each value as the bulk read does, on either kind of server. */
abstract class ValuesContract {
  abstract Server server();

  /** Each line of the cases is a type and its values, with bars between them. */
  static String table(String cases) {
    List<List<String>> columns = columns(cases);
    return IntStream.range(0, columns.size())
        .mapToObj(i -> "c" + i + " " + columns.get(i).get(0) + " null")
        .collect(joining(", ", "create table t (id int primary key, ", ");"));
  }

  static String insert(String cases) {
    List<List<String>> columns = columns(cases);
    StringJoiner rows =
        new StringJoiner(", ", "set sql_mode = 'ALLOW_INVALID_DATES'; insert into t values ", "");
    for (int i = 1; i <= columns.stream().mapToInt(List::size).max().orElseThrow(); i++) {
      int row = i;
      rows.add(
          columns.stream()
              .map(values -> row < values.size() ? values.get(row) : "null")
              .collect(joining(", ", "(" + row + ", ", ")")));
    }
    return rows.toString();
  }

  private static List<List<String>> columns(String cases) {
    return cases.lines().map(line -> List.of(line.split(" \\| ", -1))).toList();
  }

  static List<String> assertSameAsBulk(Server server, String cases) {
    try (Following following = Following.after(server, table(cases))) {
      List<String> inserts = following.run(insert(cases));
      assertSameCells(inserts, following.bulkLines("t"));
      assertThat(following.run("delete from t order by id"))
          .isEqualTo(inserts.stream().map(line -> "-D" + line.substring(2)).toList());
      // The same with the layout that the log's own DDL gives.
      List<String> again = following.run("drop table t;" + table(cases) + insert(cases));
      assertThat(again).startsWith("Dropped t", "Created t");
      assertSameCells(again.subList(2, again.size()), inserts);
      SameLayout.assertSame(following.layout("t"), following.described("t"), "");
      return inserts;
    }
  }

  static void assertSameCells(List<String> found, List<String> expected) {
    assertThat(found).hasSameSizeAs(expected);
    for (int i = 0; i < found.size(); i++) {
      assertThat(found.get(i).split("\\|", -1)).isEqualTo(expected.get(i).split("\\|", -1));
    }
  }

  @Test
  void numbers() {
    List<String> lines =
        assertSameAsBulk(
            server(),
            """
            tinyint(1) | 5 | -128 | 127
            int unsigned | 4294967295 | 0
            bigint unsigned | 18446744073709551615 | 9223372036854775808 | 7
            bit(10) | b'1000000001' | 0
            year | 2155 | 0 | 1901
            float | 0.1 | 1234567 | -3.4e38 | 1e-40
            tinyint unsigned | 255 | 0
            smallint | -32768 | 32767
            smallint unsigned zerofill | 65535 | 3
            mediumint | -8388608 | 8388607 | -1
            mediumint unsigned | 16777215
            int | -2147483648 | 2147483647
            bigint | -9223372036854775808 | 9223372036854775807
            bit(1) | 1 | 0
            bit(64) | 18446744073709551615 | 1
            bit(8) | 128
            float(7,2) | 12345.67 | -0.01
            double | 1.7976931348623157e308 | 5e-324 | -0.1
            decimal(65,30) | 99999999999999999999999999999999999.999999999999999999999999999999 | -1e-30 | 0 | 7000
            decimal(18,0) | -999999999999999999 | 1000000000
            decimal(18,9) | -999999999.999999999 | 0.000000001
            decimal(5,5) | -0.00001 | 0.99999
            decimal(19,0) | -9999999999999999999 | 0
            decimal(20,20) | -0.5 | 0
            decimal(10,2) zerofill | 1.5 | 0
            """);
    assertThat(lines.get(0))
        .startsWith("+I t 1|5|4294967295|18446744073709551615|1000000001|2155|0.1|");
  }

  static String times() {
    StringBuilder cases =
        new StringBuilder(
            "date | '0000-00-00' | '2024-00-15' | '1582-10-10' | '9999-12-31' | '2023-02-31' |"
                + " '0000-01-01'\n");
    for (int digits = 0; digits <= 6; digits++) {
      cases.append(
          """
          time(%1$d) | '838:59:59' | '-00:00:00.25' | '12:00:00.123456' | '-838:59:59' | '-01:02:03.000001' | 0 | '-00:00:01.1111'
          datetime(%1$d) | '1969-12-31 23:59:59.444444' | '0001-01-01' | '9999-12-31 23:59:59.444444' | 0 | '2024-00-15 01:02:03.4' | '2024-03-10 02:30:00'
          timestamp(%1$d) | '2024-11-03 05:30:00.123412' | '2024-11-03 06:30:00' | 0 | '2038-01-19 03:14:07' | '1970-01-01 00:00:01'
          """
              .formatted(digits));
    }
    return cases.toString();
  }

  @Test
  void datesAndTimes() {
    assertThat(assertSameAsBulk(server(), times()).get(1))
        .startsWith("+I t 2|2024-00-15|")
        .contains("|-00:00:00.25|");
  }

  @Test
  void textAndBytes() {
    String labels = IntStream.range(0, 300).mapToObj(i -> "'l" + i + "'").collect(joining(","));
    String members = IntStream.range(0, 64).mapToObj(i -> "'m" + i + "'").collect(joining(","));
    List<String> lines =
        assertSameAsBulk(
            server(),
            """
            enum('new','paid','it''s') | 'paid' | 'wrong' | 'it''s'
            set('a','b','c') | 'a,c' | ''
            varchar(10) charset latin1 | x'80E9' | x'818D8F909D' | 'a '
            varchar(10) charset gbk | x'D6D0' | x'A140' | 'abc'
            varchar(300) charset utf8mb4 | '😀' | '' | 'a\\0b' | repeat('é', 300)
            char(5) charset utf8mb4 | 'a  ' | '' | ' a' | 'a\\t'
            char(255) charset utf8mb4 | repeat('😀', 255) | 'b '
            char(3) charset utf16 | '😀 ' | 'a'
            char(3) charset utf16le | '😀 ' | '中'
            char(3) charset utf32 | '😀' | ''
            char(3) charset ucs2 | '中 ' | x'2020'
            text charset utf16 | '😀é中'
            varchar(3) charset ascii | 'a?' | ''
            binary(4) | x'0100' | '' | 'a ' | x'00000001'
            varbinary(300) | x'00FF00' | ''
            tinyblob | x'FF' | ''
            blob | repeat(x'FE', 300)
            mediumtext | repeat('ab', 40000)
            longblob | x'00'
            enum(%s) | 'l299' | 'l0'
            set(%s) | 'm0,m63' | 'm8'
            enum('é','中') charset gbk | '中' | 'é'
            geometry | ST_GeomFromText('LINESTRING(0 0, 1 2)')
            point | ST_GeomFromText('POINT(1 2)', 4326)
            json | '{"a":12345678901234567890.10,"n":null}' | 'null'
            """
                .formatted(labels, members));
    assertThat(lines.get(0)).startsWith("+I t 1|paid|a,c|€é|中|😀|a|");
  }

  @Test
  void everyCharacterSet() {
    TestDatabase db = server().newDatabase();
    List<String> charsets =
        db.sql(
                "select character_set_name from information_schema.character_sets where"
                    + " character_set_name not regexp '^(utf|ucs|binary)'")
            .lines()
            .toList();
    db.sql(
        charsets.stream()
            .map(name -> name + " varchar(8) charset " + name)
            .collect(joining(", ", "create table t (id int primary key, ", ")")));
    Random random = new Random(1);
    List<String> samples =
        new ArrayList<>(List.of("8FB0A1", "8EB1", "81308130", "90308130", "5C7E", "3F"));
    IntStream.range(0, 256).forEach(i -> samples.add("%02X".formatted(i)));
    IntStream.range(0, 200)
        .forEach(
            i ->
                samples.add(
                    "41%02X%02X"
                        .formatted(0x81 + 8 * random.nextInt(16), random.nextInt(0x40, 0xFF))));
    StringJoiner rows = new StringJoiner(",");
    for (int i = 0; i < samples.size(); i++) {
      rows.add("(" + i + (", x'" + samples.get(i) + "'").repeat(charsets.size()) + ")");
    }
    try (Following following = new Following(db).start()) {
      assertSameCells(
          following.run("set sql_mode = ''; insert into t values " + rows),
          following.bulkLines("t"));
    }
  }

  @Test
  void generatedAndInvisibleColumnsAreLogged() {
    String table =
        "(id int primary key, a int, v int as (a + 1) virtual, s int as (a * 2) stored, i int"
            + " invisible default 9);";
    try (Following following = Following.after(server(), "create table t " + table)) {
      assertThat(
              following.run(
                  "insert into t (id, a) values (1, 5); update t set a = 6; create table u "
                      + table
                      + "insert into u (id, a) values (1, 1)"))
          .containsExactly(
              "+I t 1|5|6|10|9",
              "-U t 1|5|6|10|9",
              "+U t 1|6|7|12|9",
              "Created u",
              "+I u 1|1|2|2|9");
    }
  }

  @Test
  void aRowOfSeveralPackets() {
    try (Following following =
        Following.after(server(), "create table t (id int primary key, b longtext)")) {
      assertThat(following.run("insert into t values (1, repeat('x', 17000000))").get(0).length())
          .isEqualTo("+I t 1|".length() + 17_000_000);
    }
  }
}
