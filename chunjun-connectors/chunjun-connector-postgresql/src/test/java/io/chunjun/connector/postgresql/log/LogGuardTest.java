package io.chunjun.connector.postgresql.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.chunjun.connector.kit.LogRecorder;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.RefusedException;
import io.chunjun.core.log.ChangeLog;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.LogStart;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The application can update its tables whatever it does to their keys, and nothing is missed. */
class LogGuardTest extends LogFixture {
  private static final String TABLE =
      "create table # (id int primary key, n int not null); insert into # values (1, 1);";
  private static final String PARTED =
      "create table # (id int primary key, n int) partition by list (id);"
          + " create table #_1 partition of # for values in (1); insert into # values (1, 1);";

  @Test
  void updatesGoOnWhileTheJobIsDown() {
    List<String> plain = List.of("unkeyed", "narrowed", "nothing", "unindexed", "cascaded", "kept");
    List<String> parted = List.of("part", "attached", "grown");
    log = open(Map.of("publication", "It's \"ours\"; %s $$", "protectWrites", false));
    follow(
        LogSchemaTest.each(plain, TABLE)
            + LogSchemaTest.each(parted, PARTED)
            + """
            create unique index by_n on unindexed (n);
            alter table unindexed replica identity using index by_n;
            create domain code as int; alter table cascaded alter id type code;
            drop table grown_1;
            create table "O'dd ""name"" %s" (id int primary key, n int);
            create role %1$s; grant create on schema public to %1$s; alter table nothing owner to %1$s;
            """
                .replace("%1$s", job));

    db.sql(
        """
        alter table unkeyed drop constraint unkeyed_pkey; update unkeyed set n = 2;
        alter table narrowed drop id; update narrowed set n = 2;
        set role %1$s; alter table nothing replica identity nothing; delete from nothing; reset role;
        drop index by_n; update unindexed set n = 2;
        drop domain code cascade; update cascaded set n = 2;
        alter table part_1 replica identity nothing; update part set n = 2;
        create table more (id int not null unique, n int); insert into more values (2, 2);
        alter table more replica identity nothing;
        alter table attached attach partition more default; update attached set n = 2;
        alter table grown drop constraint grown_pkey; create table g partition of grown default;
        insert into grown values (1, 1); update grown set n = 2;
        set session_replication_role = replica;
        alter table "O'dd ""name"" %s" drop id; update "O'dd ""name"" %s" set n = 2;
        alter table kept drop constraint kept_pkey, add primary key (id);
        """
            .replace("%1$s", job));

    assertThat(published()).isEqualTo("kept");
    assertThat(drain())
        .containsAll(
            Stream.concat(plain.stream().limit(5), parted.stream())
                .map(table -> "Unclear " + table)
                .toList())
        .doesNotContain("Unclear kept");
  }

  @Test
  void aKeyThatIsDroppedAndAddedAgainLeavesAGapThatIsNoticed() {
    follow(TABLE.replace("#", "t"));
    String migration =
        "begin; alter table t drop constraint t_pkey; update t set n = 2;"
            + " alter table t add primary key (id);";
    assertThat(after(migration + "rollback; update t set n = 3")).endsWith("+U t 1|3");

    db.sql(migration + "commit");
    // A copy that is resumed publishes the table again, and keeps its layout.
    log.capture(List.of(TableName.of("t")), Map.of());
    assertThat(after("update t set n = 4")).endsWith("Unclear t");
  }

  @Test
  void aTableThatIsTakenOutWhileItIsCapturedIsPublishedAgain() throws SQLException {
    db.sql(TABLE.replace("#", "t"));
    String position = log.start(new LogStart.Snapshot());
    Connection writer = connect();
    execute(writer, "begin; update t set n = 2");
    CompletableFuture<List<Layout>> capture =
        CompletableFuture.supplyAsync(() -> log.capture(List.of(TableName.of("t")), Map.of()));
    until(() -> published().equals("t"));
    execute(
        writer, "alter table t drop constraint t_pkey; alter table t add primary key (id); commit");

    recorder = new LogRecorder(position, capture.join(), PUBLIC);
    reopen();
    assertThat(after("insert into t values (2, 2)")).containsExactly("+I t 2|2");
  }

