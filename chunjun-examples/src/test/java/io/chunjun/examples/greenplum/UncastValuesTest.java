package io.chunjun.examples.greenplum;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * MONEY, INET, BIT and GEOMETRY without casts. PostgreSQL, PostGIS and MariaDB are real; the other
 * two connectors get a {@link StandIn}.
 */
@Tag("slow")
class UncastValuesTest {
  private static final String TABLE =
      "create table t (id int primary key, m money, i inet, b bit(5), vb varbit);";
  private static final String ROWS =
      """
      insert into t values (1, 1234567.5, '10.1.2.3', B'00101', B''), (2, -0.25, '10.1.2.3/8', B'11111', B'001'),
        (3, null, null, null, null), (4, 9000000000000000.01, '2001:db8::1/64', B'00000', B'0');
      insert into t select n, n * 1.25, '::1', B'10000', B'1' from generate_series(5, 200) n;
      """;
  private static final String VALUES =
      "select id, m::numeric::numeric(30,4), i, b, vb from t order by id";
  private static final String SHAPES =
      "create extension postgis; create table t (id int primary key, g geometry, p geometry(Point,"
          + " 4326));";

  @ParameterizedTest
  @CsvSource({
    "postgresql, de_DE.utf8, en_US.utf8",
    "greenplum, en_US.utf8, de_DE.utf8",
    "adbpg, ja_JP.utf8, ar_KW.utf8"
  })
  void theyArriveUnchangedUnderAnyCurrency(String connector, String from, String to) {
    TestDatabase source = counting(from, database(connector, TABLE));
    TestDatabase target = counting(to, database(connector, TABLE));
    source.sql(ROWS);

    JobBuilder.from(source, "t").to(target, "t").run().succeeded();
    assertThat(target.sql(VALUES)).isEqualTo(source.sql(VALUES));

    target.sql("update t set m = 1, i = null; delete from t where id > 100");
    JobBuilder.from(source, "t").to(target, "t").writing("writeMode", "upsert").run().succeeded();
    assertThat(target.sql(VALUES)).isEqualTo(source.sql(VALUES));
  }

  @ParameterizedTest
  @ValueSource(strings = {"greenplum", "adbpg"})
  void centsAreNotRoundedIntoYen(String connector) {
    TestDatabase source = database(connector, TABLE + ROWS);
    TestDatabase target = counting("ja_JP.utf8", database(connector, TABLE));

    JobBuilder.from(source, "t").to(target, "t").run().failed("1234567.5");

    assertThat(target.count("t")).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "postgresql, 'decimal(20,2)', int",
    "greenplum, 'decimal(20,2)', int",
    "adbpg, text, text"
  })
  void theyGoToAnotherSystemsTextAndNumbersAndBack(String connector, String money, String bits) {
    TestDatabase source = counting("de_DE.utf8", database(connector, TABLE));
    TestDatabase target = counting("de_DE.utf8", database(connector, TABLE));
    TestDatabase other =
        Engine.MARIADB.with(
            "create table t (id int primary key, m %s, i text, b %s, vb text)"
                .formatted(money, bits));
    source.sql(ROWS);

    JobBuilder.from(source, "t").to(other, "t").run().succeeded();
    JobBuilder.from(other, "t").to(target, "t").run().succeeded();

    assertThat(other.sql("select m, i, b from t where id = 1"))
        .isEqualTo("1234567.50|10.1.2.3|" + (bits.equals("int") ? "5" : "00101"));
    assertThat(target.sql(VALUES)).isEqualTo(source.sql(VALUES));
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "greenplum", "adbpg"})
  void geometryKeepsEveryBitAndItsReferenceSystem(String connector) {
    TestDatabase source =
        database(
            connector,
            SHAPES
                + """
                insert into t values (1, 'SRID=3857;LINESTRING ZM (0.1 0.2 3 4, 1e-300 2 3 4)', 'SRID=4326;POINT(120.12345678901234 30.1)'),
                  (2, 'POLYGON EMPTY', null)
                """);
    TestDatabase created = database(connector, "");
    TestDatabase other = Engine.MARIADB.with("create table t (id int primary key, g text, p text)");
    TestDatabase target = database(connector, SHAPES);
    String shapes = "select id, ST_AsEWKB(g), ST_AsEWKB(p) from t order by id";

    Cli.run("sync", source.url(), created.url()).succeeded();
    JobBuilder.from(source, "t").to(other, "t").run().succeeded();
    JobBuilder.from(other, "t").to(target, "t").run().succeeded();

    assertThat(created.sql("select type, srid from geometry_columns where f_geometry_column = 'p'"))
        .isEqualTo("POINT|4326");
    assertThat(List.of(created.sql(shapes), target.sql(shapes))).containsOnly(source.sql(shapes));

    other.sql("delete from t; insert into t values (3, 'POINT(1 2)', null), (4, 'POINT(1', null)");
    JobBuilder.from(other, "t")
        .to(target, "t")
        .setting("errorLimit", JobBuilder.object("record", 1))
        .run()
        .succeeded();
    assertThat(target.sql("select id, ST_AsText(g) from t where id > 2")).isEqualTo("3|POINT(1 2)");
  }

  @Test
  void moneyInAnArrayIsNotMisreadUnderAnotherCurrency() {
    String table = "create table t (m money[]);";
    TestDatabase source = database("postgresql", table + "insert into t values ('{1234.5}')");
    TestDatabase alike = database("greenplum", table);
    // Here $1,234.50 is a little more than one peso.
    TestDatabase pesos = counting("es_AR.utf8", database("greenplum", table));

    JobBuilder.from(source, "t").to(alike, "t").run().succeeded();
    JobBuilder.from(source, "t").to(pesos, "t").run().failed("money");

    assertThat(alike.sql("select m[1]::numeric from t")).isEqualTo("1234.50");
    assertThat(pesos.count("t")).isZero();
  }

  @Test
  void moneyCanBeAKeyAndKeepItsValue() {
    TestDatabase database =
        database(
            "greenplum",
            """
            create table s (k money, m money, v int);
            create table t (k money primary key, m money, v int);
            insert into s values (1.5, null, 2);
            insert into t values (1.5, 7, 1)
            """);

    JobBuilder.from(database, "s")
        .to(database, "t")
        .writing("writeMode", "upsert", "allReplace", false)
        .run()
        .succeeded();

    assertThat(database.sql("select m::numeric, v from t")).isEqualTo("7.00|2");
  }

  private static TestDatabase database(String connector, String sql) {
    return connector.equals("postgresql")
        ? Engine.POSTGRESQL.with(sql)
        : new StandIn(connector, connector.equals("greenplum") ? 6 : 7).with(sql);
  }

  private static TestDatabase counting(String locale, TestDatabase database) {
    database.sql("alter database " + database.name() + " set lc_monetary = '" + locale + "'");
    return database;
  }
}
