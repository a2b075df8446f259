package io.chunjun.examples.alter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chunjun.core.catalog.Alterations;
import io.chunjun.core.catalog.Column;
import io.chunjun.core.catalog.Index;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.catalog.TableName;
import io.chunjun.core.error.JobFailedException;
import io.chunjun.examples.Engine;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every change on every target, from both kinds of source. */
class AlterationsTest {
  private static final String ALL = "io.chunjun.examples.alter.Pair#all";
  private static final String CLASH = "unique|duplicate";

  @ParameterizedTest
  @MethodSource(ALL)
  void columnsComeChangeAndGo(Engine source, Pair.Target target) {
    try (Pair pair =
        Pair.copied(
            source,
            target,
            """
            create table t (id int primary key, a varchar(5) not null default 'it''s', b int);
            create unique index ab on t (a, b); create index by_a on t (a)
            """)) {
      Alterations alterations = pair.alterations;
      pair.target("insert into \"t\" values (1, 'x', 1), (2, 'x', 2)");
      pair.source(
          """
          alter table t add "c `?;" int not null default 7, add at timestamp(6) null default current_timestamp(6),
            add e varchar(9), alter a set default 'new'
          """);
      pair.add("c `?;", "at", "e");
      alterations.setDefault(pair.table(), pair.model(), "a");
      pair.target("insert into \"t\" (\"id\", \"c `?;\") values (3, null)");
      assertThat(pair.target("select \"id\", \"a\", \"c `?;\", \"e\" from \"t\" order by 1"))
          .isEqualTo("1|x|7|NULL\n2|x|7|NULL\n3|new|NULL|NULL");
      assertThat(pair.target("select count(\"at\") from \"t\" where \"id\" = 3")).isEqualTo("1");

      alterations.renameColumn(pair.table(), "a", "n'a");
      pair.refuses("insert into \"t\" (\"id\", \"n'a\") values (4, null)", "null");
      alterations.setNullable(pair.table(), "n'a");
      pair.target("insert into \"t\" (\"id\", \"n'a\") values (4, null)");
      pair.target("delete from \"t\" where \"id\" = 4; insert into \"t\" (\"id\") values (5)");
      alterations.setRequired(pair.table(), "n'a");
      pair.refuses("insert into \"t\" (\"id\", \"n'a\") values (4, null)", "null");
      pair.refuses("insert into \"t\" (\"id\", \"n'a\", \"b\") values (4, 'x', 1)", CLASH);

      alterations.dropColumn(pair.table(), "b");
      pair.source("alter table t alter \"c `?;\" drop default");
      alterations.setDefault(pair.table(), pair.model(), "c `?;");
      pair.target("insert into \"t\" (\"id\", \"n'a\") values (6, 'x')");
      assertThat(pair.target("select \"id\", \"n'a\", \"c `?;\" from \"t\" order by 1"))
          .isEqualTo("1|x|7\n2|x|7\n3|new|NULL\n5|new|7\n6|x|NULL");
      assertThat(pair.table().columnNames()).containsExactly("id", "n'a", "c `?;", "at", "e");
      assertThat(pair.table().indexes()).map(Index::columns).containsExactly(List.of("n'a"));
    }
  }

  @ParameterizedTest
  @MethodSource(ALL)
  void widerTypesKeepTheValues(Engine source, Pair.Target target) {
    try (Pair pair =
        Pair.copied(
            source,
            target,
            "create table t (id int %s primary key, a varchar(3) not null default 'd', n decimal(5,2), d date); create index by_a on t (a)"
                .formatted(numbering(source)))) {
      pair.target("insert into \"t\" values (11, 'a ', 9.95, '2024-02-29')");
      pair.source(
          source == Engine.MARIADB
              ? "alter table t modify id bigint auto_increment, modify a text not null default 'd',"
                  + " modify n decimal(30,20), modify d datetime"
              : "alter table t alter id type bigint, alter a type text, alter n type"
                  + " decimal(30,20), alter d type timestamp(0)");
      pair.retype("id", "a", "n", "d");
      pair.target(
          "insert into \"t\" (\"id\", \"n\") values (5000000000, '1.00000000000000000001');"
              + " insert into \"t\" (\"id\", \"a\") values (12, 'longer')");
      assertThat(pair.target("select * from \"t\" order by 1"))
          .isEqualTo(
              """
              11|a |9.95000000000000000000|2024-02-29 00:00:00
              12|longer|NULL|NULL
              5000000000|d|1.00000000000000000001|NULL\
              """);
      pair.refuses("insert into \"t\" (\"id\", \"a\") values (3, null)", "null");
      assertThat(pair.table().indexes()).map(Index::columns).containsExactly(List.of("a"));
      if (target != Pair.Target.H2_FILE) {
        pair.target("insert into t (a) values ('numbered')");
      }
    }
  }

