package io.chunjun.connector.postgresql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.chunjun.connector.kit.LogRecorder;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.core.error.OutageException;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.log.LogReader;
import io.chunjun.core.log.LogStart;
import io.chunjun.core.log.TableFilter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The slot's position, its life, and whose it is. */
class LogSlotTest extends LogFixture {
  private static final String TABLE = "create table t (id int primary key);";

  @Test
  void aRestartNeitherDropsNorRepeatsAChange() {
    follow(TABLE);
    db.sql("insert into t values (1)");
    assertThat(recorder.take(reader, 1)).containsExactly("+I t 1");
    reader.acknowledge(recorder.task().position());
    reopen();

    assertThat(after("insert into t values (2)")).containsExactly("+I t 2");
  }

  @Test
  void theSlotMovesJustAsFarAsItIsAcknowledged() {
    follow(TABLE + "create schema other; create table other.busy (n int)");
    String first = confirmed();
    assertThat(after("insert into other.busy values (1)")).isEmpty();
    String acknowledged = recorder.task().position();
    assertThat(acknowledged).isNotEqualTo(first);

    reader.acknowledge(acknowledged);
    until(() -> confirmed().equals(acknowledged));
    assertThat(after("insert into t values (1); insert into other.busy values (2)")).hasSize(1);
    reader.close();

    assertThat(confirmed()).isEqualTo(acknowledged);
  }

  @Test
  void aSlotThatIsGoneOrMadeAgainIsAGap() {
    follow(TABLE);
    db.sql("insert into t values (1); select pg_drop_replication_slot('" + job + "')");
    assertThatThrownBy(this::drain)
        .isExactlyInstanceOf(JobFailedException.class)
        .hasMessageContainingAll("gap", "does not exist", "--reload '*'", "--fresh");

    db.sql("select pg_create_logical_replication_slot('" + job + "', 'pgoutput')");
    reopen();
    assertThatThrownBy(this::drain).hasMessageContainingAll("gap", "made again");
    assertThat(confirmed()).isNotEmpty();
  }

  @Test
  void aDroppedPublicationIsAGap() {
    follow(TABLE);

    assertThatThrownBy(() -> after("drop publication " + job))
        .hasMessageContainingAll("gap", "publication");
  }

  @Test
  void aReaderThatIsThrownOutHasAnOutage() {
    follow(TABLE);
    drain();
    db.sql(
        "select pg_terminate_backend(active_pid) from pg_replication_slots where database ="
            + " current_database()");

    assertThatThrownBy(() -> recorder.take(reader, 1)).isInstanceOf(OutageException.class);
    reopen();
    assertThat(after("insert into t values (1)")).containsExactly("+I t 1");
  }

  @Test
  @Tag("slow")
  void aSlotInUseIsNeitherReadNorDropped() {
    follow(TABLE);
    drain();
    LogReader second = closedLater(log.readers().open(recorder.task()));

    assertThatThrownBy(() -> second.poll(recorder))
        .isInstanceOf(OutageException.class)
        .hasMessageContaining("in use");
    assertThatThrownBy(log::drop)
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("in use");
    assertThat(published()).isEqualTo("t");
  }

  @Test
  @Tag("slow")
  void aCallerMayStayAwayLongerThanTheServerWaits() {
    follow(TABLE + "alter database " + db.name() + " set wal_sender_timeout = '2s'");
    drain();
    String left = db.sql("insert into t select generate_series(1, 200000); select now()");

    until(
        () ->
            db.sql(
                    "select count(*) from pg_stat_replication join pg_replication_slots on pid ="
                        + " active_pid where slot_name = '"
                        + job
                        + "' and reply_time > timestamptz '"
                        + left
                        + "' + interval '5s'")
                .equals("1"));

    assertThat(drain()).hasSize(200_000);
  }

