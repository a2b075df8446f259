package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The log itself, end to end: pitfalls M3 to M6, and G2 to G4. */
@Tag("slow")
class FollowLogTest {
  private static final String TABLE = "create table t (id int primary key, v varchar(2000));";
  private static final String ROWS = "select * from t order by id";
  private static final String OWN_SLOTS =
      " from pg_replication_slots where database = current_database()";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void m3ATransactionThatIsBrokenOffIsAppliedWhole(boolean gtid) {
    Object[] flags = {"--source-option", "gtid=" + gtid};
    try (Mirror mirror =
        new Mirror(
            Engine.MARIADB,
            Engine.POSTGRESQL,
            TABLE + "insert into t select seq, '' from seq_1_to_12000")) {
      mirror.start(flags).live();
      mirror.target.sql("alter table t add constraint gate check (id <> 11000 or v = '')");
      mirror.source.sql(
          "update t set v = repeat('x', 2000); flush logs; insert into t values (0, 'next')");
      mirror.result().failed("gate");
      assertThat(mirror.target.count("t where v <> ''")).isZero();

      mirror.target.sql("alter table t drop constraint gate");
      mirror.start(flags).agree("select count(*), sum(length(v)) from t");
    }
  }

  @Test
  void m4OnlyCommittedRowsArrive() {
    try (Mirror mirror =
        new Mirror(
            Engine.MARIADB,
            Engine.POSTGRESQL,
            TABLE + "create table plain (id int primary key) engine myisam")) {
      String later = "'" + mirror.source.name() + "'";
      mirror.start("--tables", "beat,t").live();
      mirror.change(
          "xa start 'm4'; insert into t values (1, 'a'); xa end 'm4'; xa prepare 'm4'; xa rollback"
              + " 'm4'");
      mirror.change(
          "begin; insert into t values (2, 'b'); savepoint s; insert into t values (3, 'c'); insert"
              + " into plain values (1); rollback to s; commit");
      mirror
          .change(
              "xa start "
                  + later
                  + "; insert into t values (4, 'd'); xa end "
                  + later
                  + "; xa prepare "
                  + later)
          .stop();
      assertThat(mirror.target.sql(ROWS)).isEqualTo("2|b");

      mirror.source.sql("xa commit " + later);
      mirror.start("--tables", "beat,t").shows(ROWS, "2|b\n4|d");
    }
  }

  @Test
  void m5AndM6NothingInTheLogIsSkipped() {
    try (MariaDb server = MariaDb.withLog()) {
      TestDatabase source = server.newDatabase();
      source.sql(TABLE + "create table busy (id int primary key); insert into t values (1, 'a')");
      try (Mirror mirror = new Mirror(source, Engine.POSTGRESQL.empty())) {
        mirror.start("--tables", "beat,t").live();
        mirror
            .change("set global log_bin_compress = on; insert into t values (2, repeat('x', 1000))")
            .agree(ROWS);
        mirror
            .change("set binlog_row_image = minimal; update t set id = 3 where id = 1")
            .agree(ROWS)
            .says("binlog_row_image")
            .live();

        String newest =
            source.sql(
                    "insert into busy values (1); flush logs; insert into busy values (2); show"
                        + " master status")
                .split("\\|")[0];
        mirror
            .until(
                () ->
                    Cli.runWith(Map.of("CHUNJUN_STATE_DIR", mirror.state().toString()), "status")
                        .out()
                        .contains(newest))
            .stop();
        purgeAllButTheNewest(source);
        mirror.start("--tables", "beat,t").catchUp();

        source.sql("set binlog_format = statement; delete from t where id = 2");
        mirror.result().failed("binlog_format");

        source.sql("insert into t values (4, 'd'); flush logs");
        purgeAllButTheNewest(source);
        mirror.start("--tables", "beat,t").result().failed("new snapshot", "--reload");
        mirror.start("--tables", "beat,t", "--reload", "*").live().agree(ROWS);
      }
    }
  }