  @ParameterizedTest
  @MethodSource(ALL)
  void anEmptyTableTakesAnyTypeAndKey(Engine source, Pair.Target target) {
    String labelled = source == Engine.MARIADB ? "enum('x', 'y')" : "xy";
    try (Pair pair =
        Pair.copied(
            source,
            target,
            (source == Engine.MARIADB ? "" : "create type xy as enum ('x', 'y');")
                + "create table t (id int %s primary key, e %s default 'x', d date default '2020-01-02', k text)"
                    .formatted(numbering(source), labelled))) {
      pair.source(
          "drop table t; create table t (id varchar(9) primary key, e int default 4, d int, k"
              + " text)");
      pair.retype("id", "e", "d");
      pair.target("insert into \"t\" (\"id\") values ('one')");
      assertThat(pair.target("select * from \"t\"")).isEqualTo("one|4|NULL|NULL");

      pair.target("delete from \"t\"");
      pair.alterations.setPrimaryKey(pair.table(), List.of("k", "e"));
      pair.target("insert into \"t\" values ('one', 1, 1, 'k'), ('one', 2, 1, 'k')");
      pair.refuses("insert into \"t\" values ('two', 1, 1, 'k')", CLASH);

      pair.target("delete from \"t\"");
      pair.alterations.setPrimaryKey(pair.table(), List.of());
      pair.target("insert into \"t\" values ('one', 1, 1, 'k'), ('one', 1, 1, 'k')");
      assertThat(pair.table().primaryKey()).isNull();
    }
  }

  @ParameterizedTest
  @MethodSource(ALL)
  void aRenamedTableFreesItsNames(Engine source, Pair.Target target) {
    try (Pair pair =
        Pair.copied(
            source,
            target,
            "create table t (id int %s primary key, a int, constraint once unique (a))"
                .formatted(numbering(source)))) {
      pair.target("insert into \"t\" values (1, 1)");
      pair.alterations.renameTable(pair.table(), "T old");
      pair.create(pair.model().model());
      pair.target("insert into \"t\" values (1, 2)");
      pair.refuses("insert into \"t\" values (2, 2)", CLASH);
      pair.alterations.dropIndex(pair.table(), pair.table().indexes().get(0));
      pair.target("insert into \"t\" values (2, 2)");
      pair.refuses("insert into \"T old\" values (2, 1)", CLASH);

      pair.target("delete from \"t\"");
      pair.alterations.setPrimaryKey(pair.table(), List.of("a"));
      pair.target("insert into \"t\" values (7, 1), (7, 2)");
      assertThat(pair.target("select * from \"T old\"")).isEqualTo("1|1");
    }
  }

  @ParameterizedTest
  @MethodSource(ALL)
  void aPlainTableTakesOtherNamesAndAnyRows(Engine source, Pair.Target target) {
    String sql =
        source == Engine.MARIADB
            ? """
            create table p (id int primary key);
            create table t (a int not null, id int auto_increment, b text, seen timestamp null on update current_timestamp,
              c int default (a + 1) check (c > 0), primary key (a, id), key (id), key (b(9)), fulltext words (b),
              constraint positive check (a > 0)) engine Aria
            """
            : """
            create domain small as int not null check (value between 1 and 9); create sequence s;
            create table t (a small, id int generated always as identity, b text, seen timestamp,
              c int default nextval('s') + 1, primary key (a, id), constraint positive check (a > 0),
              unique (c, a) deferrable) partition by range (a);
            create table t1 partition of t for values from (1) to (5); create index words on t (lower(b))
            """;
    try (Pair pair = new Pair(source, target, sql)) {
      Table plain = pair.model().model();
      assertThat(pair.model().model()).isEqualTo(plain);
      assertThat(pair.omissions).isEmpty();
      pair.create(renamed(plain, "one"));
      pair.create(renamed(plain, "two"));
      pair.target(
          """
          insert into "two" values (-1, 5, 'b', null, -3), (-1, 6, 'b', null, -3);
          update "two" set "x_id" = 9, "x_b" = 'c' where "x_id" = 6
          """);
      assertThat(pair.target("select * from \"two\" order by 2"))
          .isEqualTo("-1|5|b|NULL|-3\n-1|9|c|NULL|-3");
      assertThat(String.join("\n", pair.omissions)).contains("positive", "index words");
    }
  }

