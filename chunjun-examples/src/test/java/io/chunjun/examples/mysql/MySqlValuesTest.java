package io.chunjun.examples.mysql;

import static io.chunjun.examples.Engine.MARIADB;
import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.JobBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values that only MySQL has, on each of its read and write paths. */
class MySqlValuesTest {
  private static final String TABLE =
      """
      create table t (id int auto_increment primary key, ti tinyint(1), u int unsigned, big bigint unsigned,
        mi mediumint, z int(5) zerofill, zd decimal(30,2) zerofill, d decimal(12,2),
        f float, dbl double, b1 bit, b64 bit(64), y year, dt date, ts timestamp(6) null,
        wall datetime(6), tm time(6), c char(4), l varchar(4) charset latin1,
        g varchar(4) charset gbk, tx text, bin binary(3), bl blob, e enum('1', '0', 'a,b'),
        s set('a', 'b', 'c'), j json, p point);
      """;
  private static final String ROWS =
      """
      set sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
      insert into t values
        (0, -128, 4294967295, 18446744073709551615, -8388608, 7, 0.5, -0.05, 3.4028234e38, 5e-324,
          1, 0xFFFFFFFFFFFFFFFF, 0, '0000-00-00', '0000-00-00', '2024-00-15 01:02:03.5',
          '-838:59:59', 'a', x'80e9', x'd6d0', '😀\\\\N\\t\\0\\n', 'a', x'00ff5c0a09', 'wrong', '',
          '{"a": [1, null]}', point(1, 2)),
        (1, 5, 0, 0, 1, 0, 0, 9999999999.99, 1234567, 0.1, 0, 513, 2155, '1582-10-10',
          '2024-11-03 05:30:00.5', '0001-01-01', '-00:00:00.25', '', '', '?', '', x'000000', '', '0',
          'a,c', 'null', null),
        (2, 0, 1, 9223372036854775808, 0, 1, 10, 0, 1e-45, -1.7976931348623157e308, 0, 0, 1901,
          '0000-01-01', '2024-11-03 06:30:00.5', '2024-03-10 02:30:00', '00:00:00', 'NULL', 'x ', 'x',
          'NULL', 'abc', 'x', 'a,b', 'b', '[]', null);
      insert into t (id) values (3);
      """;
  private static final String DIGEST =
      """
      select id, ti, u, big, mi, z, zd, d, f + 0e0, dbl, b1 + 0, hex(b64), y, dt, ts, wall, tm, c,
        hex(l), hex(g), hex(tx), hex(bin), hex(bl), e + 0, s, j, hex(p) from t order by id
      """;
  private static final String UNKIND_MODE =
      "set sql_mode ="
          + " 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,EMPTY_STRING_IS_NULL,PAD_CHAR_TO_FULL_LENGTH',"
          + " sql_select_limit = 1";

  @ParameterizedTest
  @CsvSource({"insert, copy", "insert, insert", "upsert, copy", "replace, copy", "ignore, copy"})
  void everyValueSurvivesEveryPathInAnUnkindSession(String mode, String path) {
    TestDatabase source = MARIADB.with(TABLE + ROWS);
    TestDatabase target = MARIADB.with(TABLE);

    JobBuilder.from(source, "t")
        .reading("session", List.of(UNKIND_MODE))
        .to(target, "t")
        .writing("writeMode", mode, "insertSqlMode", path, "session", List.of(UNKIND_MODE))
        .run()
        .succeeded();

    assertThat(target.sql(DIGEST)).isEqualTo(source.sql(DIGEST));
  }

  @Test
  void ownSqlGivesTheSameValues() {
    TestDatabase source = MARIADB.with(TABLE + ROWS);
    TestDatabase target = MARIADB.with(TABLE);

    query(source, "select * from t -- all").to(target, "t").run().succeeded();

    assertThat(target.sql(DIGEST)).isEqualTo(source.sql(DIGEST));
  }

  @Test
  void ownSqlMayRepeatNamesAndStartWithNulls() {
    TestDatabase source =
        MARIADB.with(
            "create table t (n int, ts timestamp null); insert into t values (null, null), (1,"
                + " '2024-11-03 06:30:00')");
    TestDatabase target = MARIADB.with("create table t (a int, b int, c int, ts timestamp null)");

    query(source, "select n, n, null, ts from t # note").to(target, "t").run().succeeded();

    assertThat(target.sql("select * from t order by a"))
        .isEqualTo("NULL|NULL|NULL|NULL\n1|1|NULL|2024-11-03 06:30:00");
  }

  @Test
  void aFilterMeansWhatItMeansInTheClient() {
    TestDatabase source =
        MARIADB.with(
            "create table t (id int, ts timestamp null); insert into t values (1, '2024-01-01"
                + " 04:00:00'), (2, '2024-01-01 06:00:00')");
    TestDatabase target = MARIADB.with("create table t (id int, ts timestamp null)");

    JobBuilder.from(source, "t")
        .reading("where", "ts > '2024-01-01 00:00:00'")
        .to(target, "t")
        .run()
        .succeeded();

    assertThat(target.sql("select id from t")).isEqualTo("2");
  }

  @Test
  void aKeyOfInstantsSplitsWithoutLossInAnyZone() {
    String table = "create table t (ts timestamp not null default 0 primary key);";
    TestDatabase source =
        MARIADB.with(
            table + "insert into t select from_unixtime(1730610000 + seq * 60) from seq_1_to_150");

    for (String zone : List.of("SYSTEM", "+08:00")) {
      TestDatabase target = MARIADB.with(table);
      JobBuilder.from(source, "t")
          .reading("splitSize", 20, "session", List.of("set time_zone = '" + zone + "'"))
          .to(target, "t")
          .channels(2)
          .run()
          .succeeded();
      assertThat(target.sql("select * from t")).isEqualTo(source.sql("select * from t"));
    }
  }

  @Test
  void aByteWithoutACharacterIsRejectedAndNotAQuestionMark() {
    TestDatabase source =
        MARIADB.with(
            "create table t (v varchar(5) charset cp1250); insert into t values (x'6181')");
    TestDatabase target = MARIADB.with("create table t (v text)");

    JobBuilder.from(source, "t").to(target, "t").run().failed("column: v", "6181");
  }

  @Test
  void aResultThatTheServerCutFails() {
    TestDatabase source = MARIADB.empty();

    query(source, "select group_concat(seq) from seq_1_to_99")
        .reading("session", List.of("set group_concat_max_len = 10"))
        .run()
        .failed("cut");
  }

  @Test
  void aReaderCannotChangeAnything() {
    TestDatabase source =
        MARIADB.with(
            "create table t (id int);\n"
                + "delimiter //\n"
                + "create function f() returns int begin insert into t values (1); return 1;"
                + " end//");

    assertThat(query(source, "select f()").run().all()).contains("READ ONLY");
    assertThat(source.count("t")).isZero();
  }

  private static JobBuilder query(TestDatabase source, String sql) {
    return JobBuilder.from(source)
        .reading(
            "connection", List.of(object("jdbcUrl", source.jdbcUrl(), "querySql", List.of(sql))));
  }
}
