package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Postgres;
import io.chunjun.examples.Engine;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each way to start without a copy, and the write policies into each engine. */
@Tag("slow")
class FollowStartsTest {
  private static final String TABLE =
      "create table t (id int primary key, v varchar(20)); insert into t values (1, 'old');";
  private static final String LATER = "insert into t values (2, 'later')";

  @ParameterizedTest
  @MethodSource(Routes.ACROSS)
  void fromNowOnlyLaterChangesArriveButAnAddedTableIsCopied(Engine from, Engine to) {
    try (Mirror mirror = new Mirror(from, to, TABLE + TABLE.replace(" t ", " u "))) {
      mirror.start("--start", "now", "--tables", "beat,t").shows("select count(*) from t", "0");
      mirror.change(LATER).shows("select * from t", "2|later").stop();

      mirror.start("--start", "now", "--tables", "beat,t,u").shows("select * from u", "1|old");
    }
  }

  @Test
  void fromAGtid() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE)) {
      String gtid = mirror.source.sql("select @@gtid_binlog_pos");
      mirror.source.sql(LATER);

      mirror.start("--start", gtid).catchUp().shows("select * from t", "2|later");
    }
  }

  @Test
  void fromATime() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE)) {
      Instant next = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
      await().until(() -> Instant.now().isAfter(next));
      mirror.source.sql(LATER);

      mirror.start("--start", next).catchUp().shows("select * from t", "2|later");
    }
  }

  @Test
  void fromAnLsn() {
    // Other slots that lag would keep the server from telling that the table is as it was.
    try (Postgres server = new Postgres();
        Mirror mirror = new Mirror(server.newDatabase(), Engine.MARIADB.empty())) {
      mirror.source.sql(TABLE);
      String slot = "own_" + mirror.source.name();
      mirror.source.sql("create publication own for table t, beat");
      mirror.source.sql("select pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
      mirror.source.sql("insert into t values (3, 'skipped')");
      String lsn = mirror.source.sql("select pg_current_wal_lsn()");
      mirror.source.sql(LATER);

      mirror
          .start(
              "--start",
              lsn,
              "--source-option",
              "slotName=" + slot,
              "--source-option",
              "publication=own")
          .catchUp()
          .shows("select * from t", "2|later")
          .stop();
      await()
          .until(
              () ->
                  mirror.source.attempt("select pg_drop_replication_slot('" + slot + "')").exit()
                      == 0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB, update, insert, 1|new;2|changed;3|same",
    "MARIADB, ignore, ignore, 1|theirs;3|same",
    "SQLITE, update, ignore, 1|new;3|same",
    "SQLITE, ignore, insert, 1|theirs;2|changed;3|same"
  })
  void theWritePoliciesHoldInEachTarget(
      Engine to, String onConflict, String onMissing, String expected) {
    String table =
        "create table t (id int primary key, v varchar(20)); insert into t values (2, 'a'), (3,"
            + " 'b')";
    try (Mirror mirror = new Mirror(Engine.POSTGRESQL, to, table)) {
      mirror.start("--on-conflict", onConflict, "--on-missing", onMissing).live();
      mirror.until(
          () ->
              mirror
                      .target
                      .attempt("delete from t; insert into t values (1, 'theirs'), (3, 'same')")
                      .exit()
                  == 0);
      mirror.change(
          "insert into t values (1, 'new'); update t set v = 'changed' where id = 2; update t set v"
              + " = 'same' where id = 3");

      mirror.shows("select * from t order by id", expected.replace(';', '\n'));
    }
  }

  /** The halves of pitfalls T3, T8, T9, T10 and T12 in which the target cannot hold the value. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          POSTGRESQL | numeric     | MARIADB    | decimal(9, 2) | 0.00000000000000000000123
          POSTGRESQL | date        | MARIADB    | date          | '0044-03-15 BC'
          MARIADB    | time(6)     | POSTGRESQL | time          | '838:59:59'
          POSTGRESQL | float8      | MARIADB    | double        | 'NaN'
          MARIADB    | varchar(9)  | POSTGRESQL | text          | concat('a', char(0), 'b')
          """)
  void aValueThatDoesNotFitStopsTheJob(
      Engine from, String type, Engine to, String narrow, String value) {
    String table = "create table t (id int primary key, v %s)";
    try (Mirror mirror =
        new Mirror(from.logging(table.formatted(type)), to.with(table.formatted(narrow)))) {
      mirror.start().live().source.sql("insert into t values (1, " + value + ")");

      mirror.result().failed("Table t cannot take a row");
      assertThat(mirror.target.count("t")).isZero();
    }
  }
}
