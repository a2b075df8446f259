package io.chunjun.examples.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.Postgres;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Background;
import io.chunjun.examples.Cli;
import io.chunjun.examples.Engine;
import io.chunjun.examples.Sql;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL jobs that start at a position of the log. */
@Tag("slow")
class LogStartsTest {
  private static final String TABLE = "create table t (id int primary key, v varchar(9));";
  private static final String COLUMNS = "id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED";
  private static final String EARLIER = "insert into t values (1, 'earlier')";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void atAFilesOffsetOrAfterAGtid(boolean byGtid) {
    TestDatabase source = Log.BINLOG.with(TABLE + EARLIER);
    String[] status = source.sql("show master status").split("\\|");
    Object[] start =
        byGtid
            ? new Object[] {"gtid", source.sql("select @@gtid_binlog_pos")}
            : new Object[] {"journal-name", status[0], "position", status[1]};

    assertGetsOnlyTheLaterRow(Log.BINLOG, source, start);
  }

  @Test
  void atAnLsn() {
    // Other slots that lag would keep the server from telling that the table is as it was.
    try (Postgres server = new Postgres()) {
      TestDatabase source = server.newDatabase();
      source.sql(TABLE + "create publication own for table t");
      String slot = "own_" + source.name();
      source.sql("select pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
      source.sql(EARLIER);

      assertGetsOnlyTheLaterRow(
          Log.PGWAL,
          source,
          "slot-name",
          slot,
          "publication",
          "own",
          "lsn",
          source.sql("select pg_current_wal_lsn()"));
    }
  }

  /** Pitfall M3: checkpoints come many times while the transaction is read. */
  @ParameterizedTest
  @EnumSource
  void aKillInsideATransactionLosesAndDoublesNoRow(Log log) {
    TestDatabase source = log.with(TABLE + EARLIER);
    TestDatabase target = Engine.POSTGRESQL.with("create table t (id int, v text)");
    Path job =
        Sql.file(
            "SET 'execution.checkpointing.interval' = '50ms'",
            log.table("id INT, v STRING", source, "cat", "insert", "snapshot", true),
            Sql.table("o", "id INT, v STRING", target, "t"),
            "INSERT INTO o SELECT * FROM changes");
    int rows = 400_000;
    try (Background first = new Background("run", job)) {
      first.until(() -> target.count("t") == 1);
      source.sql("insert into t select seq + 1, 'a' from " + log.numbers(rows));
      first.until(() -> target.count("t") > 1);
    }
    source.sql("insert into t values (0, 'last')");
    try (Background second = new Background("run", job)) {
      second.until(() -> target.count("t where id = 0") == 1);
    }
    assertThat(target.sql("select count(*), count(distinct id) from t"))
        .isEqualTo((rows + 2) + "|" + (rows + 2));
    await().until(() -> Cli.run("reset", job).exit() == 0);
  }

  private static void assertGetsOnlyTheLaterRow(Log log, TestDatabase source, Object... start) {
    source.sql("insert into t values (2, 'later')");
    TestDatabase target = Engine.POSTGRESQL.with(TABLE);
    Path job =
        Sql.file(
            log.table(COLUMNS, source, start),
            Sql.table("o", COLUMNS, target, "t"),
            "INSERT INTO o SELECT * FROM changes");
    try (Running run = new Running(job)) {
      run.untilRows(target, "select * from t", "2|later");
    }
  }
}
