package io.chunjun.examples.pitfalls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded random values of every kind go through the other engines and come back the same. */
class RoundTripTest {
  private static final int ROWS = 400;
  private static final int[] CHARACTERS =
      "ab Z09\t\n\r\\'\"%_,.N{}é中😀\u0001\u001a\u00a0".codePoints().toArray();

  /** A column type, and literals for it that PostgreSQL and MariaDB both read. */
  private record Domain(String inPostgresql, String inMariaDb, Function<Random, String> values) {}

  private static final List<Domain> DOMAINS =
      List.of(
          new Domain("boolean", "boolean", random -> "" + random.nextBoolean()),
          new Domain("smallint", "smallint", random -> "" + (short) random.nextInt()),
          new Domain("bigint", "bigint", random -> "" + (random.nextLong() >> random.nextInt(64))),
          new Domain(
              "numeric(20,0)",
              "bigint unsigned",
              random -> Long.toUnsignedString(random.nextLong())),
          new Domain("numeric(15,3)", "decimal(15,3)", random -> decimal(random, 15, 3)),
          new Domain("numeric(18,18)", "decimal(18,18)", random -> decimal(random, 18, 18)),
          new Domain("numeric(18,5)", "decimal(18,5)", random -> decimal(random, 18, 5)),
          new Domain("numeric(65,30)", "decimal(65,30)", random -> decimal(random, 65, 30)),
          new Domain(
              "real",
              "float",
              random ->
                  "'" + Math.scalb(random.nextFloat() - 0.5f, random.nextInt(-100, 120)) + "'"),
          new Domain(
              "float8",
              "double",
              random ->
                  "'" + Math.scalb(random.nextDouble() - 0.5, random.nextInt(-1000, 1020)) + "'"),
          new Domain("date", "date", random -> "'" + moment(random).toLocalDate() + "'"),
          new Domain("time", "time(6)", random -> "'" + moment(random).toLocalTime() + "'"),
          new Domain(
              "interval",
              "time(6)",
              random ->
                  "'"
                      + random.nextInt(-800, 800)
                      + ":0"
                      + random.nextInt(10)
                      + ":59."
                      + random.nextInt(999_999)
                      + "'"),
          new Domain("timestamp", "datetime(6)", random -> "'" + moment(random) + "'"),
          new Domain(
              "timestamptz",
              "timestamp(6) null",
              random -> "'" + moment(random).withYear(random.nextInt(1971, 2037)) + "'"),
          new Domain("varchar(40)", "varchar(40)", RoundTripTest::text),
          new Domain("text", "mediumtext", RoundTripTest::text),
          new Domain(
              "bytea",
              "blob",
              random -> "unhex('" + HexFormat.of().formatHex(bytes(random)) + "')"),
          new Domain(
              "bit(11)",
              "bit(11)",
              random ->
                  "b'" + Integer.toBinaryString(2048 + random.nextInt(2048)).substring(1) + "'"),
          new Domain("uuid", "uuid", random -> "'" + UUID.nameUUIDFromBytes(bytes(random)) + "'"));

  @ParameterizedTest
  @CsvSource({
    "1, POSTGRESQL, MARIADB, SQLITE",
    "2, POSTGRESQL, SQLITE, MARIADB",
    "3, MARIADB, POSTGRESQL, SQLITE",
    "4, MARIADB, SQLITE, POSTGRESQL",
    "5, POSTGRESQL, POSTGRESQL, POSTGRESQL",
    "6, MARIADB, MARIADB, MARIADB"
  })
  void valuesComeBackTheSame(long seed, Engine home, Engine first, Engine second) {
    TestDatabase source = filled(seed, home);
    TestDatabase one = first.empty();
    TestDatabase two = second.empty();
    TestDatabase back = home.with(table(home));

    Cli.run("sync", source.url(), one.url()).succeeded();
    Cli.run("sync", one.url(), two.url(), "--target-option", "insertSqlMode=insert").succeeded();

    for (WritePath path : WritePath.values()) {
      back.sql("delete from t");
      path.of(JobBuilder.from(two, "t").to(back, "t")).writing("timeZone", "UTC").run().succeeded();
      assertSameRows(home, source, back, "seed " + seed + " by " + path);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "7, POSTGRESQL, csv",
    "8, MARIADB, csv",
    "9, POSTGRESQL, json",
    "10, MARIADB, jsonl.gz"
  })
  void valuesComeBackTheSameFromAFile(long seed, Engine home, String ending) {
    TestDatabase source = filled(seed, home);
    TestDatabase back = home.with(table(home));
    String file = Cli.newPath("." + ending).toString();

    JobBuilder.from(source, "t").writerNamed("file").writing("path", file).run().succeeded();
    JobBuilder.fromStream("path", file).readerNamed("file").to(back, "t").run().succeeded();
    assertSameRows(home, source, back, "seed " + seed + " by jobs");

    String folder = "file:" + Cli.newPath("");
    TestDatabase created = home.empty();
    Cli.run(
            "sync",
            source.url(),
            folder,
            "--target-option",
            "fileType=" + ending.replace(".gz", ""))
        .succeeded();
    Cli.run("sync", folder, created.url()).succeeded();
    back.sql("delete from t");
    JobBuilder.from(created, "t").to(back, "t").writing("timeZone", "UTC").run().succeeded();
    assertSameRows(home, source, back, "seed " + seed + " by sync");
  }