  @Test
  void closingFromAnotherThreadEndsAPollAndFreesTheSlot() {
    follow(TABLE);
    drain();
    AtomicBoolean closed = new AtomicBoolean();
    CompletableFuture<Void> polls =
        CompletableFuture.runAsync(
            () -> {
              while (!closed.get()) {
                reader.poll(recorder);
              }
            });

    reader.close();
    closed.set(true);
    polls.join();

    assertThat(log.drop()).isTrue();
    assertThat(confirmed() + db.sql("table pg_publication")).isEmpty();
    assertThat(log.drop()).isFalse();
  }

  @Test
  void theUsersSlotAndPublicationAreReadButNeverChanged() {
    db.sql(
        TABLE
            + "create table left_out (id int primary key); create publication \"It's mine\" for"
            + " table t;select pg_create_logical_replication_slot('own_"
            + job
            + "', 'pgoutput'); insert into t values (1)");
    log = open(Map.of("slotName", "own_" + job, "publication", "It's mine"));
    String position = log.start(new LogStart.Now());
    assertThat(position).isEqualTo(confirmed());
    assertThat(log.obstacle(TableName.of("left_out")))
        .get()
        .asString()
        .endsWith("ALTER PUBLICATION \"It's mine\" ADD TABLE ONLY left_out;");
    TableFilter filter = new TableFilter(List.of("public\\.t"), "public");
    recorder = new LogRecorder(position, log.captureAsOf(log.tables(filter), position), filter);
    reopen();

    assertThat(drain()).containsExactly("+I t 1");
    reader.close();
    log.release(List.of(TableName.of("t")));
    assertThat(log.drop()).isFalse();
    assertThat(confirmed()).isEqualTo(position);
    assertThat(published()).isEqualTo("t");
  }

  @Test
  void aUsersSlotWithoutAPublicationIsReadFromNow() {
    db.sql(
        TABLE
            + "select pg_create_logical_replication_slot('own_"
            + job
            + "', 'pgoutput'); insert into t values (1)");
    log = open(Map.of("slotName", "own_" + job));
    follow(PUBLIC);

    assertThat(after("insert into t values (2)")).containsExactly("+I t 2");
    reader.close();
    assertThat(log.drop()).isTrue();
    assertThat(confirmed()).isNotEmpty();
    assertThat(notes).hasSize(2);
  }

  @Test
  void aNamedSlotThatTheJobMadeIsTheJobs() {
    Map<String, Object> options = Map.of("slotName", "1_" + job, "publication", "Named");
    log = open(options);
    follow(TABLE);
    assertThat(after("insert into t values (1)")).hasSize(1);
    reader.close();

    assertThat(open(options).drop()).isTrue();
    assertThat(confirmed() + db.sql("table pg_publication")).isEmpty();
  }

  @Test
  void aJobStartsAtAnLsnThatItsSlotStillHas() {
    follow(TABLE);
    db.sql("insert into t values (1)");
    String position = log.start(new LogStart.At(log.end()));
    recorder = new LogRecorder(position, log.captureAsOf(log.tables(PUBLIC), position), PUBLIC);
    reopen();

    assertThat(after("insert into t values (2)")).containsExactly("+I t 2");
    db.sql("alter table t add n int");
    assertThatThrownBy(() -> log.captureAsOf(log.tables(PUBLIC), position))
        .hasMessageContaining("columns may have changed");
    assertThatThrownBy(() -> log.start(new LogStart.At("0/1")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("past 0/1");
    assertThatThrownBy(() -> log.start(new LogStart.At("soon")))
        .hasMessageContaining("Give an LSN");
    assertThatThrownBy(() -> log.start(new LogStart.Since(Instant.EPOCH)))
        .hasMessageContaining("at a time");
  }

  @Test
  void theCheckGivesStatementsThatFixWhatItFinds() {
    db.sql("create role " + job + " login password '" + TestDatabase.PASSWORD + "'");
    ChangeLog limited = openAs(job, Map.of("allowCreateSlot", false));

    String message = catchThrowable(limited::check).getMessage();

    assertThat(message).contains("REPLICATION;", "GRANT CREATE ON DATABASE", "allowCreateSlot");
    message.lines().skip(1).forEach(line -> db.sql(line.split("Run: ", 2)[1]));
    limited.check();
  }
}
