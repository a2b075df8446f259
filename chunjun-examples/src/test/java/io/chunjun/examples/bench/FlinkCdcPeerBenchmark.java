package io.chunjun.examples.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

/** Shows that the peer drains a backlog from either server, before its speed is worth taking. */
class FlinkCdcPeerBenchmark {
  private static final String TABLE = "create table t (id int primary key, v varchar(20));";
  private static final String COLUMNS = "id INT, v STRING, PRIMARY KEY (id) NOT ENFORCED";
  private static final String CHANGES =
      "insert into t values (1, 'a'), (2, 'b'), (3, 'c'); update t set v = 'x' where id = 1; delete"
          + " from t where id = 2";

  private final TestDatabase target = Engine.POSTGRESQL.with(TABLE);

  @Test
  void fromMariaDb() {
    TestDatabase source = MariaDb.logging().newDatabase();
    String[] position = source.sql(TABLE + "show master status").split("\\|", -1);
    source.sql(CHANGES);
    drains(
        FlinkCdcPeer.fromBinlog(
            copy(source), position[0], Long.parseLong(position[1]), ZoneId.of("America/New_York")));
  }

  @Test
  void fromPostgres() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            TABLE
                + "alter table t replica identity full; create publication peer for table t; select"
                + " pg_create_logical_replication_slot('peer', 'pgoutput')");
    source.sql(CHANGES);
    drains(FlinkCdcPeer.fromSlot(copy(source), "peer", "peer"));
  }

  private FlinkCdcPeer.Copy copy(TestDatabase source) {
    return new FlinkCdcPeer.Copy(source, "t", COLUMNS, target);
  }

  private void drains(FlinkCdcPeer peer) {
    try (peer) {
      peer.until(() -> target.sql("select * from t order by id").equals("1|x\n3|c"));
      assertThat(peer.cpuTime()).isPositive();
    }
  }
}
