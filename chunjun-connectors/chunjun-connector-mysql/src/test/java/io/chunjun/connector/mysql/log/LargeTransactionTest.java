package io.chunjun.connector.mysql.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.MariaDb;
import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.core.log.LogStart;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads in a process of its own, whose heap is far smaller than the transaction. */
@Tag("slow")
class LargeTransactionTest {
  private static final int ROWS = 5_000_000;
  private static final String TABLE =
      "create table t (id int primary key, n bigint, d decimal(12,2), at datetime(3), a"
          + " varchar(99), b varchar(20) charset latin1)";

  @Test
  void fiveMillionRowsPassInASmallHeap() {
    try (MariaDb server = MariaDb.withLog("--innodb-buffer-pool-size=1G");
        Following following = Following.after(server, TABLE)) {
      String start = following.log.readers().shown(following.log.end());
      following.db.sql(
          "insert into t select seq, seq * 7, seq / 100, now(3), repeat('x', 80), 'café' from"
              + " seq_1_to_"
              + ROWS);
      assertThat(read(following, start)).contains(ROWS + " changes");
    }
  }

  @Test
  void aBacklogOfSmallTransactionsPasses() {
    try (MariaDb server = MariaDb.withLog();
        Following following = Following.after(server, TABLE)) {
      String start = following.log.readers().shown(following.log.end());
      following.db.sql(
          "delimiter //\n"
              + "for i in 1..300000 do insert into t values (i, i * 7, i / 100, now(3), repeat('x',"
              + " 80), 'café'); end for //");
      assertThat(read(following, start)).contains("300000 changes");
    }
  }

  private static String read(Following following, String start) {
    ProcessBuilder reader =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx128m",
            "-cp",
            System.getProperty("java.class.path"),
            LargeTransactionTest.class.getName(),
            following.db.jdbcUrl(),
            start);
    String output = Programs.run(reader, "").orThrow();
    System.out.println(output);

    return output;
  }

  /** Takes a URL and a position. */
  public static void main(String[] arguments) {
    try (Following following = new Following(null, arguments[0], TestDatabase.USER, Map.of())) {
      following.startAt(new LogStart.At(arguments[1]));
      long began = System.nanoTime();
      Tally tally = new Tally();
      tally.poll(following.reader(), () -> tally.caughtUp);
      System.out.println(
          tally.changes + " changes in " + (System.nanoTime() - began) / 1_000_000 + " ms");
    }
  }
}
