package io.chunjun.connector.postgresql.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.log.Layout;
import io.chunjun.core.log.TableEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Schema changes come in the order of the stream, or the table is said to be unclear. */
class LogSchemaTest extends LogFixture {
  private static final String TABLE = "create table t (id int primary key, a varchar(9), b text);";

  @Test
  void aBacklogOfChangesIsToldStepByStep() {
    follow(TABLE);

    assertThat(
            after(
                """
                insert into t values (1, 'a', 'b');
                alter table t add c int default 7; insert into t values (2, 'a', 'b', 9);
                alter table t rename a to x; insert into t values (3, 'a', 'b', 9);
                alter table t alter x type varchar(20); insert into t values (4, 'a', 'b', 9);
                alter table t drop b; insert into t values (5, 'a', 9);
                alter table t add d date[] default '{2024-01-01}';
                """))
        .containsExactly(
            "+I t 1|a|b",
            "Altered t",
            "+I t 2|a|b|9",
            "Altered t",
            "+I t 3|a|b|9",
            "Altered t",
            "+I t 4|a|b|9",
            "Altered t",
            "+I t 5|a|9",
            "Altered t");
    assertThat(recorder.events())
        .map(event -> ((TableEvent.Altered) event).fills())
        .containsExactly(Map.of(4, 7L), Map.of(), Map.of(), Map.of(), Map.of(5, "{2024-01-01}"));
    assertThat(layout("t").table().columnNames()).containsExactly("id", "x", "c", "d");
    assertThat(layout("t").ids()).containsExactly(1, 2, 4, 5);
    assertThat(layout("t").columns().get(1).type().size()).isEqualTo(20);
  }

  @Test
  void aRenameKeepsAColumnsIdAndADropAndAddDoesNot() {
    follow(TABLE);

    assertThat(after("alter table t rename b to c; insert into t values (1)"))
        .containsExactly("Altered t", "+I t 1|NULL|NULL");
    assertThat(layout("t").idOf("c")).isEqualTo(3);
    assertThat(after("alter table t drop c, add d text; insert into t values (2)"))
        .containsExactly("Altered t", "+I t 2|NULL|NULL");
    Layout last = layout("t");
    assertThat(last.idOf("d")).isEqualTo(4);
    assertThat(after("alter table t drop d, add d text; insert into t values (3)"))
        .endsWith("Unclear t");
    assertThat(log.capture(List.of(last.name()), Map.of(last.name(), last)).get(0).idOf("d"))
        .isEqualTo(5);
  }

  @Test
  void aNewReaderGoesOnInsideATransaction() {
    follow(TABLE + "create type mood as enum ('sad'); create table m (id int primary key, v mood)");
    db.sql(
        """
        alter type mood add value 'glad';
        begin;
        insert into t values (1, 'a', 'b');
        alter table t drop a; insert into t values (2, 'b');
        copy m from stdin;
        1\tsad
        2\tglad
        \\.
        truncate t; insert into t values (3, 'b');
        commit;
        """);
    AtomicBoolean changed = new AtomicBoolean();
    Relay relay =
        new Relay(recorder) {
          @Override
          public void tables(List<TableEvent> events, String position, Instant time) {
            super.tables(events, position, time);
            changed.set(true);
          }

          @Override
          public boolean wantsMore() {
            return !changed.get();
          }
        };

    until(
        () -> {
          reader.poll(relay);
          if (changed.getAndSet(false)) {
            reader.acknowledge(recorder.task().position());
            reopen();
          }
          return relay.isLevel();
        });

    assertThat(drain())
        .containsExactly(
            "+I t 1|a|b",
            "Altered t",
            "+I t 2|b",
            "+I m 1|sad",
            "Altered m",
            "+I m 2|glad",
            "Truncated t",
            "+I t 3|b");
  }

  @Test
  void aChangeThatNoRowFollowsComesAfterOlderRows() {
    follow(
        TABLE
            + "create type mood as enum ('sad'); create table m (id int primary key, v mood);"
            + "create table gone (id int primary key); create table moved (id int primary key)");

    List<String> lines =
        after(
            """
            insert into t values (1, 'a'), (2, 'a'); delete from t where id = 2;
            insert into m values (1, 'sad'); insert into gone values (1); insert into moved values (1);
            create unique index on t (a); alter table t alter a set not null;
            alter type mood add value 'glad'; drop table gone; alter table moved rename to here;
            create table fresh (id int primary key); insert into fresh values (1);
            create schema other; create table other.t (id int primary key);
            """);

    assertThat(lines.subList(0, 6)).allMatch(line -> line.matches("(\\+I|-D) .*"));
    assertThat(lines.subList(6, lines.size()))
        .containsExactlyInAnyOrder(
            "Altered t", "Altered m", "Dropped gone", "Altered moved", "Unclear fresh");
    assertThat(layout("t").table().keys()).hasSize(2);
    assertThat(layout("m").columns().get(1).type().labels()).containsExactly("sad", "glad");
    assertThat(after("insert into here values (2); insert into fresh values (2)"))
        .containsExactly("+I here 2");
  }

