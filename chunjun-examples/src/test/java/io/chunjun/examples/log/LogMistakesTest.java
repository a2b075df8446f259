package io.chunjun.examples.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs with a log that cannot be right, and what the command line says of its readers. */
class LogMistakesTest {
  private static final TestDatabase SOURCE =
      Log.BINLOG.with("create table orders (id int primary key, v int)");

  static Stream<Arguments> wrongOptions() {
    return Stream.of(
        Arguments.of("cat", "insert,upsert", "unknown kind of change"),
        Arguments.of("table", List.of("t_(0"), "is no regular expression"),
        Arguments.of("table", List.of("order"), "There is no table \"order\""),
        Arguments.of("port", 1, "is another server than the URL's"),
        Arguments.of("schema", "other", "is not the URL's database"),
        Arguments.of("start", Map.of("position", 9), "needs journal-name"),
        Arguments.of("start", Map.of("timestamp", 1_700_000_000), "not seconds"),
        Arguments.of("passOver", "truncate,drop", "drop-table"),
        Arguments.of("column", List.of("after_w"), "gives no field \"after_w\""));
  }

  @ParameterizedTest
  @MethodSource
  void wrongOptions(String option, Object value, String cause) {
    Log.BINLOG.job(SOURCE, "orders").reading(option, value).run().refused(cause);
  }

  @Test
  void chunJunsOwnSpellingsAreTaken() {
    int port = MariaDb.logging().port();
    Path binlog =
        Log.BINLOG
            .job(SOURCE)
            .reading(
                "jdbcUrl",
                SOURCE.jdbcUrl() + "?useSSL=false",
                "schema",
                SOURCE.name(),
                "host",
                "localhost",
                "port",
                port,
                "start",
                Map.of(),
                "splitUpdate",
                true,
                "isGTIDMode",
                false,
                "slaveId",
                77,
                "bufferSize",
                256,
                "connectTimeOut",
                60_000)
            .file();
    TestDatabase source = Log.PGWAL.with("create table t (id int primary key)");
    Path pgwal =
        Log.PGWAL
            .job(source, "public.t")
            .reading(
                "url",
                source.jdbcUrl() + "?useUnicode=true&characterEncoding=utf8",
                "databaseName",
                source.name(),
                "temporary",
                false,
                "allowCreateSlot",
                true,
                "statusInterval",
                10,
                "lsn",
                0,
                "pavingData",
                true)
            .setting("restore", Map.of("isRestore", true, "isStream", true))
            .file();
    Path sql =
        Sql.file(
            Log.BINLOG.table(
                "id BIGINT",
                SOURCE,
                "table",
                SOURCE.name() + ".orders",
                "host",
                "127.0.0.1",
                "port",
                port,
                "cat",
                "insert,delete,update",
                "timestamp-format.standard",
                "SQL",
                "is-gtid-mode",
                false,
                "query-time-out",
                300_000),
            Sql.printed("shown", "id BIGINT"),
            "INSERT INTO shown SELECT * FROM changes");

    assertThat(Cli.run("check", binlog, pgwal, sql).succeeded().out())
        .contains("bufferSize: has no effect", "timestamp-format.standard: has no effect");
  }

  @Test
  void aSnapshotIsOfNow() {
    Log.BINLOG
        .job(SOURCE)
        .reading("snapshot", true, "start", Map.of("journalName", "binlog.000001"))
        .run()
        .refused("snapshot: cannot be taken at an earlier position");
  }

  @Test
  void aTargetThatCannotApplyChangesIsRefused() {
    TestDatabase target =
        Engine.POSTGRESQL.with(
            "create table loose (id int unique, v int); create table t (id int primary key, v"
                + " int)");
    JobBuilder job = Log.BINLOG.job(SOURCE, "orders");
    job.to(target, "t").run().refused("no field \"id\"", "set split to true");
    job.reading("split", true).to(target, "loose").run().refused("cannot apply", "no primary key");
    job.to(target, "t").writing("writeMode", "ignore").run().refused("would miss a log's updates");
    assertThat(target.sql("select count(*) from pg_tables where tablename like '\\_chunjun%'"))
        .isEqualTo("0");
  }

  @Test
  void theReadersHaveNoWriters() {
    assertThat(Cli.run("connectors", "binlogsource").succeeded().out())
        .contains("binlogreader", "pavingData")
        .doesNotContain("binlogwriter");
    Cli.run("init", "stream", "pgwal").refused("pgwal only reads", "postgresqlwriter");
    JobBuilder.fromStream("column", List.of("a")).writerNamed("binlog").run().refused("only reads");
    Sql.run(Log.BINLOG.table("id INT", SOURCE), "INSERT INTO changes VALUES (1)")
        .refused("binlog-x only reads");
  }

  @ParameterizedTest
  @ValueSource(strings = {"binlog", "pgwal"})
  void theTemplateIsAValidJob(String reader) {
    Path job = Cli.file(".json", Cli.run("init", reader, "stream").succeeded().out());
    Cli.run("check", "--offline", job, "-p", "password=Unu5ed").succeeded();
  }
}
