package io.chunjun.examples.mysql;

import static io.chunjun.examples.Engine.MARIADB;
import static io.chunjun.examples.Engine.POSTGRESQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The tables that sync creates in MySQL. */
class MySqlSyncTest {
  private static final String SHOP =
      """
      create table `pa``rent` (id int unsigned zerofill auto_increment primary key,
        e enum('a''b', 'c\\\\d', 'why?') not null default 'a''b', s varchar(10) default 'a\\\\b\\n',
        l char(3) charset latin1 collate latin1_bin, bits bit(5) default b'101', j json,
        first timestamp null, ts timestamp(3) not null default '2020-01-01 00:00:00' on update now(3),
        never date not null default '0000-00-00', k int comment 'it''s \\\\' check (k > 0),
        g int as (k + 1) virtual, st int as (k * 2) stored, hidden int invisible default 3,
        packed text compressed, u uuid default uuid(), ip inet6, sum int default (1 + 2),
        tx text default 'q', p point not null, key start (s(3) desc) comment 'x', unique (tx),
        spatial (p), fulltext (s), constraint small check (k < 10))
        auto_increment 50 row_format dynamic comment 'the table';
      create table child (grp int, id bigint auto_increment, parent int unsigned,
        primary key (grp, id), key numbered (id),
        constraint up foreign key (parent) references `pa``rent` (id) on delete cascade) charset gbk;
      create table old (grp int, id int auto_increment, primary key (grp, id)) engine MyISAM;
      create table parts (id int primary key) partition by range (id)
        (partition low values less than (10), partition high values less than maxvalue);
      set sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
      insert into `pa``rent` (id, k, hidden, ip, packed, p) values (0, 1, 9, '::1', 'z', point(1, 2));
      insert into child values (1, 0, 0); insert into old values (1, 1); insert into parts values (11);
      create view seen as select 1; create sequence counter;
      create trigger noted after insert on old for each row set @n = 1;
      create procedure nothing() select 1; create event never on schedule every 1 year disable do select 1;
      """;

  @Test
  void aCopyOnTheSameEngineHasTheSameDefinitions() {
    TestDatabase source = MARIADB.with(SHOP);
    TestDatabase target = MARIADB.empty();

    Cli.Result result = Cli.run("sync", source.url(), target.url()).succeeded();

    for (String table : List.of("`pa``rent`", "child", "old", "parts")) {
      assertThat(target.sql("show create table " + table))
          .isEqualTo(source.sql("show create table " + table));
      assertThat(target.sql("select * from " + table))
          .isEqualTo(source.sql("select * from " + table));
    }
    assertThat(target.sql("select hidden from `pa``rent`")).isEqualTo("9");
    assertThat(result.all())
        .contains(
            "view seen", "sequence counter", "trigger noted", "procedure nothing", "event never");
  }

  @Test
  void labelsAndDefaultsThatTheCatalogGarblesAreCarried() {
    TestDatabase source =
        MARIADB.with(
            """
            create table t (e enum('?', '😀') default '😀', s varchar(3) default '😀',
              b varbinary(3) default x'00ff', f float default 1234567);
            insert into t values ()
            """);
    TestDatabase target = MARIADB.empty();

    Cli.run("sync", source.url(), target.url()).succeeded();

    assertThat(target.sql("insert into t values (); select e, s, hex(b), f + 0e0 from t"))
        .isEqualTo("😀|😀|00FF|1234567\n😀|😀|00FF|1234567");
  }

  @Test
  void aCopyNeverLeadsBackToItsSource() {
    TestDatabase source =
        MARIADB.with(
            """
            create sequence s; create table part (id int default nextval(s)) engine MyISAM;
            create table whole (id int) engine merge union (part); insert into part values ()
            """);
    TestDatabase target = MARIADB.empty();

    Cli.Result result = Cli.run("sync", source.url(), target.url()).succeeded();

    assertThat(result.all()).contains("nextval", "engine MRG_MyISAM");
    assertThat(target.sql("show create table part; show create table whole"))
        .doesNotContain("nextval", "UNION");
    assertThat(target.count("whole")).isEqualTo(1);
  }

  @Test
  void replacingRowsKeepsTheNumberingAndFiresNothing() {
    TestDatabase source =
        MARIADB.with(
            "create table t (id int auto_increment primary key); insert into t values (1)");
    TestDatabase target =
        MARIADB.with(
            """
            create table t (id int auto_increment primary key); insert into t values (70);
            create table other (id int); insert into other values (70);
            create trigger follow after delete on t for each row delete from other
            """);

    Cli.run("sync", source.url(), target.url(), "--if-exists", "replace").succeeded();

    assertThat(target.sql("insert into t values (); select * from t")).isEqualTo("1\n71");
    assertThat(target.count("other")).isEqualTo(1);
  }

  @Test
  void postgresTablesBecomeUsableOnes() {
    TestDatabase source =
        POSTGRESQL.with(
            """
            create table word (w text primary key, id serial unique, note text default 'a\\b',
              n numeric, at timestamptz default now(), span interval, ok boolean default true);
            comment on column word.note is 'it''s';
            create index on word (note, w);
            create table a (id smallint constraint same references word (id));
            create table b (w text constraint same references word (w));
            insert into word (w, n, at, span) values ('a', 1e-40, '2024-11-03 05:30Z', '1 mon'),
              ('A', 7000, '2024-11-03 06:30Z', null), ('a ', null, '1900-01-01 00:00Z', null);
            insert into a values (1); insert into b values ('A')
            """);
    TestDatabase target = MARIADB.empty();

    Cli.run("sync", source.url(), target.url()).succeeded();

    assertThat(target.sql("select w, n, at, span from word order by id"))
        .isEqualTo(
            "a|0."
                + "0".repeat(39)
                + "1|2024-11-03 05:30:00.000000|1 mon\n"
                + "A|7000|2024-11-03 06:30:00.000000|NULL\n"
                + "a |NULL|1900-01-01 00:00:00.000000|NULL");
    assertThat(
            target.sql(
                "set time_zone = '+08:00', timestamp = 86400; insert into word (w) values ('new');"
                    + " select id, note, at, ok from word where w = 'new'"))
        .isEqualTo("4|a\\b|1970-01-02 00:00:00.000000|1");
    assertThat(target.sql("show create table word")).contains("COMMENT 'it''s'", "`note`(");
    assertThat(target.attempt("insert into a values (9)").output()).contains("foreign key");
    assertThat(target.attempt("insert into b values ('b')").output()).contains("foreign key");
  }

  @Test
  void wideRowsFitInnoDb() {
    String columns =
        IntStream.range(0, 100)
            .mapToObj(i -> "s" + i + " varchar(60), l" + i + " varchar(1000)")
            .collect(joining(", "));
    TestDatabase source =
        POSTGRESQL.with(
            "create table t (" + columns + "); insert into t (l99) values (repeat('😀', 1000))");
    TestDatabase target = MARIADB.empty();

    Cli.run("sync", source.url(), target.url()).succeeded();

    assertThat(target.sql("select char_length(l99) from t")).isEqualTo("1000");
  }
}
