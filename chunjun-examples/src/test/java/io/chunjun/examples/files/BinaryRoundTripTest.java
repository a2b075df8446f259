package io.chunjun.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded values leave a database as Parquet, ORC, Avro, Excel or DBF, and come back the same. */
@Tag("slow")
class BinaryRoundTripTest {
  private static final int ROWS = 200;

  private record Domain(
      String inPostgresql, String inMariaDb, String inQuery, Function<Random, Object> values) {}

  private static final List<Domain> DOMAINS =
      List.of(
          new Domain("smallint", "smallint", "SMALLINT", random -> (short) random.nextInt()),
          new Domain(
              "bigint", "bigint", "BIGINT", random -> random.nextLong() >> random.nextInt(64)),
          new Domain(
              "numeric(20,0)",
              "bigint unsigned",
              "DECIMAL(20,0)",
              random -> Long.toUnsignedString(random.nextLong())),
          new Domain(
              "numeric(15,3)", "decimal(15,3)", "DECIMAL(15,3)", random -> decimal(random, 15, 3)),
          new Domain("numeric", "decimal(65,30)", "STRING", random -> decimal(random, 65, 30)),
          new Domain(
              "real",
              "float",
              "FLOAT",
              random -> Math.scalb(random.nextFloat() - 0.5f, random.nextInt(-100, 120))),
          new Domain(
              "float8",
              "double",
              "DOUBLE",
              random -> Math.scalb(random.nextDouble() - 0.5, random.nextInt(-1000, 1020))),
          new Domain("boolean", "boolean", "BOOLEAN", random -> random.nextInt(2)),
          new Domain("date", "date", "DATE", random -> moment(random).toLocalDate()),
          new Domain("time", "time(6)", "STRING", random -> moment(random).toLocalTime()),
          new Domain(
              "interval",
              "time(6)",
              "STRING",
              random -> random.nextInt(-800, 800) + ":01:59." + random.nextInt(999_999)),
          new Domain("timestamp", "datetime(6)", "TIMESTAMP(6)", BinaryRoundTripTest::moment),
          new Domain(
              "timestamptz",
              "timestamp(6) null",
              "TIMESTAMP_LTZ(6)",
              random -> moment(random).withYear(random.nextInt(1971, 2037))),
          new Domain("text", "text", "STRING", BinaryRoundTripTest::text),
          new Domain("bytea", "blob", "BYTES", BinaryRoundTripTest::text),
          new Domain("json", "json", "STRING", random -> "{\"a\": " + decimal(random, 30, 2) + "}"),
          new Domain(
              "uuid",
              "uuid",
              "STRING",
              random -> UUID.nameUUIDFromBytes(text(random).getBytes(UTF_8))));

  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, parquet, parquet.gz", "MARIADB, PARQUET, parquet.zip",
    "POSTGRESQL, orc, orc.gz", "MARIADB, orc, orc.zip",
    "POSTGRESQL, avro, avro.gz", "MARIADB, avro, avro.zip",
    "POSTGRESQL, excel, xlsx.gz", "MARIADB, EXCEL, xlsx.zip",
    "POSTGRESQL, dbf, dbf.gz", "MARIADB, dbf, dbf.zip"
  })
  void byJobsSyncAndQueries(Engine home, String format, String wrapped) {
    Random random = new Random(wrapped.hashCode());
    String table =
        "create table t (id int primary key, "
            + columns(home == Engine.POSTGRESQL ? Domain::inPostgresql : Domain::inMariaDb)
            + ");";
    TestDatabase source =
        home.with(
            table
                + IntStream.range(0, ROWS)
                    .mapToObj(
                        id ->
                            DOMAINS.stream()
                                .map(
                                    domain ->
                                        random.nextInt(10) == 0
                                            ? "null"
                                            : "'" + domain.values.apply(random) + "'")
                                .collect(joining(", ", "(" + id + ", ", ")")))
                    .collect(joining(",", "insert into t values ", ";")));
    TestDatabase back = home.with(table);
    List<String> expected = take(source);
    assertThat(expected).hasSizeGreaterThanOrEqualTo(ROWS);

    String file = Cli.newPath("." + wrapped).toString();
    JobBuilder.from(source, "t").writerNamed("file").writing("path", file).run().succeeded();
    JobBuilder.fromStream("path", file).readerNamed("file").to(back, "t").run().succeeded();
    assertThat(take(back)).as("by jobs").isEqualTo(expected);

    String folder = "file:" + Cli.newPath("");
    back.sql("delete from t");
    Cli.run("sync", source.url(), folder, "--target-option", "fileType=" + format).succeeded();
    Cli.run("sync", folder, back.url()).succeeded();
    assertThat(take(back)).as("by sync").isEqualTo(expected);

    String declared = "id INT, " + columns(Domain::inQuery);
    String files =
        "CREATE TABLE f ("
            + declared
            + ") "
            + Sql.with("connector", "file-x", "path", Cli.newPath(""), "format", format);
    back.sql("delete from t");
    Sql.run(files, Sql.table("s", declared, source, "t"), "INSERT INTO f SELECT * FROM s")
        .succeeded();
    Sql.run(files, Sql.table("b", declared, back, "t"), "INSERT INTO b SELECT * FROM f")
        .succeeded();
    assertThat(take(back)).as("by queries").isEqualTo(expected);
  }

  private static List<String> take(TestDatabase database) {
    return database.sql("select t.*, c5 + 0e0 from t order by id").lines().toList();
  }

  private static String columns(Function<Domain, String> type) {
    return IntStream.range(0, DOMAINS.size())
        .mapToObj(i -> "c" + i + " " + type.apply(DOMAINS.get(i)))
        .collect(joining(", "));
  }

  private static String decimal(Random random, int precision, int scale) {
    BigInteger digits =
        new BigInteger(256, random).mod(BigInteger.TEN.pow(1 + random.nextInt(precision)));
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale).toPlainString();
  }

  private static LocalDateTime moment(Random random) {
    long unit = random.nextBoolean() ? 1_000 : 1_000_000;
    return LocalDate.of(1, 1, 1)
        .plusDays(random.nextInt(3_652_058))
        .atStartOfDay()
        .plusNanos(unit * random.nextLong(86_400_000_000_000L / unit));
  }

  /** It is not empty and ends in no space, which DBF would reject. */
  private static String text(Random random) {
    int[] characters = "ab =09\t\n\"_x<&é中😀\u0001".codePoints().toArray();
    int[] text =
        random.ints(random.nextInt(30), 0, characters.length).map(i -> characters[i]).toArray();
    return new String(text, 0, text.length) + "0";
  }
}
