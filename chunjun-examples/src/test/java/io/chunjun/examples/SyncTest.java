package io.chunjun.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A whole database, across engines: the copy must be one that an application can use. */
class SyncTest {
  private static final String CIRCLES =
      """
      create table dept (id int primary key, boss int);
      create table staff (id int primary key, dept int not null, mentor int,
        foreign key (dept) references dept (id), foreign key (mentor) references staff (id));
      create table badge (staff int primary key, foreign key (staff) references staff (id));
      insert into dept values (1, 3);
      insert into staff values (3, 1, null), (2, 1, 3), (1, 1, 2);
      insert into badge values (1);
      alter table dept add foreign key (boss) references staff (id);
      """;

  static Stream<Arguments> pairs() {
    return Stream.of(Engine.values())
        .flatMap(from -> Stream.of(Engine.values()).map(to -> Arguments.of(from, to)));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void keysDefaultsIndexesAndNumberingWorkInTheCopy(Engine from, Engine to) {
    String numbered =
        Map.of(
                Engine.MARIADB,
                "int auto_increment primary key",
                Engine.POSTGRESQL,
                "serial primary key",
                Engine.SQLITE,
                "integer primary key autoincrement")
            .get(from);
    TestDatabase source =
        from.with(
            """
            create table customer (id %1$s, mail varchar(40) not null, level int default 3,
              motto varchar(20) default 'it''s \\o/', price decimal(5,2) default 1.25, made timestamp default current_timestamp);
            create unique index by_mail on customer (mail);
            create table sale (id %1$s, customer_id int not null,
              foreign key (customer_id) references customer (id) on delete cascade);
            create view mails as select mail from customer;
            insert into customer (mail) values ('a'), ('b'), ('c');
            insert into sale (customer_id) values (1), (2);
            delete from customer where id = 3
            """
                .replace("%1$s", numbered)
                .replace("\\", from == Engine.MARIADB ? "\\\\" : "\\"));
    TestDatabase target = to.empty();

    assertThat(Cli.run("sync", source.url(), target.url()).succeeded().out())
        .contains("Not carried over:", "view mails", "Copied 2 tables", "4 rows read, 4 written");

    String strictly =
        Map.of(
                Engine.MARIADB,
                "set sql_mode = 'strict_all_tables';",
                Engine.POSTGRESQL,
                "",
                Engine.SQLITE,
                "pragma foreign_keys = on;")
            .get(to);
    target.sql("insert into customer (mail) values ('d')");
    assertThat(
            target.sql(
                "select level, motto, price from customer where mail = 'd' and made is not null and"
                    + " id > "
                    + (to == Engine.SQLITE ? 2 : 3)))
        .isEqualTo("3|it's \\o/|1.25");
    for (String broken :
        List.of(
            "customer (mail) values ('a')",
            "customer (mail) values (null)",
            "customer (id, mail) values (1, 'z')",
            "sale (customer_id) values (99)")) {
      assertThat(target.attempt(strictly + "insert into " + broken).exit()).as(broken).isNotZero();
    }
    assertThat(
            target.sql(
                strictly + "delete from customer where id = 1; select customer_id from sale"))
        .isEqualTo("2");
    assertThat(target.attempt("select * from _chunjun_unfinished").exit()).isNotZero();
  }

  @Test
  void mariaDbsTypesCommentsAndNamesArriveInPostgresql() {
    TestDatabase source =
        Engine.MARIADB.with(
            """
            create table `Order` (`Id` bigint unsigned auto_increment primary key comment 'its ''id''', state enum('new','paid') not null default 'new',
              flag tinyint(1) default 1, code char(3), body text, took time, changed timestamp null on update current_timestamp,
              twice int as (flag * 2) stored, key idx (body(20)), fulltext key words (body)) comment 'sales';
            create table other (id int primary key, v int, key idx (v desc));
            insert into `Order` (`Id`, code, body) values (41, 'a', repeat(md5(1), 1000));
            create trigger stamp before insert on other for each row set new.v = 1;
            create procedure nothing() begin end
            """);
    TestDatabase target = Engine.POSTGRESQL.empty();

    assertThat(Cli.run("sync", source.url(), target.url()).succeeded().out())
        .contains(
            "trigger stamp",
            "nothing",
            "index words",
            "formula of column twice",
            "of column changed");

    assertThat(
            target.sql(
                "select string_agg(format_type(atttypid, atttypmod), '; ' order by attnum) from"
                    + " pg_attribute where attrelid = '\"Order\"'::regclass and attnum > 0"))
        .isEqualTo(
            "numeric(20,0); character varying(4); smallint; character varying(3); text; interval;"
                + " timestamp(0) with time zone; integer");
    assertThat(
            target.sql(
                "select obj_description('\"Order\"'::regclass),"
                    + " col_description('\"Order\"'::regclass, 1)"))
        .isEqualTo("sales|its 'id'");
    assertThat(
            target.sql(
                "select code || '.', twice from \"Order\"; insert into \"Order\" default values"
                    + " returning \"Id\", state, flag"))
        .isEqualTo("a.|2\n42|new|1");
    assertThat(target.attempt("update \"Order\" set state = 'lost'").output())
        .contains("check constraint");
    assertThat(
            target.sql(
                "select indexname from pg_indexes where indexname like '%idx' and schemaname ="
                    + " 'public'"))
        .hasLineCount(2);
  }

  @Test
  void postgresqlsOwnFeaturesAreRecreated() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            """
            create extension citext; create extension pg_trgm; create extension btree_gist;
            create schema shared;
            create type shared.mood as enum ('sad', 'it''s ok');
            create domain year as int default 2000 check (value > 1900);
            create type pair as (a int, moods shared.mood[]);
            create collation loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
            create sequence invoices start 100 increment 5;
            create table "Thing" (id bigint generated always as identity (start 10) primary key, n serial, mood shared.mood default 'sad',
              made year, two pair, mail citext constraint one_mail unique, tag text collate loose, cost money, span tstzrange,
              invoice text default 'I-' || nextval('invoices'), half numeric generated always as (n / 2.0) stored, pause interval day,
              words text, check (n > 0), exclude using gist (n with =, span with &&));
            comment on table "Thing" is 'things'; comment on column "Thing".n is 'a \\ number';
            create index by_words on "Thing" using gin (words gin_trgm_ops);
            create unique index some_tags on "Thing" (lower(words) desc) include (n) where n > 1;
            create table event (id int, at date, thing bigint references "Thing" match full deferrable, primary key (id, at)) partition by range (at);
            create table event_old partition of event for values from (minvalue) to ('2024-01-01') partition by hash (id);
            create table event_old_0 partition of event_old for values with (modulus 1, remainder 0);
            create table event_rest partition of event default;
            create index on event (thing); create index only_here on event_rest (at);
            create table base (id int check (id > 0)); create table heir (extra int) inherits (base);
            insert into "Thing" (two, mail, cost, span, pause) values ('(,)', 'A@x', 1.5, '[2024-01-01,)', '3 days'), ('(1,{sad})', null, null, null, null);
            insert into event values (1, '2020-01-01', 10), (2, '2030-01-01', 11);
            insert into base values (1); insert into heir values (2, 2)
            """);
    TestDatabase target = Engine.POSTGRESQL.empty();
    String definitions =
        """
        select attrelid::regclass::text, attname, format_type(atttypid, atttypmod), attnotnull, attidentity, attgenerated, attcollation::regcollation,
               pg_get_expr(adbin, adrelid), col_description(attrelid, attnum), pg_get_expr(relpartbound, c.oid)
        from pg_attribute join pg_class c on c.oid = attrelid left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
        where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and attnum > 0 and relname !~ '^_chunjun' order by 1, attnum;
        select conrelid::regclass::text, conname, pg_get_constraintdef(oid) from pg_constraint where connamespace = 'public'::regnamespace and conname !~ '^_chunjun' order by 1, 2;
        select indexdef from pg_indexes where schemaname = 'public' and tablename !~ '^_chunjun' order by 1;
        select t from "Thing" t order by id; select tableoid::regclass, * from event order by id; select tableoid::regclass, * from base order by id;
        begin; insert into "Thing" default values returning id, n, mood, made, invoice; rollback
        """;

