package io.chunjun.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Server;
import io.chunjun.connector.kit.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MariaDbTransactionsTest extends TransactionsContract {
  @Override
  Server server() {
    return MariaDb.logging();
  }

  @Override
  String gtids() {
    return "@@gtid_binlog_pos";
  }

  @Test
  void rolledBackRowsAreLeftOut() {
    assertThat(assertRolledBackRowsAreLeftOut(server())).contains("ROLLBACK TO");
  }

  @Test
  void aResetLogIsNoticedEvenWhereItHasGrownAgain() {
    try (Following following = Following.after(server(), "reset master;" + TABLE)) {
      following.run("insert into t (id) values (1)");
      following.stop();
      long second = Instant.now().getEpochSecond();
      await()
          .until(
              () ->
                  Instant.now().getEpochSecond() > second
                      && following.db.attempt("drop table if exists t; reset master").exit() == 0);
      following.db.sql(TABLE + "insert into t (id) values (1); insert into t (id) values (2)");
      assertThatThrownBy(following::drain).hasMessageContainingAll("reset", "new snapshot");
    }
  }

  @Test
  void anIncidentFails() {
    try (Following following =
        Following.after(server(), "create table m (id int primary key, a text) engine = MyISAM")) {
      following.db.sql(
          "set global max_binlog_stmt_cache_size = 4096, global binlog_stmt_cache_size = 4096");
      following.db.attempt("insert into m select seq, repeat('x', 1000) from seq_1_to_100");
      following.db.sql(
          "set global max_binlog_stmt_cache_size = default, global binlog_stmt_cache_size ="
              + " default");
      assertThatThrownBy(following::drain)
          .hasMessageContainingAll("incident", "max_binlog_stmt_cache_size");
    }
  }

  @Test
  void aSecondReaderWithTheSameIdIsNamed() {
    TestDatabase db = server().newDatabase();
    try (Following first =
            new Following(db, db.jdbcUrl(), TestDatabase.USER, Map.of("serverId", 77));
        Following second =
            new Following(db, db.jdbcUrl(), TestDatabase.USER, Map.of("serverId", 77))) {
      first.start().drain();
      second.start().drain();
      assertThatThrownBy(() -> new Tally().poll(first.reader(), () -> false))
          .hasMessageContaining("serverId");
    }
  }

  @Test
  void theLogConnectionDemandsTheTlsOfTheUrl() {
    try (Following plain = Following.after(server(), TABLE);
        Following secure =
            new Following(
                plain.db, plain.db.jdbcUrl() + "?sslMode=REQUIRED", TestDatabase.USER, Map.of())) {
      secure.from(plain.recorder.task());
      assertThatThrownBy(() -> secure.reader().poll(secure.recorder))
          .hasMessageContaining("ssl not enabled");
    }
  }

  @Test
  void aStalledCallerLosesNothing() {
    TestDatabase db = server().newDatabase();
    db.sql(TABLE + "set global net_write_timeout = 1");
    try (Following following =
        new Following(db, db.jdbcUrl() + "?socketTimeout=1000", TestDatabase.USER, Map.of())) {
      following.start().drain();
      db.sql("insert into t select seq, repeat('x', 10000) from seq_1_to_3000");
      await()
          .during(Duration.ofMillis(2200))
          .until(
              () ->
                  db.count(
                          "information_schema.processlist where command like 'Binlog%' and state"
                              + " like 'Writing%'")
                      == 1);
      Tally tally = new Tally();
      tally.poll(following.reader(), () -> tally.changes == 3000);
    } finally {
      db.sql("set global net_write_timeout = default");
    }
  }
}
