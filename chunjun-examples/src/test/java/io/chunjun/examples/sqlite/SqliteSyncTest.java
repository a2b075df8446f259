package io.chunjun.examples.sqlite;

import static io.chunjun.examples.Engine.POSTGRESQL;
import static io.chunjun.examples.Engine.SQLITE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Sqlite;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;
import io.chunjun.examples.JobBuilder;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SqliteSyncTest {
  private static final String TYPES =
      """
      integer; real; text; blob; ; boolean; decimal(10,2); numeric; decimal(30,10);
      decimal_text(20,2); decimal_text; date; time; datetime; timestamptz; json; uuid;
      bits_text(2); varchar(1); money\
      """;
  private static final String VALUES =
      """
      null; 0; 1; 5; -9223372036854775808; 9223372036854775807; 1.5; 1.005; 0.1 + 0.2; 1e300;
      5e-324; 9e999; -0.0; 123456789012.25; ''; 'abc'; '1.50'; '-0.00'; '007'; '10';
      '2024-01-01'; '2024-01-01T10:00'; '2024-01-01 10:00:00'; '2024-01-01 10:00:00.500';
      '2024-01-01 10:00:00+00:00'; '10:00:00.25'; '0000-00-00'; x''; x'61'; x'00ff';
      cast(x'61ff' as text); cast(x'eda080' as text); cast(x'610062' as text); char(128512);
      'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'\
      """;
  private static final String SCHEMA =
      """
      create table Parent (
        id integer primary key autoincrement, -- counts on
        code text collate nocase not null unique,
        n int default 7 constraint positive check (n > 0),
        twice int generated always as (n * 2) stored,
        at datetime default current_timestamp);
      create table child (
        k text, p int references PARENT on delete cascade, v any, primary key (k, p) on conflict replace
      ) strict, without rowid;
      create unique index exact_code on Parent (code collate binary);
      create index some on Parent (n desc) where n > 1;
      create index lowered on Parent (lower(code));
      insert into Parent (id, code) values (1, 'a'), (50, 'gone');
      delete from Parent where id = 50;
      insert into child values ('x', 1, '007');
      create view v as select 1;
      create trigger tr after delete on child begin select 1; end;
      create virtual table words using fts5(w);
      """;

  @Test
  void everyValueKeepsItsStorageClassUnderEveryDeclaration() {
    List<String> types = List.of(TYPES.split(";\\s"));
    List<String> values = new ArrayList<>(List.of(VALUES.split(";\\s")));
    Random random = new Random(7);
    for (int i = 0; i < 300; i++) {
      values.add(
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(12))
              .toPlainString());
    }
    List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
    TestDatabase source =
        SQLITE.with(
            all.stream()
                    .map(i -> "c" + i + " " + types.get(i))
                    .collect(joining(", ", "create table t (", ");"))
                + values.stream()
                    .map(
                        value ->
                            "(" + String.join(", ", Collections.nCopies(types.size(), value)) + ")")
                    .collect(joining(", ", "insert into t values ", "")));
    TestDatabase target = SQLITE.empty();
    Cli.run("sync", source.url(), target.url()).succeeded();
    String dump =
        all.stream()
            .map(
                i ->
                    "typeof(c#), hex(iif(typeof(c#) = 'real', ieee754_to_blob(c#), c#))"
                        .replace("#", "" + i))
            .collect(joining(", ", "select ", " from t"));
    assertThat(target.sql(dump)).isEqualTo(source.sql(dump));
  }

  @Test
  void theSchemaIsKeptWordForWord() {
    TestDatabase source = SQLITE.with(SCHEMA);
    TestDatabase target = SQLITE.empty();
    Cli.Result result = Cli.run("sync", source.url(), target.url()).succeeded();
    assertThat(result.all()).contains("view v", "trigger tr", "virtual table words");
    String schema =
        "select name, sql from sqlite_schema where type in ('table', 'index') and name not like"
            + " 'words%' and tbl_name <> '_chunjun_ledger' order by 1";
    assertThat(target.sql(schema)).isEqualTo(source.sql(schema));
    assertThat(target.sql("select count(*) from sqlite_schema where name like 'words%'"))
        .isEqualTo("0");
    assertThat(
            target.sql(
                "select quote(v) from child; insert into Parent (code) values ('b') returning id,"
                    + " twice"))
        .isEqualTo("'007'\n51|14");
  }

  @Test
  void anotherEngineListsWhatItLacks() {
    TestDatabase target = POSTGRESQL.empty();
    Cli.Result result = Cli.run("sync", SQLITE.with(SCHEMA).url(), target.url()).succeeded();
    assertThat(result.all())
        .contains(
            "CHECK (n > 0)".toLowerCase(Locale.ROOT),
            "COLLATE NOCASE",
            "formula of column twice",
            "index some",
            "index lowered",
            "on conflict replace");
    assertThat(
            target.sql(
                "insert into \"Parent\" (code) values ('b') returning id, n, at is not null"))
        .isEqualTo("51|7|t");
    assertThat(target.attempt("insert into child values ('y', 9)").output())
        .contains("foreign key");
  }

  @Test
  void typesCanBeChosenAndKeysToUncopiedTablesAreLeftOut() {
    TestDatabase source =
        SQLITE.with(
            """
            create table p (id integer primary key);
            create table c (a, b int references p not null, d int, foreign key (d) references p (id));
            insert into p values (1); insert into c values (1, 1, 1)\
            """);
    TestDatabase target = SQLITE.empty();
    Cli.run(
            "sync",
            source.url(),
            target.url(),
            "--tables",
            "c",
            "--column-type",
            "c.a=real",
            "--column-type",
            "c.b=text")
        .succeeded();
    assertThat(
            target.sql(
                "select quote(a), quote(b) from c; select count(*) from"
                    + " pragma_foreign_key_list('c')"))
        .isEqualTo("1.0|'1'\n0");
  }

  @Test
  void aBrokenForeignKeyFailsTheSync() {
    TestDatabase source =
        SQLITE.with(
            "create table p (id integer primary key); create table c (p_id references p); insert"
                + " into c values (3)");
    Cli.run("sync", source.url(), SQLITE.empty().url())
        .failed("1 of its rows", "p_id", "no row of p");
  }

  @Test
  void aServersTablesGoThereAndBack() {
    String select = "select id, wide, loose, doc, u, bits, span, at, up from t order by id";
    TestDatabase source =
        POSTGRESQL.with(
            """
            create table t (
              id bigserial primary key, wide numeric(30,10), loose numeric, doc json, u uuid, bits bit(4), span interval,
              at timestamptz default now(), up bigint references t, note text default 'it''s');
            comment on table t is 'Things'; comment on column t.doc is 'a */ b';
            insert into t values (1, 12345678901234567890.0123456789, 1.50, '1.10', gen_random_uuid(), '0011', '-900:00:01', '2024-11-03 05:30Z', 1);
            select setval('t_id_seq', 40)\
            """);
    TestDatabase file = SQLITE.empty();
    assertThat(Cli.run("sync", source.url(), file.url()).succeeded().all())
        .contains("comment of column doc");
    assertThat(file.sql("select wide, loose, doc, bits, unixepoch(at) from t"))
        .isEqualTo("12345678901234567890.0123456789|1.50|1.10|0011|1730611800");
    assertThat(file.sql(".schema t")).contains("/* Things */", "REFERENCES");
    TestDatabase back = POSTGRESQL.empty();
    Cli.run("sync", file.url(), back.url()).succeeded();
    assertThat(back.sql(select)).isEqualTo(source.sql(select));
    assertThat(file.sql("insert into t default values returning id, note, unixepoch(at) > 0"))
        .isEqualTo("41|it's|1");
  }

  @Test
  void textInUtf16IsCopied() {
    TestDatabase source =
        SQLITE.with(
            "pragma encoding = 'UTF-16le'; create table t (a text, d date); insert into t values"
                + " ('中😀', '2024-01-01')");
    TestDatabase target = SQLITE.empty();
    Cli.run("sync", source.url(), target.url()).succeeded();
    assertThat(target.sql("select hex(a), d from t")).isEqualTo("E4B8ADF09F9880|2024-01-01");
  }

  @Test
  void wrongPathsAreRefusedAndCreateNothing() {
    String good = SQLITE.with("create table t (a)").url();
    Path missing = Cli.newPath(".db");
    Cli.run("sync", "sqlite:" + missing, good).refused("no SQLite file");
    Cli.run("sync", good, "sqlite:" + missing.resolve("x.db")).refused("no folder");
    Cli.run("sync", "sqlite:" + Cli.file(".txt", "no database"), good)
        .refused("not an SQLite database");
    Cli.run("sync", good, "sqlite::memory:").refused("in memory");
    JobBuilder.from(SQLITE.with("create table t (a)"), "t")
        .to(new Sqlite(missing), "t")
        .run()
        .refused("no SQLite file");
    assertThat(missing).doesNotExist();
  }
}