    Cli.run("sync", source.url(), target.url()).succeeded();
    assertThat(target.sql(definitions))
        .isEqualTo(source.sql(definitions))
        .endsWith("12|3|sad|2000|I-110");
    Cli.run("sync", source.url(), target.url(), "--if-exists", "replace").succeeded();
    assertThat(target.sql(definitions)).isEqualTo(source.sql(definitions));
  }

  @Test
  void whatNeedsARoutineIsListedAndTheRowsStillArrive() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            """
            create function twice(int) returns int immutable return $1 * 2;
            create table t (a int default twice(1) check (twice(a) > 0), b int generated always as (twice(a)) stored);
            create index on t (twice(a)); insert into t default values
            """);
    TestDatabase target = Engine.POSTGRESQL.empty();
    assertThat(Cli.run("sync", source.url(), target.url()).succeeded().out())
        .contains(
            "routine twice",
            "SET DEFAULT twice(1)",
            "t_a_check",
            "t_twice_idx",
            "formula of column b");
    assertThat(target.sql("select * from t")).isEqualTo("2|4");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void rowsInTheTargetNeedAPolicy(Engine engine) {
    TestDatabase source =
        Engine.SQLITE.with(
            "create table t (id int primary key, v text); insert into t values (1, 'new'); create"
                + " table u (id int); insert into u values (1)");
    TestDatabase target =
        engine.with(
            "create table t (V varchar(9), id int primary key, extra int); insert into t values"
                + " ('old', 1, 7), ('other', 2, 7)");
    Function<String, Cli.Result> sync =
        policy ->
            Cli.run("sync", source.url(), target.url(), "--tables", "t", "--if-exists", policy);
    String rows = "select id, v, extra from t order by id";

    Cli.run("sync", source.url(), target.url()).refused("has rows in t", "--if-exists");
    assertThat(target.attempt("select * from u").exit()).isNotZero();
    sync.apply("overwrite").refused("--if-exists");
    sync.apply("append").failed("column: id");
    sync.apply("upsert").succeeded();
    assertThat(target.sql(rows)).isEqualTo("1|new|7\n2|other|7");
    sync.apply("replace").succeeded();
    source.sql("update t set id = 5");
    sync.apply("append").succeeded();
    assertThat(target.sql(rows)).isEqualTo("1|new|NULL\n5|new|NULL");
    Cli.run("sync", source.url(), target.url(), "--if-exists", "upsert")
        .refused("Table u has no primary or unique key");
    assertThat(target.attempt("select * from u").exit())
        .as("a refusal leaves no new table")
        .isNotZero();
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void foreignKeysInCirclesSurviveASecondSync(Engine engine) {
    TestDatabase source = Engine.POSTGRESQL.with(CIRCLES);
    TestDatabase target = engine.empty();
    for (String policy : List.of("fail", "replace", "upsert")) {
      Cli.run(
              "sync",
              source.url(),
              target.url(),
              "--if-exists",
              policy,
              "--parallelism",
              3,
              "--source-option",
              "splitSize=1")
          .succeeded();
      assertThat(target.count("staff, dept, badge")).isEqualTo(3);
      for (String broken :
          List.of(
              "update dept set boss = 9",
              "update staff set mentor = 9",
              "update staff set dept = 9",
              "update badge set staff = 9")) {
        assertThat(
                target
                    .attempt((engine == Engine.SQLITE ? "pragma foreign_keys = on;" : "") + broken)
                    .output())
            .containsIgnoringCase("foreign key");
      }
    }
    Cli.run("sync", source.url(), target.url(), "--if-exists", "replace", "--tables", "staff,dept")
        .refused("badge", "outside this sync");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aSyncThatFailedIsFinishedByTheNext(Engine engine) {
    TestDatabase source =
        Engine.MARIADB.with(
            "create table parent (id int primary key, v int unique); create table child (p int,"
                + " constraint orphans foreign key (p) references parent (id)); set"
                + " foreign_key_checks = 0; insert into parent values (1, 1); insert into child"
                + " values (2)");
    TestDatabase target = engine.empty();

    Cli.run("sync", source.url(), target.url()).failed("child", "All rows are copied");
    Cli.run("sync", source.url(), target.url()).refused("An earlier sync did not finish");
    source.sql("update child set p = 1");
    Cli.run("sync", source.url(), target.url(), "--if-exists", "replace").succeeded();

    assertThat(
            target
                .attempt(
                    (engine == Engine.SQLITE ? "pragma foreign_keys = on;" : "")
                        + "insert into child values (2)")
                .output())
        .containsIgnoringCase("foreign key");
    assertThat(target.attempt("select * from _chunjun_unfinished").exit()).isNotZero();
  }

  @Test
  void indexesAreStillBuiltAfterAFailedLoad() {
    TestDatabase source =
        Engine.MARIADB.with(
            "create table t (id int primary key, d date, unique key by_day (d)); insert into t"
                + " values (1, '0000-00-00')");
    TestDatabase target = Engine.POSTGRESQL.empty();
    Cli.run("sync", source.url(), target.url()).failed("zeroDateAsNull");
    Cli.run("sync", source.url(), target.url(), "--target-option", "zeroDateAsNull=true")
        .succeeded();
    assertThat(target.sql("select indexname from pg_indexes where tablename = 't' order by 1"))
        .isEqualTo("by_day\nt_pkey");
  }

  @Test
  void typesCanBeChosenForAColumnOrASourceType() {
    TestDatabase source =
        Engine.MARIADB.with(
            "create table t (a tinyint(1) default 1, b tinyint(1), c tinyint, d json); insert into"
                + " t values (0, 5, 1, '{\"x\":1}')");
    TestDatabase target = Engine.POSTGRESQL.empty();
    Cli.run("sync", source.url(), target.url(), "--column-type", "t.dd=jsonb").refused("\"t.d\"");
    Cli.run("sync", source.url(), target.url(), "--map-type", "tinyimt=int").refused("\"tinyint\"");
    Cli.run("sync", source.url(), target.url(), "--map-type", "tinyint=nonsense")
        .refused("Cannot create table t", "nonsense");
    assertThat(target.count("pg_tables where schemaname = 'public'")).isZero();
    Cli.run(
            "sync",
            source.url(),
            target.url(),
            "--map-type",
            "TINYINT(1)=boolean",
            "--map-type",
            "tinyint=numeric(4,1)",
            "--column-type",
            "t.b=text",
            "--column-type",
            "t.d=jsonb")
        .succeeded();
    assertThat(target.sql("insert into t default values; select * from t order by a"))
        .isEqualTo("f|5|1.0|{\"x\": 1}\nt|NULL|NULL|NULL");
  }

  @Test
  void tablesAreChosenByNameOrPattern() {
    TestDatabase source =
        Engine.POSTGRESQL.with(
            "create table a (id int primary key); create table b_1 (a int references a); create"
                + " table b_2 (id int); create table bx (id int); create table _chunjun_x (id"
                + " int)");
    TestDatabase target = Engine.SQLITE.empty();
    Cli.run("sync", source.url(), target.url(), "--tables", "b_*,c").refused("no table \"c\"");
    assertThat(Cli.run("sync", source.url(), target.url(), "--tables", "b_*").succeeded().out())
        .contains("as a is not among the tables copied");
    assertThat(
            target.sql(
                "select name from sqlite_master where tbl_name <> '_chunjun_ledger' order by 1"))
        .isEqualTo("b_1\nb_2");
    Cli.run("sync", source.url(), target.url()).succeeded();
    assertThat(target.sql("select name from sqlite_master where type = 'table' order by 1"))
        .isEqualTo("_chunjun_ledger\na\nb_1\nb_2\nbx");
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void aDatabaseIsNeverReplacedByItself(Engine engine) {
    TestDatabase database = engine.with("create table t (id int); insert into t values (1)");
    String again =
        database.url().replace("127.0.0.1", "localhost").replace("/scratch-", "/./scratch-");
    Cli.run("sync", database.url(), again, "--if-exists", "replace").refused("the same database");
    assertThat(database.count("t")).isOne();
  }

  @Test
  void aNameThatPostgresqlWouldCutIsRefused() {
    TestDatabase source =
        Engine.SQLITE.with("create table a (id int); create table b (" + "x".repeat(64) + " int)");
    TestDatabase target = Engine.POSTGRESQL.empty();
    Cli.run("sync", source.url(), target.url()).refused("too long");
    assertThat(target.count("pg_tables where schemaname = 'public'")).isZero();
  }

  @Test
  void passwordsCanComeFromTheEnvironmentAFileOrAVariable() {
    TestDatabase source = Engine.MARIADB.with("create table t (id int)");
    String from = source.url().replace(":" + TestDatabase.PASSWORD, "");
    Supplier<String> to =
        () -> Engine.POSTGRESQL.empty().url().replace(":" + TestDatabase.PASSWORD, "");
    Cli.runWith(
            Map.of("CHUNJUN_SOURCE_PASSWORD", TestDatabase.PASSWORD),
            "sync",
            from,
            to.get(),
            "--target-password-file",
            Cli.file(".txt", TestDatabase.PASSWORD + "\r\n"))
        .succeeded();
    Cli.run(
            "sync",
            source.jdbcUrl() + "?user=etl&password=" + TestDatabase.PASSWORD,
            to.get().replace("@", ":${pw}@"),
            "-p",
            "pw=" + TestDatabase.PASSWORD)
        .succeeded();
    Cli.run("sync", from, to.get()).refused("password");
  }
}
