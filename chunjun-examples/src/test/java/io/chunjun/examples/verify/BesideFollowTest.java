package io.chunjun.examples.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chunjun.examples.Engine;
import io.chunjun.examples.follow.Mirror;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code verify} while {@code sync --follow} applies live writes. */
class BesideFollowTest {
  private static final String TABLE =
      "create table t (id int primary key, n int); insert into t values (1, 0), (2, 0), (3, 0), (4,"
          + " 0);";

  @ParameterizedTest
  @CsvSource({"MARIADB,POSTGRESQL", "POSTGRESQL,SQLITE"})
  @Tag("slow")
  void liveWritesRaiseNoAlarmAndAreNeverOverwritten(Engine from, Engine to) {
    try (Mirror mirror =
        new Mirror(
            from,
            to,
            TABLE
                + "create table bag (n int); insert into bag values (1);"
                + (from == Engine.POSTGRESQL ? "alter table bag replica identity full" : ""))) {
      mirror.start().live();
      mirror.target.sql(
          "update t set n = -1 where id = 1; delete from t where id = 2; insert into t values (-5,"
              + " 0); insert into bag values (-1)");
      AtomicBoolean isDone = new AtomicBoolean();
      AtomicInteger step = new AtomicInteger(10);
      CompletableFuture<Void> writes =
          CompletableFuture.runAsync(
              () ->
                  await()
                      .forever()
                      .pollInterval(Duration.ofMillis(10))
                      .until(
                          () -> {
                            mirror.source.sql(
                                "update t set n = n + 1 where id > 2 and id < 5; insert into t values (%d, 0); delete from t where id = %1$d - 3 and id > 9; insert into bag values (%1$d)"
                                    .formatted(step.incrementAndGet()));
                            return isDone.get();
                          }),
              task -> new Thread(task).start());
      try {
        Verified.of(mirror.source, mirror.target)
            .finds("changed t 1: n", "missing t 2", "extra t -5", "extra bag -1");
        Verified.of(mirror.source, mirror.target, "--repair").isEqual();
      } finally {
        isDone.set(true);
        writes.join();
      }

      mirror.catchUp().agree("select * from t order by id").agree("select * from bag order by n");
      assertThat(mirror.said()).doesNotContain("again, because");
    }
  }

  @Test
  void aChangeThatIsStillOnItsWayIsWaitedFor() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE)) {
      mirror.start("--map-table", "t=renamed").live().stop();
      mirror.source.sql("update t set n = 1 where id = 1");

      Verified.of(mirror.source, mirror.target, "--repair", "--wait", 0)
          .leaves("changed renamed 1: n")
          .says("stands still", "has not caught up");
      CompletableFuture<Verified> waiting =
          CompletableFuture.supplyAsync(
              () -> Verified.of(mirror.source, mirror.target, "--wait", 120),
              task -> new Thread(task).start());
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  mirror.target.count(
                          "pg_stat_activity where datname = current_database() and query ="
                              + " 'COMMIT'")
                      > 0);
      mirror.start("--map-table", "t=renamed");

      assertThat(waiting.join().isEqual().table("renamed").get("matched").asInt()).isEqualTo(8);
    }
  }

  @Test
  void aTableThatAnotherJobFollowsIsNotRepairedBehindItsBack() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE)) {
      mirror.start("--name", "night").live().stop();
      mirror.source.sql("update t set n = 1 where id = 1");

      Verified.of(mirror.source, mirror.target, "--repair").leaves("changed t 1: n").says("--name");

      mirror.reset("--name", "night").succeeded();
      Verified.of(mirror.source, mirror.target, "--repair").isEqual();
    }
  }

  /** The trigger keeps the repair's transaction open until the source has a newer version. */
  @Test
  @Tag("slow")
  void aChangeDuringTheRepairIsAppliedAfterIt() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE)) {
      mirror.start().live();
      mirror.target.sql(
          """
          update t set n = -1 where id = 1; create table gate (n int); create sequence entered;
          create function hold() returns trigger language plpgsql as $$ begin
            if nextval('entered') = 1 then
              while not exists (select from gate) loop perform pg_sleep(0.05); end loop;
            end if; return null; end $$;
          create trigger hold before update on t for each statement execute function hold()
          """);
      CompletableFuture<Verified> repair =
          CompletableFuture.supplyAsync(
              () -> Verified.of(mirror.source, mirror.target, "--repair"),
              task -> new Thread(task).start());
      mirror.shows("select is_called from entered", "t");

      mirror.source.sql("update t set n = 7 where id = 1");
      mirror.until(
          () ->
              mirror.target.count(
                      "pg_stat_activity where datname = current_database() and wait_event_type ="
                          + " 'Lock'")
                  > 0);
      mirror.target.sql("insert into gate values (1)");

      repair.join().isEqual();
      mirror.catchUp().shows("select n from t where id = 1", "7");
    }
  }

  /** The trigger stands in for another job that makes the entry a moment earlier. */
  @Test
  @Tag("slow")
  void aJobThatLosesTheRaceToRecordItsOriginsTriesAgain() {
    try (Mirror mirror = new Mirror(Engine.MARIADB, Engine.POSTGRESQL, TABLE)) {
      mirror.target.sql(
          """
          create table _chunjun_ledger (entry varchar(150) primary key, revision bigint, body text);
          create sequence tries;
          create function race() returns trigger language plpgsql as $$ begin
            if nextval('tries') = 1 then raise unique_violation; end if; return new; end $$;
          create trigger race before insert on _chunjun_ledger for each row when (new.entry = 'origins') execute function race()
          """);

      mirror.start().live().agree("select * from t order by id");

      assertThat(mirror.target.sql("select last_value from tries")).isEqualTo("2");
      assertThat(mirror.target.count("_chunjun_ledger where entry = 'origins'")).isOne();
    }
  }
}
