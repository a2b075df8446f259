package io.chunjun.examples.pitfalls;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** S1 to S5 and S7: however a table is cut, each row arrives once. */
@Tag("slow")
class SplitsTest {
  /** Each split is one transaction, so the target shows which rows came together. */
  private final TestDatabase target =
      Engine.POSTGRESQL.with("create table seen (n int, split bigint default txid_current())");

  @ParameterizedTest
  @EnumSource(Engine.class)
  void s1RowsWithoutASplitValueArrive(Engine engine) {
    TestDatabase source =
        engine.with(
            "create table t (n int, k int unique); insert into t values (1, 1), (2, 2), (3, null),"
                + " (4, null)");
    assertThat(copy(job(source).reading("splitPk", "k", "splitSize", 1), 4))
        .containsExactly(1, 1, 2);
    assertThat(copy(job(source).reading("splitPk", "k", "splitStrategy", "mod"), 4))
        .containsExactly(1, 1, 2);
    source.sql("update t set k = null");
    copy(job(source).reading("splitPk", "k", "splitSize", 1), 4);
    source.sql("delete from t");
    assertThat(job(source).reading("splitPk", "k", "splitSize", 1).run().succeeded().all())
        .contains("0 rows read");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void s2RangeArithmeticIsExact(Engine engine) {
    TestDatabase ten =
        keyed(engine, "bigint", IntStream.rangeClosed(1, 10).mapToObj(Integer::toString).toList());
    assertThat(copy(job(ten).reading("eachTableSplitSize", 3), 10)).containsExactly(2, 4, 4);
    assertThat(copy(job(ten).reading("splitStrategy", "mod"), 10)).containsExactly(3, 3, 4);
    TestDatabase extremes =
        keyed(engine, "bigint", List.of("-9223372036854775808", "-3", "0", "9223372036854775807"));
    assertThat(copy(job(extremes).reading("splitSize", 1), 4)).hasSize(4);
    assertThat(copy(job(extremes).reading("splitStrategy", "mod").channels(2), 4))
        .containsExactly(2, 2);
    TestDatabase top =
        keyed(
            engine,
            "bigint",
            List.of("9223372036854775805", "9223372036854775806", "9223372036854775807"));
    assertThat(copy(job(top).reading("splitSize", 2), 3)).containsExactly(1, 2);
    copy(
        job(keyed(engine, "bigint", List.of("7"))).reading("eachTableSplitSize", 8).channels(8), 1);
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB, varchar(9) collate utf8mb4_general_ci",
    "POSTGRESQL, text collate \"und-x-icu\"",
    "SQLITE, text collate nocase"
  })
  void s3TheDatabaseOrdersTextKeys(Engine engine, String type) {
    TestDatabase source =
        keyed(engine, type, List.of("'0'", "'a'", "'B'", "'c'", "'Z'", "'o''k'", "'中'"));
    assertThat(copy(job(source).reading("splitSize", 2), 7)).containsExactly(1, 2, 2, 2);
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void s4ACompositeKeyIsCutInsideItsFirstColumn(Engine engine) {
    TestDatabase source =
        engine.with(
            "create table t (n int, region int, primary key (region, n));" + rows(10, n -> "1"));
    assertThat(copy(job(source).reading("splitSize", 3), 10)).containsExactly(1, 3, 3, 3);
    copy(job(source).reading("splitSize", 3, "splitPk", "region"), 10);
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void s5FiltersAndQueriesKeepTheirMeaning(Engine engine) {
    TestDatabase source =
        engine.with(
            "create table t (n int primary key, a int, b int);"
                + rows(40, n -> (n <= 10 ? 1 : 0) + ", " + (n > 5 && n <= 20 ? 2 : 0)));
    assertThat(
            copy(
                job(source)
                    .reading("where", "a = 1 OR b = 2 -- either", "splitSize", 5)
                    .channels(4),
                20))
        .hasSize(4);
    copy(
        job(source)
            .reading(
                "customSql",
                "select * from t where n <= 20 -- note",
                "splitPk",
                "n",
                "splitSize",
                5)
            .channels(4),
        20);
    copy(job(source).reading("querySql", "select n from t where n <= 20; -- note").channels(4), 20);
    assertThat(
            copy(
                job(source)
                    .reading(
                        "customSql",
                        "select * from t order by n limit 5",
                        "splitPk",
                        "n",
                        "splitSize",
                        1)
                    .channels(4),
                5))
        .hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void s5SelectItemsThatLookAtOtherRowsAreReadWhole(Engine engine) {
    TestDatabase source =
        engine.with("create table t (n int primary key, g int);" + rows(40, n -> "" + (n % 7 + 1)));
    Function<String, JobBuilder> job =
        item -> job(source).reading("column", List.of(item), "splitSize", 5);
    copy(job.apply("row_number() over (order by g)"), 40);
    copy(job.apply("distinct g"), 7);
    copy(job.apply("count(*) - 39"), 1);
    assertThat(copy(job.apply("n + 0"), 40)).hasSize(8);
  }

  @Test
  void s7RowsHiddenByAPolicyRefuseTheJob() {
    String role = "reader_" + target.name();
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (n int primary key); insert into t values (1), (2), (3); create role "
                + role
                + " login password '"
                + TestDatabase.PASSWORD
                + "'; grant select on t to "
                + role
                + "; alter table t enable row level security; create policy first on t using (n ="
                + " 1)");
    for (ReadPath path : ReadPath.values()) {
      path.of(source, "t")
          .reading("username", role)
          .run()
          .refused("row-level security", "allowRowSecurity");
    }
    Cli.run("sync", source.url().replace("//" + TestDatabase.USER, "//" + role), target.url())
        .refused("allowRowSecurity");
    copy(job(source).reading("username", role, "allowRowSecurity", true), 1);
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aLargeTableIsSplitWithoutBeingAsked(Engine engine) {
    TestDatabase source =
        engine.with(
            "create table t (n int, k varchar(20) primary key);"
                + rows(25_000, n -> "'key " + n + "'"));
    assertThat(copy(job(source), 25_000)).containsExactly(5_000, 10_000, 10_000);
  }

  @Test
  void postgresqlSplitsAnyColumnAViewAndATableWithoutAKey() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t as select n, n % 4 as k from generate_series(1, 3000) n; create view v"
                + " as select * from t");
    assertThat(copy(job(source).reading("splitSize", 500), 3000)).hasSizeGreaterThan(3);
    assertThat(copy(job(source).reading("splitSize", 500, "splitPk", "k"), 3000)).hasSize(4);
    assertThat(
            copy(
                job(source)
                    .reading(
                        "connection",
                        JobBuilder.object("jdbcUrl", source.jdbcUrl(), "table", "v"),
                        "splitSize",
                        1000,
                        "splitPk",
                        "n"),
                3000))
        .hasSize(3);
  }

  static Stream<Arguments> seeds() {
    return Stream.of(Engine.values())
        .flatMap(engine -> LongStream.range(0, 12).mapToObj(seed -> Arguments.of(engine, seed)));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyKeyGivesEachRowOnceInSplitsOfBoundedSize(Engine engine, long seed) {
    Random random = new Random(seed * 7919 + 1);
    List<KeyColumn> key =
        random
            .ints(1 + seed % 3, 0, KeyColumn.values().length)
            .mapToObj(i -> KeyColumn.values()[i])
            .toList();
    String names = IntStream.range(0, key.size()).mapToObj(i -> "k" + i).collect(joining(", "));
    String columns =
        IntStream.range(0, key.size())
            .mapToObj(i -> "k" + i + " " + key.get(i).type)
            .collect(joining(", "));
    String insert =
        rows(
            300,
            n ->
                key.stream()
                    .map(column -> random.nextInt(20) == 0 ? "null" : column.literals.apply(random))
                    .collect(joining(", ")));
    String skippingDuplicates =
        switch (engine) {
          case MARIADB ->
              "set sql_mode = 'no_backslash_escapes';"
                  + insert.replaceFirst("insert", "insert ignore");
          case POSTGRESQL, SQLITE -> insert + " on conflict do nothing";
        };
    TestDatabase source =
        engine.with(
            "create table t (n int, "
                + columns
                + ", unique ("
                + names
                + "));"
                + skippingDuplicates);
    int size = 3 + random.nextInt(30);

    job(source).reading("splitSize", size).channels(1 + random.nextInt(4)).run().succeeded();

    assertThat(target.sql("select n from seen order by n"))
        .as("key %s", key)
        .isEqualTo(source.sql("select n from t order by n"));
    long withNull = source.count("t where " + names.replace(",", " is null or") + " is null");
    assertThat(splitSizes()).filteredOn(rows -> rows != withNull).allMatch(rows -> rows <= size);
  }

  private enum KeyColumn {
    DENSE("int", random -> "" + random.nextInt(-200, 200)),
    SKEWED("bigint", random -> "" + (random.nextLong() >> random.nextInt(64))),
    FEW("smallint", random -> "" + random.nextInt(3)),
    DECIMAL("decimal(12,3)", random -> BigDecimal.valueOf(random.nextInt(), 3).toPlainString()),
    DATE("date", random -> "'" + LocalDate.ofEpochDay(random.nextInt(-200_000, 200_000)) + "'"),
    TEXT(
        "varchar(8)",
        random ->
            random
                .ints(random.nextInt(4), 0, 14)
                .mapToObj(i -> "aAbB '\\%_é中ß0?".substring(i, i + 1).replace("'", "''"))
                .collect(joining("", "'", "x'")));

    private final String type;
    private final Function<Random, String> literals;

    KeyColumn(String type, Function<Random, String> literals) {
      this.type = type;
      this.literals = literals;
    }
  }

  private JobBuilder job(TestDatabase source) {
    return JobBuilder.from(source, "t")
        .reading("column", List.of("n"))
        .to(target, "seen")
        .writing("column", List.of("n"))
        .channels(3);
  }

  /** Asserts that rows 1 to {@code count} arrive once each, and returns the splits' sizes. */
  private List<Integer> copy(JobBuilder job, int count) {
    target.sql("truncate seen");
    job.run().succeeded();
    assertThat(target.sql("select count(*), count(distinct n), min(n), max(n) from seen"))
        .isEqualTo(count + "|" + count + "|1|" + count);
    return splitSizes();
  }

  private List<Integer> splitSizes() {
    return target
        .sql("select count(*) from seen group by split order by 1")
        .lines()
        .map(Integer::valueOf)
        .toList();
  }

  private static TestDatabase keyed(Engine engine, String type, List<String> keys) {
    return engine.with(
        "create table t (n int, k "
            + type
            + " not null, primary key (k));"
            + rows(keys.size(), n -> keys.get(n - 1)));
  }

  private static String rows(int count, IntFunction<String> rest) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(n -> "(" + n + ", " + rest.apply(n) + ")")
        .collect(joining(", ", "insert into t values ", ""));
  }
}