  private static String table(Engine home) {
    boolean postgresql = home == Engine.POSTGRESQL;
    return IntStream.range(0, DOMAINS.size())
        .mapToObj(
            i ->
                "c"
                    + i
                    + " "
                    + (postgresql ? DOMAINS.get(i).inPostgresql : DOMAINS.get(i).inMariaDb))
        .collect(joining(", ", "create table t (id int primary key, ", ");"));
  }

  private static TestDatabase filled(long seed, Engine home) {
    Random random = new Random(seed);
    String rows =
        IntStream.range(0, ROWS)
            .mapToObj(
                id ->
                    DOMAINS.stream()
                        .map(
                            domain ->
                                random.nextInt(10) == 0 ? "null" : domain.values.apply(random))
                        .collect(joining(", ", "(" + id + ", ", ")")))
            .collect(joining(",\n", "insert into t values ", ";"));
    String helpers =
        home == Engine.POSTGRESQL
            ? "create function unhex(text) returns bytea return decode($1, 'hex'); create function"
                + " utf8(bytea) returns text return convert_from($1, 'UTF8');"
            : "set sql_mode = 'strict_all_tables'; create function utf8(b blob) returns text"
                + " deterministic return convert(b using utf8mb4);";
    return home.with(helpers + table(home) + rows);
  }

  private static void assertSameRows(
      Engine home, TestDatabase source, TestDatabase back, String way) {
    String exactly =
        home == Engine.POSTGRESQL
            ? "select t from t order by id"
            : IntStream.range(0, DOMAINS.size())
                .mapToObj(RoundTripTest::exactlyInMariaDb)
                .collect(joining(", ", "select id, ", " from t order by id"));
    List<String> expected = source.sql(exactly).lines().toList();
    List<String> found = back.sql(exactly).lines().toList();
    assertThat(found).hasSameSizeAs(expected).hasSizeGreaterThanOrEqualTo(ROWS);
    IntStream.range(0, found.size())
        .forEach(i -> assertThat(found.get(i)).as(way).isEqualTo(expected.get(i)));
  }

  private static String exactlyInMariaDb(int column) {
    String type = DOMAINS.get(column).inMariaDb;
    if (type.equals("float")) {
      return "cast(c" + column + " as double)";
    }
    return type.matches("varchar.*|mediumtext|blob|bit.*") ? "hex(c" + column + ")" : "c" + column;
  }

  private static String decimal(Random random, int precision, int scale) {
    BigInteger digits =
        new BigInteger(256, random).mod(BigInteger.TEN.pow(1 + random.nextInt(precision)));
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale).toPlainString();
  }

  private static LocalDateTime moment(Random random) {
    return LocalDate.of(1, 1, 1)
        .plusDays(random.nextInt(3_652_058))
        .atStartOfDay()
        .plusNanos(1000 * random.nextLong(86_400_000_000L));
  }

  private static String text(Random random) {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(41), 0, CHARACTERS.length)
        .forEach(i -> text.appendCodePoint(CHARACTERS[i]));
    return "utf8(unhex('" + HexFormat.of().formatHex(text.toString().getBytes(UTF_8)) + "'))";
  }

  private static byte[] bytes(Random random) {
    byte[] bytes = new byte[random.nextInt(60)];
    random.nextBytes(bytes);
    return bytes;
  }
}
