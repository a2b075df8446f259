package io.chunjun.examples.flinkcdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Sql;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code postgres-cdc} into our sinks. */
class PostgresCdcTest {
  private static final String TABLE = "create table t (id int primary key, v text);";
  private static final String FULL = "alter table t replica identity full;";
  private static final String COLUMNS = "id INT, v STRING";
  private static final String ALL = "select * from t order by id";

  @Test
  @Tag("slow")
  void valuesArriveThroughAKillAndATruncateEndsTheJob() throws IOException {
    String table =
        """
        create type mood as enum ('up', 'down');
        create table t (id int primary key, big text, n numeric, m numeric(9,2) default 7, d date, at timestamp,
          z timestamptz, clock time, f real, b bytea, j jsonb, u uuid, e mood, c char(3), ok bool);
        alter table t alter big set storage external;
        """;
    String rows =
        """
        insert into t values
          (%1$d1, repeat(md5('x'), 400), 0.00000000000000000000123, null, '0001-01-01', '1969-12-31 23:59:59.999999',
            '2024-11-03 05:30Z', '12:00:00.125', 1234567, '\\x00ff', '{"a": 1.10}', md5('u')::uuid, 'up', 'a', true),
          (%1$d2, '😀', 'NaN', -0.5, '9999-12-31', '0099-03-10 02:30:00', '2024-11-03 06:30:00.000001Z', null, 0.1,
            '', 'null', null, null, '', false);
        """;
    String columns =
        "id INT, big STRING, n STRING, m DECIMAL(9, 2), d DATE, `at` TIMESTAMP(6), z"
            + " TIMESTAMP_LTZ(6), clock STRING, f FLOAT, b BYTES, j STRING, u STRING, e STRING, c"
            + " STRING, ok BOOLEAN";
    TestDatabase source =
        Engine.POSTGRESQL.with(
            table
                + FULL
                + rows.formatted(1)
                + "create table keyless (a int); insert into keyless values (1)");
    TestDatabase target = Engine.POSTGRESQL.with(table);
    Path job = CdcJobs.copy(columns, source, target);

    try (Background first = CdcJobs.start(job)) {
      CdcJobs.converges(first, source, target, ALL);
      source.sql(
          rows.formatted(2) + "update t set ok = false where id = 11; update keyless set a = 2");
      CdcJobs.converges(first, source, target, ALL);
      source.sql("update t set id = 5 where id = 21; delete from t where id = 12");
    }
    source.sql(rows.formatted(3) + "update t set m = 1 where id = 5");
    try (Background second = CdcJobs.start(job)) {
      CdcJobs.converges(second, source, target, ALL);
      source.sql("truncate t");
      second.result().failed("the TRUNCATE of t", "--fresh");
    }
    assertThat(target.count("t")).isEqualTo(5);
    CdcJobs.assertNoPasswordInLogs();
    Cli.run("reset", job).succeeded();
    assertThat(source.count("pg_replication_slots where database = current_database()")).isZero();
    assertThat(source.count("pg_publication")).isZero();
  }

  /** The driver moves an idle slot past the checkpoint, and that is no gap. */
  @Test
  @Tag("slow")
  void anIdleSlotMovesAndOneThatWasMadeAgainIsNoticed() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            TABLE + FULL + "create table busy (a int); insert into t values (0, 'a')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Path job =
        CdcJobs.copy(
            COLUMNS,
            source,
            target,
            "heartbeat.interval.ms",
            500,
            "debezium.status.update.interval.ms",
            100);
    String slot = "pg_replication_slots where slot_name = '" + CdcJobs.slot(source) + "'";

    for (int round = 1; round <= 3; round++) {
      try (Background run = CdcJobs.start(job)) {
        CdcJobs.converges(run, source, target, ALL);
        String written =
            source.sql("insert into busy values (1); select pg_current_wal_insert_lsn()");
        run.until(() -> source.count(slot + " and confirmed_flush_lsn > '" + written + "'") == 1);
      }
      source.sql("insert into t values (" + round + ", 'while down')");
    }
    await().until(() -> source.count(slot + " and active") == 0);
    source.sql("select pg_drop_replication_slot(slot_name) from " + slot);
    source.sql(
        "select pg_create_logical_replication_slot('" + CdcJobs.slot(source) + "', 'pgoutput')");

