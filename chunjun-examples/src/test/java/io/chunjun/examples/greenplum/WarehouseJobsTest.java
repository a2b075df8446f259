package io.chunjun.examples.greenplum;

import static io.chunjun.examples.JobBuilder.object;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The jobs of DataX, DataWorks and ChunJun, on a {@link StandIn}. */
class WarehouseJobsTest {
  private static final String TABLES =
      """
      create table s (id int primary key, v text);
      insert into s select n, 'new' from generate_series(1, 300) n;
      create table t (id int primary key, v text);
      """;
  private static final String TALLY = "select v, count(*) from t group by v order by v";

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"greenplum, 6", "greenplum, 7", "adbpg, 6", "adbpg, 7"})
  void eachWriteModeDoesWhatItSays(String connector, int version) {
    StandIn database = new StandIn(connector, version).with(TABLES);
    for (String mode : List.of("insert", "copy")) {
      database.sql("truncate t");
      copy(database).writing("writeMode", mode).run().succeeded();
      assertThat(database.sql(TALLY)).isEqualTo("new|300");
    }
    database.sql("delete from t where id > 100; update t set v = 'old'");
    copy(database).writing("writeMode", "copy").run().failed("duplicate key");

    copy(database).writing("writeMode", "upsert", "conflictMode", "ignore").run().succeeded();
    assertThat(database.sql(TALLY)).isEqualTo("new|200\nold|100");

    database.sql("delete from t where id > 200");
    copy(database).writing("writeMode", "upsert", "conflictMode", "replace").run().succeeded();
    assertThat(database.sql(TALLY)).isEqualTo("new|300");
    assertThat(database.statements().stream().anyMatch(sql -> sql.contains("ON CONFLICT")))
        .isEqualTo(version == 7);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"greenplum, 6", "adbpg, 7"})
  void readsViewsConstantsExpressionsAndQueries(String connector, int version) {
    StandIn database =
        new StandIn(connector, version)
            .with(
                TABLES
                    + "create view few as select * from s where id < 3;create table wide (a int, b"
                    + " text, c int, d text, e numeric, f bool, g text)");

    JobBuilder.from(database, "few")
        .reading(
            "column",
            List.of("id", "'a,b'", "id + 10", "upper(v)", "2.3", "true", "null"),
            "splitPk",
            "id")
        .to(database, "wide")
        .channels(2)
        .run()
        .succeeded();
    Cli.Result overridden =
        JobBuilder.from(database, "no_such_table")
            .reading(
                "column", List.of("no_such_column"),
                "where", "1 = 0",
                "querySql", "select a.id, b.v || '!' from s a join few b using (id)")
            .to(database, "t")
            .run()
            .succeeded();

    assertThat(database.sql("select * from wide order by a"))
        .isEqualTo("1|a,b|11|NEW|2.3|t|NULL\n2|a,b|12|NEW|2.3|t|NULL");
    assertThat(database.sql(TALLY)).isEqualTo("new!|2");
    assertThat(overridden.all()).contains("querySql replaces it");
  }

  @Test
  void dataXNamesItsTableByFlatKeysAndChunJunByADataDirectUrl() {
    StandIn database =
        new StandIn("greenplum", 6)
            .with(TABLES + "create schema mart; create table mart.t (like t)");
    String url =
        "jdbc:pivotal:greenplum://127.0.0.1:"
            + database.port()
            + ";DatabaseName="
            + database.name();

    JobBuilder.from(database, "s")
        .reading("connection", List.of(object("jdbcUrl", url, "table", "s")))
        .writerNamed("adbpg")
        .writing(
            "username",
            TestDatabase.USER,
            "password",
            TestDatabase.PASSWORD,
            "host",
            "127.0.0.1",
            "port",
            "" + database.port(),
            "database",
            database.name(),
            "schema",
            "mart",
            "table",
            "t",
            "postSql",
            List.of("delete from @table where id = 1"),
            "column",
            List.of("*"))
        .run()
        .succeeded();

    assertThat(database.count("mart.t")).isEqualTo(299);
    assertThat(database.count("t")).isZero();
  }

  @Test
  void whatWouldBeIgnoredIsRefusedOffline() {
    Object connection = List.of(object("jdbcUrl", "jdbc:postgresql://127.0.0.1/d", "table", "t"));
    String url = "jdbc:pivotal:greenplum://127.0.0.1:5432";

    check("adbpg", "connection", connection, "host", "127.0.0.1").refused("host", "combined");
    check("adbpg", "connection", connection, "schema", "other").refused("schema", "combined");
    check("adbpg", "host", "127.0.0.1", "table", "t").refused("database", "is missing");
    check("adbpg", "host", "127.0.0.1:1", "database", "d", "table", "t").refused("without a port");
    check("greenplum", "connection", List.of(object("jdbcUrl", url, "table", "t")))
        .refused("DatabaseName=");
    check(
            "greenplum",
            "connection",
            List.of(object("jdbcUrl", url + ";DatabaseName=d;EncryptionMethod=SSL", "table", "t")))
        .refused("EncryptionMethod", "jdbc:postgresql:");
    for (String alias : List.of("gpdb", "adbpostgresql")) {
      check(alias, "connection", connection).succeeded();
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"greenplum", "adbpg"})
  void aSqlJobUpserts(String connector) {
    StandIn database = new StandIn(connector, 6).with(TABLES + "insert into t values (1, 'old')");
    String table =
        String.format(
            "CREATE TABLE %%s (id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' ="
                + " '%s-x', 'url' = '%s', 'schema' = 'public', 'table-name' = '%%1$s', 'username' ="
                + " '%s', 'password' = '%s');\n",
            connector, database.jdbcUrl(), TestDatabase.USER, TestDatabase.PASSWORD);
    String job = table.formatted("s") + table.formatted("t") + "INSERT INTO t SELECT * FROM s;";

    Cli.run("run", Cli.file(".sql", job)).succeeded();

    assertThat(database.sql(TALLY)).isEqualTo("new|300");
  }

  private static JobBuilder copy(StandIn database) {
    return JobBuilder.from(database, "s").to(database, "t");
  }

  private static Cli.Result check(String writer, Object... options) {
    JobBuilder job =
        JobBuilder.fromStream(
                "column", List.of(object("type", "long", "value", 1)), "sliceRecordCount", 1)
            .writerNamed(writer)
            .writing("column", List.of("*"))
            .writing(options);
    return Cli.run("check", "--offline", job.file());
  }
}
