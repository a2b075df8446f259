package io.chunjun.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.chunjun.connector.kit.MySql;
import io.chunjun.connector.kit.Server;
import io.chunjun.connector.kit.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class MySqlTransactionsTest extends TransactionsContract {
  @Override
  Server server() {
    return MySql.shared();
  }

  @Override
  String gtids() {
    return "@@global.gtid_executed";
  }

  @Test
  void compressedTransactions() {
    try (Following following = Following.after(server(), TABLE)) {
      String compressing = "set binlog_transaction_compression = ON;";
      List<String> lines =
          following.run(
              compressing
                  + "begin; insert into t values (1, repeat('x', 1000)); update t set a = 'b';"
                  + " commit; set binlog_transaction_compression_level_zstd = 19; insert into t"
                  + " select 2, repeat('y', 60000)");
      assertThat(lines)
          .containsExactly(
              "+I t 1|" + "x".repeat(1000),
              "-U t 1|" + "x".repeat(1000),
              "+U t 1|b",
              "+I t 2|" + "y".repeat(60_000));
      assertThat(following.eventsOfLastFile()).contains("Transaction_payload");
      following.stop();
      assertThat(following.run(compressing + "delete from t where id = 1"))
          .containsExactly("-D t 1|b");
    }
  }

  @Test
  void taggedGtids() {
    try (Following following = Following.after(server(), TABLE)) {
      String tagged = "set gtid_next = 'AUTOMATIC:nightly';";
      assertThat(following.run(tagged + "insert into t (id) values (1); flush binary logs"))
          .containsExactly("+I t 1|NULL");
      assertThat(following.start().run(tagged + "insert into t (id) values (2)"))
          .containsExactly("+I t 2|NULL");
    }
  }

  @Test
  void goesOnAtAReplicaByGtidsAndFollowsWithoutThem() {
    try (MySql replica = new MySql("--gtid-mode=ON", "--enforce-gtid-consistency=ON");
        Following following = Following.after(server(), TABLE)) {
      TestDatabase admin = replica.newDatabase();
      String name = following.db.name();
      following.run("insert into t (id) values (1)");
      admin.sql(
          "set sql_log_bin = 0; create database if not exists %1$s; use %1$s; %2$s set global gtid_purged = '+%3$s'"
              .formatted(name, TABLE, following.db.sql("select " + gtids())));
      admin.sql(
          "change replication source to source_host = '127.0.0.1', source_port = %d, source_user = '%s', source_password = '%s', source_auto_position = 1, source_ssl = 1; start replica"
              .formatted(server().port(), TestDatabase.USER, TestDatabase.PASSWORD));
      following.db.sql("insert into t (id) values (2)");
      await().atMost(Duration.ofMinutes(1)).until(() -> admin.count(name + ".t") == 1);
      String use = "use " + name + ";";
      admin.sql(use + "stop replica; reset replica all; insert into t (id) values (3)");
      String url = "jdbc:mysql://127.0.0.1:" + replica.port() + "/" + name;
      try (Following moved =
              new Following(admin, url, TestDatabase.USER, Map.of("gtid", true))
                  .from(following.recorder.task());
          Following plain = new Following(admin, url, TestDatabase.USER, Map.of())) {
        assertThat(moved.drain()).containsExactly("+I t 2|NULL", "+I t 3|NULL");
        moved.start().run(use + "flush binary logs");
        moved.stop();
        admin.sql(
            "set global gtid_mode = ON_PERMISSIVE; set global gtid_mode = OFF_PERMISSIVE; set"
                + " global gtid_mode = OFF");
        assertThatThrownBy(moved.log::check).hasMessageContaining("gtid_mode=ON");
        assertThat(moved.run(use + "insert into t (id) values (6)")).containsExactly("+I t 6|NULL");
        moved.stop();
        plain.log.check();
        assertThat(plain.start().run(use + "insert into t (id) values (4); flush binary logs"))
            .containsExactly("+I t 4|NULL");
        plain.stop();
        assertThat(plain.run(use + "alter table t drop a; insert into t values (5)"))
            .containsExactly("Altered t", "+I t 5");
      }
      admin.sql("set global enforce_gtid_consistency = OFF; drop database " + name);
      assertRolledBackRowsAreLeftOut(replica);
    }
  }
}
