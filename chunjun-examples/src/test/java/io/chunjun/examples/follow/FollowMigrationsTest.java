package io.chunjun.examples.follow;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.examples.Engine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several changes in a row, as migrations make them and as a backlog holds them. */
@Tag("slow")
class FollowMigrationsTest {
  private static final String TABLE =
      "create table t (id int primary key, a varchar(9), b int); insert into t values (1, 'one',"
          + " 1), (2, 'two', 2);";
  private static final String CHILD =
      "create table c (id int primary key, t int, constraint fk foreign key (t) references t (id)"
          + " on delete cascade); insert into c values (1, 1), (2, 2);";
  private static final String NARROW = "alter table t modify a varchar(5);";
  private static final String SHARDS =
      "create table s_1 (id int primary key, v int); create table s_2 like s_1; insert into s_1"
          + " values (1, 1); insert into s_2 values (2, 2);";
  private static final String COLUMNS =
      "select string_agg(column_name, ' ' order by ordinal_position) from"
          + " information_schema.columns where table_name = 't'";
  private static final Object[] MERGED = {"--map-table", "s_*=s"};

  @Test
  void aKeptColumnSurvivesItsNamesReturnAndACopy() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror
          .start()
          .live()
          .change("alter table t drop b")
          .change("alter table t add b int; insert into t values (3, 'x', 3)");