    try (Background run = CdcJobs.start(job)) {
      run.result().failed("was made again", "--fresh");
    }
    try (Background run = CdcJobs.start(job, "--fresh")) {
      CdcJobs.converges(run, source, target, ALL);
    }
  }

  @Test
  @Tag("slow")
  void aTableThatAppearsEndsTheJobUntilItStartsAfresh() {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + FULL + "insert into t values (1, 'a')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Path job = CdcJobs.copy(COLUMNS, source, target, "table-name", "t.*");

    try (Background run = CdcJobs.start(job)) {
      CdcJobs.converges(run, source, target, ALL);
      source.sql((TABLE + FULL + "insert into t values (2, 'b')").replace(" t ", " t2 "));
      run.result().failed("public.t2 is not in the publication", "--fresh");
    }
    try (Background run = CdcJobs.start(job, "--fresh")) {
      CdcJobs.shows(run, target, ALL, "1|a\n2|b");
    }
  }

  @Test
  void aResetLeavesWhatTheJobHasNeverUsed() {
    TestDatabase source =
        Engine.POSTGRESQL.with(TABLE + FULL + "create publication own for table t");
    source.sql(
        "select pg_create_logical_replication_slot('" + CdcJobs.slot(source) + "', 'pgoutput')");

    Cli.run(
            "reset",
            CdcJobs.copy(
                COLUMNS, source, Engine.POSTGRESQL.with(TABLE), "debezium.publication.name", "own"))
        .succeeded();

    assertThat(source.count("pg_replication_slots where database = current_database()")).isOne();
    assertThat(source.count("pg_publication")).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select 1 | REPLICA IDENTITY FULL
          alter table t drop constraint t_pkey, replica identity full | has no primary key
          alter table t replica identity full; create table heir () inherits (t) | partitions or heirs
          alter table t alter v type int[] using null, replica identity full | column public.t.v
          alter table t drop v, add w int, replica identity full | has no column "v"
          alter table t replica identity full; create publication some_of for table t with (publish = insert) | lacks changes of public.t
          """)
  void whatWouldLoseRowsIsRefused(String change, String cause) {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + change);
    Path job =
        CdcJobs.copy(
            COLUMNS, source, Engine.POSTGRESQL.with(TABLE), "debezium.publication.name", "some_of");
    Cli.run("run", job).refused(cause);
    assertThat(
            source.sql(
                "select count(*) from pg_replication_slots where database = current_database()"))
        .isEqualTo("0");
  }

  @ParameterizedTest
  @CsvSource({
    "debezium.publication.autocreate.mode, all_tables, pgwal-x",
    "debezium.event.processing.failure.handling.mode, skip, pgwal-x",
    "scan.startup.mode, latest-offset, pgwal-x",
    "decoding.plugin.name, wal2json, pgoutput",
    "slot-name, x, slot.name"
  })
  void anUnsafeOptionIsRefusedWithoutAServer(String key, String value, String remedy) {
    TestDatabase database = Engine.POSTGRESQL.empty();
    Cli.run("check", CdcJobs.copy(COLUMNS, database, database, key, value))
        .refused("s." + key, remedy);
  }

  @Test
  @Tag("slow")
  void killsDuringTheSnapshotLoseNothingAndALostSlotIsNoticed() {
    String table = "create table t (id text primary key, v text);";
    TestDatabase source =
        Engine.POSTGRESQL.with(
            table + FULL + "insert into t select md5(i::text), i from generate_series(1, 30000) i");
    TestDatabase target = Engine.POSTGRESQL.with(table);
    Path job =
        CdcJobs.copy(
            "id STRING, v STRING", source, target, "scan.incremental.snapshot.chunk.size", 500);
    String sum = "select count(*), md5(string_agg(id || v, '' order by id)) from t";
    for (int round = 1; round <= 3; round++) {
      long enough = round * 3_000L;
      try (Background run = CdcJobs.start(job, "--parallelism", 2)) {
        run.until(() -> target.count("t") > enough);
      }
      source.sql(
          "delete from t where id like '_%1$d0%%'; update t set id = 'x' || id, v = v || '!' where id like '__%1$d%%'"
              .formatted(round));
    }
    try (Background run = CdcJobs.start(job, "--parallelism", 2)) {
      CdcJobs.converges(run, source, target, sum);
    }
    await()
        .until(
            () ->
                source
                        .attempt("select pg_drop_replication_slot('" + CdcJobs.slot(source) + "')")
                        .exit()
                    == 0);
    try (Background run = CdcJobs.start(job)) {
      run.result().failed("is gone", "--fresh");
    }
    assertThat(source.count("pg_replication_slots where database = current_database()")).isZero();
  }

  @Test
  @Tag("slow")
  void aQueryCountsEachRowOnceAndAValueThatDoesNotFitEndsTheJob() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table t (id int primary key, v bigint);"
                + FULL
                + "insert into t values (1, 1), (2, 1), (3, 2)");
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int primary key, n bigint)");
    Path job =
        Sql.file(
            CdcJobs.source(
                "id INT, v INT" + CdcJobs.KEY, source, "debezium.skipped.operations", "t"),
            Sql.table("o", "id INT, n BIGINT" + CdcJobs.KEY, target, "t"),
            "INSERT INTO o SELECT v, COUNT(*) FROM s GROUP BY v");
    try (Background run = CdcJobs.start(job)) {
      CdcJobs.shows(run, target, ALL, "1|2\n2|1");
      source.sql("update t set v = 1 where id = 3; truncate t; insert into t values (4, 5)");
      CdcJobs.shows(run, target, ALL, "1|3\n5|1");
      source.sql("insert into t values (5, 5000000000)");
      run.result().failed("column t.v cannot be read as INT");
    }
  }

  @Test
  @Tag("slow")
  void changesCanBeAppendedWithTheirMetadataThroughAnOutage() {
    try (Postgres server = new Postgres()) {
      TestDatabase source = server.newDatabase();
      source.sql(TABLE + FULL + "insert into t values (1, 'a')");
      TestDatabase target =
          Engine.POSTGRESQL.with("create table t (k text, place text, id int, v text)");
      Path job =
          Sql.file(
              CdcJobs.source(
                  "row_kind STRING METADATA, table_name STRING METADATA, " + COLUMNS,
                  source,
                  "scan.read-changelog-as-append-only.enabled",
                  true),
              Sql.table("o", "k STRING, place STRING, " + COLUMNS, target, "t"),
              "INSERT INTO o SELECT * FROM s");
      String log = "select * from t order by ascii(k), 1, 4";
      try (Background run = CdcJobs.start(job)) {
        CdcJobs.shows(run, target, log, "+I|t|1|a");
        server.kill();
        server.restart();
        source.sql("update t set v = 'b'; delete from t");
        CdcJobs.shows(run, target, log, "+I|t|1|a\n+U|t|1|b\n-D|t|1|b\n-U|t|1|a");
      }
    }
  }

  @Test
  @Tag("slow")
  void aJobForOtherTablesLeavesTheSlotOfItsNameAlone() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            TABLE
                + FULL
                + (TABLE + FULL).replace("table t ", "table u ")
                + "insert into t values (0, 'a')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    try (Background run = CdcJobs.start(CdcJobs.copy(COLUMNS, source, target))) {
      CdcJobs.converges(run, source, target, ALL);
    }

    Cli.run("run", CdcJobs.copy(COLUMNS, source, Engine.POSTGRESQL.with(TABLE), "table-name", "u"))
        .refused("another slot.name");

    assertThat(
            source.count("pg_replication_slots where slot_name = '" + CdcJobs.slot(source) + "'"))
        .isOne();
  }

  @Test
  @Tag("slow")
  void aTableThatLosesItsIdentityStaysWritableWhileTheJobIsDown() {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + FULL + "insert into t values (1, 'a')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Path job = CdcJobs.copy(COLUMNS, source, target);
    try (Background run = CdcJobs.start(job)) {
      CdcJobs.converges(run, source, target, ALL);
    }
    source.sql("alter table t replica identity nothing; update t set v = 'b';" + FULL);
    try (Background run = CdcJobs.start(job)) {
      run.result().failed("public.t", "--fresh");
    }
    Cli.run("reset", job).succeeded();
    assertThat(source.count("pg_event_trigger")).isZero();
  }

  @Test
  void aUserWhoCannotProtectTheWritesMustWaiveThat() {
    TestDatabase source = Engine.POSTGRESQL.with(TABLE + FULL);
    String user = "owner_" + source.name();
    source.sql(
        "create role %1$s login replication password '%2$s'; alter table t owner to %1$s"
            .formatted(user, TestDatabase.PASSWORD));
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Cli.run("check", CdcJobs.copy(COLUMNS, source, target, "username", user))
        .refused("CREATE EVENT TRIGGER", "'protect-writes' = 'false'");
    Cli.run(
            "check",
            CdcJobs.copy(COLUMNS, source, target, "username", user, "protect-writes", false))
        .succeeded();
  }
}