  @ParameterizedTest
  @MethodSource(ALL)
  void theCutOverScriptAddsForeignKeysAndNumbering(Engine source, Pair.Target target) {
    try (Pair pair =
        Pair.copied(
            source,
            target,
            """
            create table t (id int %s primary key, a int);
            create table c (id int primary key, t int, constraint up foreign key (t) references t (id) on delete cascade);
            insert into t (a) values (1), (2), (3), (4), (5)
            """
                .formatted(numbering(source)))) {
      Table child = pair.described("c");
      Table plain = pair.alterations.plain(child);
      pair.create(plain);
      pair.target(
          "insert into \"t\" values (1, 1), (2, 2); insert into \"c\" values (1, 1), (2, 2), (3,"
              + " 99); delete from \"c\" where \"id\" = 3");
      List<String> script =
          pair.alterations.cutOverScript(
              List.of(plain.withForeignKeys(child.foreignKeys()), pair.model().model()));
      assertThat(script).allMatch(statement -> statement.endsWith(";"));
      pair.to().sql(String.join("\n", script));

      String checked = target == Pair.Target.SQLITE ? "pragma foreign_keys = on; " : "";
      pair.refuses(checked + "insert into \"c\" values (3, 99)", "foreign key");
      pair.target(checked + "delete from \"t\" where \"id\" = 1");
      assertThat(pair.target("select * from \"c\"")).isEqualTo("2|2");
      if (target != Pair.Target.H2_FILE) {
        assertThat(pair.target("insert into t (a) values (9); select max(id) from t"))
            .isEqualTo("6");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MARIADB", "POSTGRESQL", "H2_FILE"})
  void nothingIsRoundedOrCut(Pair.Target target) {
    try (Pair pair =
        Pair.copied(
            Engine.MARIADB,
            target,
            "create table t (n decimal(5,2), at datetime(3), a varchar(5), f double)")) {
      pair.target("insert into \"t\" values (1.25, '2020-01-01 00:00:00.125', 'abcde', 0.1)");
      pair.source(
          "alter table t modify n decimal(5,1), modify at datetime, modify a varchar(2), modify f"
              + " float");
      for (String column : pair.table().columnNames()) {
        assertThatThrownBy(() -> pair.retype(column))
            .isInstanceOf(JobFailedException.class)
            .hasMessageContaining("Cannot change the type of column " + column + " of t");
      }
      assertThat(pair.target("select * from \"t\""))
          .isEqualTo("1.25|2020-01-01 00:00:00.125|abcde|0.1");
    }
  }

  private static String numbering(Engine source) {
    return source == Engine.MARIADB ? "auto_increment" : "generated always as identity";
  }

  private static Table renamed(Table table, String name) {
    return new Table(
        TableName.of(name),
        table.engine(),
        false,
        table.columns().stream()
            .map(
                c ->
                    new Column(
                        "x_" + c.name(),
                        c.raw(),
                        c.type(),
                        c.nullable(),
                        false,
                        c.zone(),
                        c.details()))
            .toList(),
        Index.key("key", List.of("x_a", "x_id")),
        table.indexes().stream().map(AlterationsTest::renamed).toList(),
        table.foreignKeys(),
        table.features(),
        table.comment(),
        -1,
        -1);
  }

  private static Index renamed(Index index) {
    return new Index(
        index.name(),
        index.unique(),
        index.parts().stream()
            .map(part -> new Index.Part("x_" + part.column(), part.descending(), part.prefix()))
            .toList(),
        index.portable(),
        index.nativeSql());
  }
}