  @Test
  void thePublicationGoesIfATableCannotBeTakenOutOfIt() throws SQLException {
    follow(PARTED.replace("#", "t"));
    Connection holder = connect();
    execute(holder, "begin; lock table only t in share update exclusive mode");
    db.sql("alter table t_1 replica identity nothing; update t set n = 2");
    assertThat(db.count("pg_publication")).isZero();
    execute(holder, "commit");
    assertThatThrownBy(this::drain).hasMessageContainingAll("gap", "publication");
  }

  @Test
  void theTriggersLeaveOtherPublicationsAloneAndGoWithTheLastJob() {
    follow(TABLE.replace("#", "t") + "create publication theirs for table t");
    db.sql(
        "create publication other; comment on publication other is 'Made by the ChunJun job o.'");
    db.sql("alter table t drop constraint t_pkey");
    assertThat(db.sql("select pubname from pg_publication_tables")).isEqualTo("theirs");

    log.drop();
    assertThat(db.count("pg_event_trigger")).isEqualTo(2);
    db.sql("drop publication other");
    assertThat(log.drop()).isTrue();
    assertThat(db.sql("table pg_event_trigger; select to_regnamespace('chunjun_guard')"))
        .isEqualTo("NULL");
  }

  @Test
  void anOrdinaryUserIsGivenTheStatementsAndIsWatchedOverMeanwhile() {
    db.sql(
        "create role %1$s login replication password '%2$s'; grant create on database %3$s to %1$s;"
                .formatted(job, TestDatabase.PASSWORD, db.name())
            + LogSchemaTest.each(List.of("t", "u"), TABLE + "alter table # owner to " + job + ";"));
    assertThatThrownBy(() -> openAs(job, Map.of()).start(new LogStart.Snapshot()))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("CREATE EVENT TRIGGER", "protectWrites=false");
    assertThat(db.count("pg_publication")).isZero();
    log = openAs(job, Map.of("protectWrites", false));
    log.check();
    String statements = Iterables.getOnlyElement(notes).split("in this database: ", 2)[1];
    follow(PUBLIC);
    try (ChangeLog copying = openAs(job, Map.of())) {
      copying.check();
      copying.watch();
      db.sql("alter table t drop constraint t_pkey");
      until(() -> published().equals("u"));
    }

    db.sql(statements);
    notes.clear();
    log.check();
    assertThat(notes).isEmpty();
    db.sql("alter table u drop constraint u_pkey; update u set n = 2");
    log.drop();
    db.sql(Iterables.getOnlyElement(notes).split("run: ", 2)[1]);
    assertThat(db.count("pg_event_trigger")).isZero();
  }

  @Test
  void anIdentityIndexMustBeAConstraintWhichCannotBeDroppedConcurrently() {
    db.sql(
        TABLE.replace("#", "t")
            + "create unique index \"By n\" on t (n); alter table t replica identity using index"
            + " \"By n\"");

    db.sql(log.obstacle(TableName.of("t")).orElseThrow().replaceFirst(".*Run: (.*?;).*", "$1"));

    follow(PUBLIC);
    assertThat(db.attempt("drop index concurrently \"By n\"").exit()).isNotZero();
    assertThat(after("update t set id = 2")).endsWith("+U t 2|1");
  }

  /** From version 18 the server refuses updates whose old rows it cannot log whole. */
  @Test
  void generatedColumnsInWholeRowsHarmNoUpdate() {
    follow(
        """
        create table t (n int, twice int generated always as (n * 2) stored);
        alter table t replica identity full; insert into t values (1);
        """);
    boolean modern = version() >= 18;
    assertThat(after("update t set n = 2"))
        .containsExactly(modern ? "-U t 1|2" : "-U t 1|NULL", modern ? "+U t 2|4" : "+U t 2|NULL");

    assertThat(
            after(
                "alter table t add thrice int generated always as (n * 3) "
                    + (modern ? "virtual" : "stored")
                    + "; update t set n = 3"))
        .endsWith("Unclear t");
    assertThat(log.obstacle(TableName.of("t")).isPresent()).isEqualTo(modern);
  }

  @Test
  void aColumnThatGetsAnotherFormulaOrNoneIsUnclear() {
    follow(
        LogSchemaTest.each(
            List.of("t", "u"),
            "create table # (id int primary key, twice int generated always as (id * 2) stored);"
                + " insert into # values (1);"));
    String change = version() >= 17 ? "set expression as (id * 3)" : "drop expression";
    assertThat(
            after("alter table t alter twice drop expression; alter table u alter twice " + change))
        .containsExactlyInAnyOrder("Unclear t", "Unclear u");
  }
}