  @Test
  void aConstraintGoesBeforeTheRowsThatBreakItAndComesAfterThem() {
    follow("create table t (id int primary key, u int unique, n int not null)");

    assertThat(
            after(
                """
                alter table t drop constraint t_u_key; insert into t values (1, 1, 1), (2, 1, 1);
                alter table t alter n drop not null; insert into t values (3, 1, null);
                alter table t add c int; delete from t where id > 1; update t set c = 1;
                alter table t alter c set not null, add constraint t_u_key unique (u);
                """))
        .map(line -> line.split(" ", 2)[0])
        .containsExactly("Altered", "+I", "+I", "+I", "Altered", "-D", "-D", "-U", "+U", "Altered");
    Table between = ((TableEvent.Altered) recorder.events().get(1)).layout().table();
    assertThat(between.indexes()).isEmpty();
    assertThat(between.columns()).map(Column::nullable).containsExactly(false, true, true, true);
    assertThat(layout("t").columns().get(3).nullable()).isFalse();
    assertThat(layout("t").table().keys()).hasSize(2);
  }

  @Test
  void whatCanChangeValuesWithoutATraceIsUnclear() {
    Map<String, String> changes =
        Map.of(
            "widened", "alter table widened alter n type bigint",
            "same", "alter table same alter n type int using n + 1",
            "toasted", "alter table toasted alter n type int using n + 1",
            "volatile", "alter table volatile add r float8 default random()",
            "vacuumed", "alter table vacuumed add c int default 7; vacuum full vacuumed",
            "zoned", "alter table zoned alter at type timestamptz",
            "rekeyed", "alter table rekeyed drop constraint rekeyed_pkey, add primary key (n)",
            "swapped", "alter table swapped rename n to x; alter table swapped rename at to n",
            "labelled", "alter type mood rename value 'sad' to 'blue'",
            "unlisted", "alter publication " + job + " drop table unlisted");
    follow(
        each(changes.keySet(), "create table # (id int primary key, n int, at timestamp);")
            + "alter table toasted add s text; create type mood as enum ('sad'); alter table"
            + " labelled add m mood[]");

    List<String> lines =
        after(
            each(changes.keySet(), "insert into # values (1, 1);")
                + String.join(";", changes.values()));

    assertThat(lines.subList(0, changes.size())).allMatch(line -> line.startsWith("+I"));
    assertThat(lines.subList(changes.size(), lines.size()))
        .containsExactlyInAnyOrderElementsOf(
            changes.keySet().stream().map(name -> "Unclear " + name).toList());
  }

  @Test
  void maintenanceIsNothingAndATruncateIsJustThat() {
    follow(
        TABLE
            + "create table u (id serial primary key); insert into u values (1); alter table u add"
            + " c int default 7");

    assertThat(
            after(
                "vacuum full; cluster t using t_pkey; analyze; reindex table t; insert into u"
                    + " default values on conflict do nothing; insert into u default values"))
        .containsExactly("+I u 2|7");
    assertThat(after("insert into t values (1); truncate t, u; insert into t values (3)"))
        .containsExactly("+I t 1|NULL|NULL", "Truncated t", "Truncated u", "+I t 3|NULL|NULL");
    reopen();
    assertThat(after("alter table t add d int; alter table u rename c to d"))
        .containsExactlyInAnyOrder("Altered t", "Altered u");
  }

  @Test
  void stepsThatCannotBeToldAreUnclear() {
    follow(TABLE);

    assertThat(
            after(
                "alter table t rename b to c; insert into t values (1); alter table t drop c, add c"
                    + " text"))
        .containsExactly("Unclear t");
  }

  @Test
  void aTableThatIsSwappedInIsUnclearUnderTheFollowedName() {
    follow(
        TABLE
            + "create table again (id int primary key); create table t_new (c int, id int primary"
            + " key, b text)");
    Layout before = layout("t");

    assertThat(
            after(
                """
                begin; alter table t rename to t_old; alter table t_new rename to t; commit;
                drop table t_old; insert into t values (1, 1);
                drop table again; create table again (id int primary key);
                """))
        .containsExactlyInAnyOrder("Dropped t_new", "Unclear t", "Unclear again");
    assertThat(log.capture(List.of(before.name()), Map.of(before.name(), before)).get(0).ids())
        .containsExactly(4, 1, 3);
  }

  @Test
  void aRenamedTableIsFollowedOnlyWithinTheFilter() {
    follow(TABLE + "create schema attic");

    assertThat(
            after(
                "alter table t rename to u; insert into u values (1); alter table u set schema"
                    + " attic; insert into attic.u values (2)"))
        .containsExactly("Altered t", "+I u 1|NULL|NULL", "Dropped u");
    assertThat(published()).isEqualTo("NULL");
  }

  @Test
  void aLockedTableHoldsUpNoOther() throws SQLException {
    follow(TABLE + "create table u (id int primary key)");
    db.sql("create index on t (a)");
    Connection holder = connect();
    execute(holder, "begin; lock table t");
    reader.poll(recorder);
    db.sql("insert into u values (1)");

    assertThat(recorder.take(reader, 1)).containsExactly("+I u 1");
    execute(holder, "commit");
    assertThat(drain()).containsExactly("Altered t");
  }

  static String each(Collection<String> tables, String statements) {
    return tables.stream().map(name -> statements.replace("#", name)).collect(joining());
  }
}