  @Test
  void g2AndG3TheSlotFollowsTheTargetAndNeverLeadsIt() {
    try (Mirror mirror =
        new Mirror(Engine.POSTGRESQL, Engine.POSTGRESQL, TABLE + "create table busy (id int)")) {
      TestDatabase source = mirror.source;
      mirror.start("--tables", "beat,t").live();
      String written = source.sql("insert into busy values (1); select pg_current_wal_lsn()");
      mirror.until(
          () ->
              source
                  .sql("select confirmed_flush_lsn >= '" + written + "'" + OWN_SLOTS)
                  .equals("t"));

      mirror.target.sql("alter table t add constraint gate check (id <> 1)");
      String refused = source.sql("insert into t values (1, 'a'); select pg_current_wal_lsn()");
      mirror.result().failed("gate");
      assertThat(source.sql("select confirmed_flush_lsn < '" + refused + "'" + OWN_SLOTS))
          .isEqualTo("t");

      mirror.target.sql("alter table t drop constraint gate");
      mirror.start("--tables", "beat,t").agree(ROWS).stop();
      source.sql("insert into t values (2, 'first after the stop')");
      mirror.start("--tables", "beat,t").agree(ROWS).stop();

      mirror.reset().succeeded();
      assertThat(
              source.sql("select count(*)" + OWN_SLOTS + "; select count(*) from pg_publication"))
          .isEqualTo("0\n0");
      assertThat(mirror.target.count("t")).isEqualTo(2);
    }
  }

  @Test
  void g3ASlotThatWasDroppedIsAGap() {
    try (Mirror mirror = new Mirror(Engine.POSTGRESQL, Engine.MARIADB, TABLE)) {
      mirror.start().live().stop();
      await().until(() -> mirror.source.sql("select active" + OWN_SLOTS).equals("f"));
      String slot = mirror.source.sql("select slot_name" + OWN_SLOTS);
      mirror.source.sql(
          "select pg_drop_replication_slot('" + slot + "'); insert into t values (1, 'missed')");
      mirror.start().result().failed("new snapshot");

      mirror.source.sql("select pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
      mirror.start().result().failed("new snapshot");

      mirror.start("--reload", "*").live().agree(ROWS);
    }
  }

  @Test
  void wrongSettingsAndGrantsComeWithTheirStatements() {
    try (Postgres server =
        new Postgres("-c", "wal_level=replica", "-c", "max_replication_slots=0")) {
      TestDatabase source = server.newDatabase();
      source.sql(TABLE + "create role plain login password '" + TestDatabase.PASSWORD + "'");
      TestDatabase target = Engine.MARIADB.empty();

      Cli.run(
              "sync",
              source.url().replace(TestDatabase.USER + ":", "plain:"),
              target.url(),
              "--follow")
          .refused(
              "ALTER SYSTEM SET wal_level", "max_replication_slots", "ALTER ROLE", "GRANT CREATE");
      assertThat(target.sql("show tables")).isEmpty();
    }
  }

  @Test
  void g4PartitionsArriveUnderTheirParentsName() {
    try (Mirror mirror =
        new Mirror(
            Engine.POSTGRESQL,
            Engine.POSTGRESQL,
            "create table t (id int primary key, v text) partition by range (id);create table t_a"
                + " partition of t for values from (0) to (10); create table t_b partition of t for"
                + " values from (10) to (20)")) {
      mirror
          .start()
          .live()
          .change("insert into t values (1, 'a'), (2, 'b'); update t set id = 11 where id = 1");
      mirror
          .change(
              "create table t_c partition of t for values from (20) to (30); insert into t values"
                  + " (21, 'c')")
          .agree(ROWS);

      mirror.change("alter table t detach partition t_a").agree(ROWS);
    }
  }

  /** The server keeps a log for a moment after its last reader has gone. */
  private static void purgeAllButTheNewest(TestDatabase source) {
    String newest = source.sql("show master status").split("\\|")[0];
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                source
                        .sql("purge binary logs to '" + newest + "'; show binary logs")
                        .lines()
                        .count()
                    == 1);
  }
}