      mirror
          .change(NARROW)
          .shows("select b_dropped, b from t order by id", "1|NULL\n2|NULL\nNULL|3");
    }
  }

  @Test
  void keptValuesSurviveAReplacementThatFails() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror.start().live().change("alter table t drop b");
      mirror.target.sql(
          "create function no() returns trigger language plpgsql as $$ begin raise 'crash'; end $$;"
              + " create trigger no before insert on t for each row execute function no()");
      mirror.source.sql(NARROW);
      mirror.result().failed("crash");
      mirror.target.sql("drop trigger no on t");

      mirror
          .start("--reload", "t")
          .agree("select id, a from t order by id")
          .says("are in t_dropped");
      assertThat(mirror.target.sql("select b_dropped from t_dropped order by id"))
          .isEqualTo("1\n2");
    }
  }

  @Test
  void aChildThatIsCreatedBehindItsParentsCopyGetsItsCascades() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror.start().live().stop();
      mirror.source.sql(NARROW + CHILD + "delete from t where id = 1");

      mirror.start().live().shows("select id from c", "2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "beat,t,c"})
  void aParentIsSwappedOnline(String tables) {
    try (Mirror mirror = mirror(TABLE + CHILD)) {
      mirror.start("--tables", tables).live().stop();
      mirror.source.sql(
          """
          create table _t_new like t; alter table _t_new add x int; insert into _t_new (id, a, b) select * from t;
          rename table t to _t_old, _t_new to t;
          alter table c drop foreign key fk, add constraint _fk foreign key (t) references t (id) on delete cascade;
          drop table _t_old; delete from t where id = 1
          """);

      mirror
          .start("--tables", tables)
          .live()
          .shows("select id from c", "2")
          .agree("select id, x from t");
    }
  }

  @Test
  void aSwapGoesOnWhenNamesAreKept() {
    Object[] keeping = {"--on-schema-change", "create-table=keep,rename-table=keep"};
    try (Mirror mirror = mirror(TABLE)) {
      mirror.start(keeping).live().stop();
      mirror.source.sql(
          "create table _t_new like t; insert into _t_new select * from t; rename table t to"
              + " _t_old, _t_new to t; drop table _t_old; insert into t values (3, 'x', 3)");

      mirror.start(keeping).live().agree("select * from t order by id");
    }
  }

  @Test
  void aCopyHidesNoChangeFromItsPolicy() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror.start().live().stop();
      mirror.source.sql(NARROW + "truncate t; insert into t values (3, 'x', 3)");

      mirror
          .start("--on-schema-change", "truncate-table=keep")
          .result()
          .failed("rows that a policy keeps", "--reload t");
      mirror
          .start("--on-schema-change", "truncate-table=keep", "--reload", "t")
          .live()
          .shows("select id from t order by id", "1\n2\n3");
    }
    try (Mirror mirror = new Mirror(Engine.POSTGRESQL, Engine.POSTGRESQL, TABLE)) {
      mirror.start("--on-schema-change", "drop-table=fail").live();
      mirror.source.sql(
          "begin; drop table t; create table t (id int primary key, a varchar(9), b int); commit");

      assertThat(mirror.result().exit()).isEqualTo(1);
      assertThat(mirror.target.count("t")).isEqualTo(2);
    }
  }

  @Test
  void aColumnThatWasLeftOutComesWithACopy() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror
          .start("--on-schema-change", "add-column=keep")
          .live()
          .change("alter table t add c int not null default 4, add d int default 5");
      mirror
          .change("alter table t drop primary key, add primary key (id, c)")
          .shows(COLUMNS, "id a b c")
          .stop();

      mirror.start("--reload", "t").agree("select * from t order by id");
    }
  }

  @Test
  void aWaitingEventBlocksNoRemedy() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror.start("--on-schema-change", "add-column=fail").live();
      mirror.source.sql("alter table t add c int");
      mirror.result().failed("add-column=apply");
      mirror.target.sql(
          "drop table t; create table report (id int primary key); insert into report values (1)");
      mirror.start().live().agree("select * from t order by id");

      mirror.source.sql("create table report (id int primary key)");
      mirror.result().failed("has rows in report");
      mirror.start("--tables", "beat,t").catchUp();
      assertThat(mirror.target.count("report")).isEqualTo(1);
    }
  }

  @Test
  void aTableThatBeganEmptyIsCopiedAgainOnlyWhenEmptied() {
    try (Mirror mirror = mirror("create table t (id int primary key)")) {
      mirror.start().live().stop();
      mirror.source.sql("insert into t values (1)");
      assertThat(mirror.start().catchUp().stop().all()).doesNotContain("again, because");

      mirror.target.sql("truncate t");
      mirror.start().shows("select id from t", "1");
    }
  }

  @Test
  void aRefusedCommandLeavesTheJobAsItWas() {
    try (Mirror mirror = mirror(TABLE);
        Mirror stranger = new Mirror(Engine.MARIADB.logging(TABLE), mirror.target)) {
      mirror.start().live().stop();

      mirror
          .start("--fresh", "--if-exists", "replace", "--tables", "typo")
          .result()
          .refused("typo");
      stranger.start("--resume").result().refused("no job has followed this source");

      mirror
          .start("--map-table", "t=u")
          .change("delete from t where id = 1")
          .says("t goes on into t")
          .shows("select id from t", "2");
    }
  }

  @Test
  void theRowsOfAJobThatWasResetSurvive() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror.start("--tables", "beat,t").live();
      try (Mirror other =
          new Mirror(Engine.MARIADB.logging(TABLE + "update t set id = id + 10"), mirror.target)) {
        other
            .start("--tables", "t", "--if-exists", "append", "--fresh")
            .shows("select count(*) from t", "4");
      }

      mirror.source.sql(NARROW);

      mirror.result().failed("rows from elsewhere");
      assertThat(mirror.target.count("t")).isEqualTo(4);
    }
  }

  @Test
  void aDroppedShardsRowsAreKeptFromACopy() {
    try (Mirror mirror = mirror(SHARDS)) {
      mirror.start(MERGED).live().stop();
      mirror.source.sql("truncate s_2; drop table s_1");

      mirror.start(MERGED).result().failed("rows that a policy keeps");
      assertThat(mirror.target.count("s where id = 1")).isEqualTo(1);
    }
  }

  @Test
  void shardsDoNotChangeEachOthersRows() {
    try (Mirror mirror = mirror(SHARDS)) {
      mirror
          .start(MERGED)
          .live()
          .change(
              "alter table s_1 add shard int default 1; alter table s_2 add shard int default 2");
      mirror.live().shows("select id, shard from s order by id", "1|1\n2|2").stop();

      mirror.source.sql("insert into s_2 (id) values (1); delete from s_2 where id = 1");

      mirror.start(MERGED).result().failed("Table s cannot take a row");
      assertThat(mirror.target.count("s")).isEqualTo(2);
    }
  }

  @Test
  void shardsWhoseParentsStayApartAreRefused() {
    String shard =
        "create table p_# (id int primary key); create table s_# (id int primary key, p int,"
            + " foreign key (p) references p_# (id) on delete cascade);";
    try (Mirror mirror = mirror(shard.replace('#', '1') + shard.replace('#', '2'))) {
      mirror.start(MERGED).result().refused("p_1 and p_2");
    }
  }

  @Test
  void aPatternMatchesNoDatabasesNameAndMayMatchNothingYet() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror.start("--map-table", "db*=merged", "--tables", "beat,t,db*").live();

      mirror
          .change("create table db_1 (id int primary key); insert into db_1 values (8)")
          .shows("select * from merged", "8")
          .shows("select count(*) from t", "2");
    }
  }

  @Test
  void columnsMayDifferInCaseAlone() {
    try (Mirror mirror = new Mirror(Engine.POSTGRESQL, Engine.POSTGRESQL, TABLE)) {
      mirror
          .start()
          .live()
          .change("alter table t rename b to \"A\"; insert into t values (3, 'x', 3)");
      mirror.change("alter table t add \"ID\" int default 9; insert into t values (4, 'y', 4, 0)");

      mirror.shows(COLUMNS, "id a A ID").agree("select * from t order by id");
    }
  }

  @Test
  void oddNamesAndKeysStayAsTheyAre() {
    String table = "\"é ?`.x\"";
    try (Mirror mirror =
        new Mirror(
            Engine.POSTGRESQL,
            Engine.MARIADB,
            "create table " + table + " (\"k?\" varchar(9) primary key, \"%s\" int)")) {
      mirror
          .start()
          .live()
          .change("insert into " + table + " values ('a', 1), ('A', 2), ('a ', 3)");
      mirror.change(
          "delete from # where \"k?\" = 'a'; alter table # rename \"%s\" to \"名'\"; update # set \"k?\" = 'b' where \"k?\" = 'A'"
              .replace("#", table));

      mirror.shows("select `名'` from `é ?``.x` order by 1", "2\n3");
    }
  }

  @Test
  void aColumnThatShardsDropAndAddAgainIsEmpty() {
    try (Mirror mirror = mirror(SHARDS)) {
      mirror.start(MERGED).live().change("alter table s_1 drop v, add v int");
      mirror.shows("select id, v from s order by id", "1|NULL\n2|2");
      mirror.change("alter table s_2 drop v, add v int").shows("select count(v) from s", "0");
    }
  }

  @Test
  void shardsOnTwoServersKeepTheirOwnValuesInANewColumn() {
    String table = "create table t (id int primary key); insert into t values (%d)";
    try (Mirror first = mirror(table.formatted(1));
        Mirror second = new Mirror(Engine.MARIADB.logging(table.formatted(2)), first.target)) {
      first.start().live();
      second
          .start("--tables", "t", "--if-exists", "append", "--fresh")
          .shows("select count(*) from t", "2");
      first.change("alter table t add same decimal(4, 2) default 1.5, add own int default 1");
      second.source.sql(
          "alter table t add same decimal(4, 2) default 1.5; insert into t (id) values (3)");
      second.shows("select count(*) from t where same = 1.5", "3");

      second.source.sql("alter table t add own int default 2");

      second.result().failed("column own has another default", "--reload t");
      second
          .start("--tables", "t", "--reload", "t")
          .shows("select id, own from t order by id", "1|1\n2|2\n3|2");
    }
  }

  @Test
  void aRowThatIsDeletedAndInsertedAgainHasNoKeptValues() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror.start().live().change("alter table t drop b");
      mirror.change("begin; delete from t where id = 1; insert into t values (1, 'new'); commit");

      mirror.shows("select a, b_dropped from t order by id", "new|NULL\ntwo|2");
    }
  }

  @Test
  void mariaDbsOwnStatementsGiveTheRightRows() {
    try (Mirror mirror = mirror(TABLE)) {
      mirror.start().live();
      mirror.change(
          "alter table t nowait add u uuid, add i inet6; update t set u ="
              + " '123e4567-e89b-12d3-a456-426655440000', i = '2001:db8::1' where id = 1");
      mirror.agree("select * from t order by id");
      mirror.change(
          "create or replace table t (id int primary key, c int); insert into t values (7, 8)");
      mirror.agree("select * from t");
    }
  }

  private static Mirror mirror(String sql) {
    return new Mirror(Engine.MARIADB, Engine.POSTGRESQL, sql);
  }
}
