package io.chunjun.examples.pitfalls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** W4 and W6 to W9: no write path narrows, merges, misplaces or reinterprets a value. */
class WritesTest {
  private static final String EACH_PATH = "io.chunjun.examples.pitfalls.WritePath#onEachEngine";
  private static final String OVERWRITING =
      "io.chunjun.examples.pitfalls.WritePath#overwritingOnEachEngine";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          MARIADB    | varchar(3)   | abcdef                | 6 characters
          MARIADB    | varchar(3)   | "abc  "               | 5 characters
          MARIADB    | char(3)      | "a "                  | trailing spaces
          MARIADB    | tinyint      | 300                   | out of range
          MARIADB    | int          | 1.9                   | rounded
          MARIADB    | decimal(5,2) | 1.005                 | rounded
          MARIADB    | datetime     | 2024-01-01 10:00:00.5 | fractional seconds
          POSTGRESQL | varchar(3)   | abcdef                | 6 characters
          POSTGRESQL | varchar(3)   | "abc  "               | 5 characters
          POSTGRESQL | smallint     | 40000                 | out of range
          POSTGRESQL | numeric(5,2) | 1.005                 | rounded
          POSTGRESQL | real         | 16777217              | would become
          POSTGRESQL | timestamp(0) | 2024-01-01 10:00:00.5 | fractional seconds
          POSTGRESQL | date         | 2024-01-01 10:00:00   | time of day
          SQLITE     | numeric      | 0.1234567890123456789 | v
          """)
  void w4NarrowingIsRejected(Engine engine, String type, String value, String cause) {
    TestDatabase target = engine.with("create table t (id int primary key, v " + type + ")");
    for (WritePath path : WritePath.values()) {
      path.of(from("select 1, '" + value + "'").to(target, "t"))
          .run()
          .failed("Table t", "column: v", value, cause);
    }
    assertThat(target.count("t")).isZero();
  }

  @ParameterizedTest
  @CsvSource({"MARIADB, datetime", "POSTGRESQL, timestamp(0)"})
  void w4RoundingHappensOnlyOnRequest(Engine engine, String seconds) {
    TestDatabase target =
        engine.with("create table t (a decimal(5,2), b " + seconds + ", c boolean)");
    from("select 1.005, '2024-01-01 10:00:00.5'::timestamp, 1")
        .to(target, "t")
        .writing("round", true)
        .run()
        .succeeded();
    assertThat(target.sql("select a, b from t where c")).isEqualTo("1.01|2024-01-01 10:00:01");
  }

  @ParameterizedTest
  @MethodSource(EACH_PATH)
  void aRowThatTheServerRefusesIsFoundInItsBatch(Engine engine, WritePath path) {
    TestDatabase target =
        engine.with(
            "create table t (id int primary key, amount int, constraint positive check (amount >"
                + " 0))");
    JobBuilder job =
        from("select n, case n when 777 then -5 else n end from generate_series(1, 1000) n")
            .to(target, "t");
    path.of(job).run().failed("Table t", "column: amount", "value:  -5", "id=777", "positive");
    assertThat(target.count("t")).isZero();
  }

  @ParameterizedTest
  @MethodSource(OVERWRITING)
  void w6AClashOnAnotherKeyLeavesTheOtherRowAlone(Engine engine, WritePath path) {
    TestDatabase target =
        engine.with(
            "create table t (id int primary key, mail varchar(9) unique); insert into t values (1,"
                + " 'a')");
    path.of(from("select 3, 'a'").to(target, "t")).run().failed("column: mail", "value:  'a'");
    assertThat(target.sql("select * from t")).isEqualTo("1|a");
  }

  @ParameterizedTest
  @MethodSource(EACH_PATH)
  void w6KeysThatDifferInCaseAreNotMerged(Engine engine, WritePath path) {
    TestDatabase target =
        engine.with(
            switch (engine) {
              case MARIADB ->
                  "create table t (id varchar(9) collate utf8mb4_general_ci primary key, v int)";
              case POSTGRESQL ->
                  "create extension citext; create table t (id citext primary key, v int)";
              case SQLITE -> "create table t (id text collate nocase primary key, v int)";
            });
    path.of(from("values ('a', 1), ('A', 2)").to(target, "t"))
        .run()
        .failed("column: id", "value:  'A'");
    assertThat(target.count("t")).isZero();
  }

  @ParameterizedTest
  @MethodSource(EACH_PATH)
  void w7EachModeDoesWhatItSaysToAnExistingRow(Engine engine, WritePath path) {
    TestDatabase target =
        engine.with(
            "create table t (id int primary key, note varchar(9), extra int default 7); insert into"
                + " t values (1, 'x', 1)");
    Cli.Result result =
        path.of(from("select n, null::text from generate_series(1, 200) n").to(target, "t"))
            .writing("column", List.of("id", "note"))
            .run();
    String first = target.sql("select * from t where id = 1");
    switch (path) {
      case BULK, STATEMENTS -> result.failed("column: id", "value:  1");
      case IGNORE ->
          assertThat(result.succeeded().all()).contains("200 rows read, 199 written, 1 filtered");
      default ->
          assertThat(result.succeeded().all()).contains("200 rows read, 200 written, 0 filtered");
    }
    assertThat(first)
        .isEqualTo(path.overwrites() ? "1|NULL|" + (path == WritePath.REPLACE ? 7 : 1) : "1|x|1");
    assertThat(target.count("t")).isEqualTo(result.exit() == 0 ? 200 : 1);
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void replacingAParentKeepsItsChildren(Engine engine) {
    TestDatabase target =
        engine.with(
            """
            create table t (id int primary key, mail varchar(9) unique, tag varchar(9) default 'none');
            create table child (t_id int, foreign key (t_id) references t (id) on delete cascade);
            insert into t values (1, 'a', 'old'); insert into child values (1)
            """);
    for (String key : List.of("id", "id,mail")) {
      from("select 1, 'a'")
          .to(target, "t")
          .writing("column", List.of("id", "mail"), "writeMode", "replace (" + key + ")")
          .run()
          .succeeded();
      assertThat(target.sql("select * from t, child")).isEqualTo("1|a|none|1");
      target.sql("update t set tag = 'old'");
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void anOrderedQueryDecidesWhichUpsertComesLast(Engine engine) {
    TestDatabase source =
        engine.with(
            "create table t (id int primary key, k int, at timestamp null); insert into t values"
                + " (1, 7, null), (2, 7, null), (3, 7, null)");
    for (String option : List.of("querySql", "customSql")) {
      TestDatabase target =
          engine.with("create table u (k int primary key, id int, at timestamp null)");
      JobBuilder.from(source)
          .reading(option, "select k, id, at from t order by id desc")
          .to(target, "u")
          .writing("writeMode", "upsert")
          .run()
          .succeeded();
      assertThat(target.sql("select id from u")).as(option).isEqualTo("1");
    }
  }

  @ParameterizedTest
  @MethodSource(OVERWRITING)
  void w7ATableThatIsAllKeyLoadsTwice(Engine engine, WritePath path) {
    TestDatabase target = engine.with("create table t (a int, b int, primary key (a, b))");
    JobBuilder job =
        path.of(from("select n / 10, n % 10 from generate_series(1, 200) n").to(target, "t"));
    job.run().succeeded();
    job.run().succeeded();
    assertThat(target.sql("select count(*), sum(a * 10 + b) from t")).isEqualTo("200|20100");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void w7AnUpsertKeepsOldValuesOnlyIfAskedAndNeedsNoIndex(Engine engine) {
    String rows = "insert into t values (1, 'x', 'y', 5)";
    JobBuilder job =
        from("select 1, null::text, 'new'").writing("mode", "update", "allReplace", false);
    for (String key : List.of("primary key", "not null")) {
      TestDatabase target =
          engine.with(
              "create table t (id int "
                  + key
                  + ", a text, b text, extra int "
                  + (key.equals("not null") ? key : "")
                  + ");"
                  + rows);
      job.to(target, "t")
          .writing(
              "column",
              List.of("id", "a", "b"),
              "updateKey",
              JobBuilder.object("key", List.of("id")))
          .run()
          .succeeded();
      assertThat(target.sql("select * from t")).isEqualTo("1|x|new|5");
    }
  }

  @ParameterizedTest
  @MethodSource(EACH_PATH)
  void w8AwkwardNamesLandInTheirOwnColumns(Engine engine, WritePath path) {
    List<String> names =
        List.of("id", "order", "UserName", "a-b", "x:y", "q?", "1st", "a\"b`c'd", "列 <0>");
    List<String> reversed = new ArrayList<>(names);
    Collections.reverse(reversed);
    TestDatabase source =
        engine.with(
            tableOf(engine, names)
                + "insert into "
                + quote(engine, "Odd Table")
                + " values (0, 1, 2, 3, 4, 5, 6, 7, 8)");
    TestDatabase target = engine.with(tableOf(engine, reversed));
    String inOrder =
        names.stream()
            .map(name -> quote(engine, name))
            .collect(joining(", ", "select ", " from " + quote(engine, "Odd Table")));

    path.of(JobBuilder.from(source, "Odd Table").reading("column", names).to(target, "Odd Table"))
        .writing("column", names)
        .run()
        .succeeded();
    assertThat(target.sql(inOrder)).isEqualTo("0|1|2|3|4|5|6|7|8");

    source.sql("update " + quote(engine, "Odd Table") + " set " + quote(engine, "q?") + " = 55");
    Cli.run(
            "sync",
            source.url(),
            target.url(),
            "--if-exists",
            path.overwrites() ? "upsert" : "replace")
        .succeeded();
    assertThat(target.sql(inOrder)).isEqualTo("0|1|2|3|4|55|6|7|8");
  }

  @ParameterizedTest
  @MethodSource(EACH_PATH)
  void w9DataIsNeverReadAsSyntax(Engine engine, WritePath path) {
    List<String> values =
        List.of(
            "a",
            "\\.",
            "b",
            "tab\there",
            "line\nbreak\r\n\\.\n",
            "ends in \\",
            "\\N",
            "NULL",
            "",
            "'); --",
            "\"q\",");
    List<String> hex =
        values.stream().map(value -> HexFormat.of().formatHex(value.getBytes(UTF_8))).toList();
    String rows =
        hex.stream()
            .map(digits -> "(convert_from('\\x" + digits + "', 'UTF8'))")
            .collect(joining(", "));
    String shown =
        engine == Engine.POSTGRESQL ? "encode(convert_to(v, 'UTF8'), 'hex')" : "lower(hex(v))";
    // The array column makes PostgreSQL take its text COPY.
    TestDatabase target =
        engine.with(
            "create table t (id varchar(40) primary key); create table u (id int primary key, v"
                + " text, a "
                + (engine == Engine.POSTGRESQL ? "int[]" : "text")
                + ")");

    path.of(from("select * from (values " + rows + ") v").to(target, "t")).run().succeeded();
    path.of(
            from("select row_number() over (), v, '{}' from (values "
                    + rows
                    + ") v (v), generate_series(1, 10)")
                .to(target, "u"))
        .run()
        .succeeded();

    assertThat(target.sql("select " + shown + ", 1 from (select id as v from t) t").lines())
        .containsExactlyInAnyOrderElementsOf(hex.stream().map(digits -> digits + "|1").toList());
    assertThat(target.sql("select " + shown + ", count(*) from u group by 1").lines())
        .containsExactlyInAnyOrderElementsOf(hex.stream().map(digits -> digits + "|10").toList());
  }

  @Test
  void postgresqlsRulesViewsAndDeferredKeysActAsForPlainInserts() {
    TestDatabase target =
        Engine.POSTGRESQL.with(
            """
            create table parent (id int primary key);
            create table ruled (id int);
            create rule routed as on insert to ruled do instead insert into parent values (new.id);
            create view shown as select id from parent;
            create table child (id int references parent deferrable initially deferred)
            """);
    from("select 1").to(target, "ruled").run().succeeded();
    from("select 2").to(target, "shown").run().succeeded();
    from("values (1), (3)")
        .to(target, "child")
        .run()
        .failed("column: id", "value:  3", "foreign key");
    assertThat(target.sql("select count(*), (select count(*) from ruled) from parent"))
        .isEqualTo("2|0");
  }

  private static JobBuilder from(String query) {
    return JobBuilder.from(Constants.DATABASE).reading("querySql", query);
  }

  private static String tableOf(Engine engine, List<String> columns) {
    return columns.stream()
        .map(name -> quote(engine, name) + " int")
        .collect(
            joining(
                ", ", "create table " + quote(engine, "Odd Table") + " (", ", primary key (id));"));
  }

  private static String quote(Engine engine, String name) {
    String mark = engine == Engine.MARIADB ? "`" : "\"";
    return mark + name.replace(mark, mark + mark) + mark;
  }

  /** An empty database that evaluates the tests' queries. */
  private static final class Constants {
    static final TestDatabase DATABASE = Engine.POSTGRESQL.empty();
  }
}
