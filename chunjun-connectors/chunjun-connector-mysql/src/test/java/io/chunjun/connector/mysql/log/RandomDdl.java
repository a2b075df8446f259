package io.chunjun.connector.mysql.log;

import static java.util.stream.Collectors.joining;

import io.chunjun.core.catalog.Table;
import io.chunjun.core.log.Layout;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes up DDL for the tables that a reader knows. The server refuses some of it. */
final class RandomDdl {
  /** A type, and defaults for it. */
  private static final String TYPES =
      """
      int | 7 | '-3' | +4
      integer(5) unsigned | 0
      INT | 1
      int | 2
      tinyint(1) | true
      bool | false
      smallint zerofill | 12
      mediumint unsigned | 16777215
      bigint | -9223372036854775808
      bigint unsigned | 18446744073709551615
      decimal(10,2) | 1.5 | '0' | -.25
      numeric | 3
      dec(30,10) | 0.0000000001
      float | 0.5 | 1e3
      float(30) | 0.1
      double precision | -1.25e-3
      real(8,2) | 1.25
      bit | b'1' | 0
      bit(9) | b'101' | 300 | 0x1F
      year | 2024
      date | '2024-02-29'
      time | '-100:00:01'
      time(3) | '01:02:03.5'
      datetime | '2024-03-10 02:30:00' | current_timestamp | now() on update now() | '2020-01-01'
      datetime(6) | current_timestamp(6)
      timestamp | '2024-07-01 12:00:00' | current_timestamp on update current_timestamp
      timestamp(3) | now(3)
      char | 'x'
      char(4) binary | 'a ' | ''
      nchar(3) | 'é'
      varchar(20) | 'it''s' | "q" | 'a\\\\b' | 5 | '中文' | 'a' 'b'
      character varying(10) charset latin1 | 'é'
      varchar(30) collate utf8mb4_bin | _utf8mb4'x'
      varchar(8) character set utf8 collate utf8_bin | null
      varchar(5) charset binary | 'ab'
      binary(3) | 'a' | 0x4142
      varbinary(9) | x'41'
      text | null
      text(100) | null
      tinytext charset gbk | null
      long varchar | null
      blob(70000) | null
      enum('a','b ','c''d') | 'b'
      set('x','y','z') | 'z,x' | ''
      """;

  private static final String MARIADB_TYPES =
      """
      uuid | '123E4567-e89b-12d3-a456-426614174000'
      inet6 | null
      inet4 | null
      text compressed | 'abc'
      varchar(100) compressed charset latin1 | ''
      """;

  private final Random random;
  private final boolean mariaDb;
  private final List<List<String>> types;
  private int names;

  RandomDdl(long seed, boolean mariaDb) {
    this.random = new Random(seed);
    this.mariaDb = mariaDb;
    this.types =
        (TYPES + (mariaDb ? MARIADB_TYPES : ""))
            .lines()
            .map(line -> List.of(line.split(" \\| ", -1)))
            .toList();
  }

  String next(List<Layout> tables) {
    if (tables.size() < 3) {
      return create();
    }
    Table table = pick(tables).table();
    String name = "`" + table.name().name() + "`";
    return switch (random.nextInt(24)) {
      case 0 -> tables.size() > 3 ? "drop table " + name : create();
      case 1 ->
          tables.size() > 3 ? "drop table " + name : "create table " + fresh("t") + " like " + name;
      case 2 -> "rename table " + name + " to " + fresh("t");
      case 3 ->
          "rename table %1$s to spare, %2$s to %1$s, spare to %2$s"
              .formatted(name, pick(tables).name().name());
      case 4 ->
          "create "
              + one("", "unique ")
              + "index "
              + fresh("i")
              + " on "
              + name
              + " ("
              + parts(table)
              + ")"
              + one("", " algorithm = default");
      case 5 -> "drop index `" + index(table) + "` on " + name;
      case 6 ->
          "alter table "
              + name
              + " convert to character set "
              + one("utf8mb4", "latin1", "utf8mb4 collate utf8mb4_bin");
      default ->
          "alter table "
              + name
              + (mariaDb ? one(" ", " nowait ", " wait 5 ") : " ")
              + IntStream.range(0, 1 + random.nextInt(3))
                  .mapToObj(i -> clause(table, pick(tables).table()))
                  .collect(joining(", "));
    };
  }

  private String create() {
    String columns =
        IntStream.range(0, 1 + random.nextInt(6))
            .mapToObj(i -> fresh("c") + " " + definition())
            .collect(joining(", "));
    String name = fresh("t");
    return "create table %s (id int %s, %s%s) %s; insert ignore into %1$s (id) values (1)"
        .formatted(
            name,
            one("primary key", "not null auto_increment, primary key (id)", "not null unique"),
            columns,
            one("", ", key (id)", ", constraint " + fresh("k") + " check (id > 0)"),
            one("", "engine = innodb default charset = latin1", "collate utf8mb4_bin comment 'n'"));
  }

  private String clause(Table table, Table other) {
    String column = column(table);
    String maybe = mariaDb ? one("", "", "if exists ") : "";
    return switch (random.nextInt(20)) {
      case 0, 1, 2, 3 ->
          "add " + one("", "column ") + fresh("c") + " " + definition() + place(table);
      case 4 ->
          "add (" + fresh("c") + " " + definition() + ", " + fresh("C") + " " + definition() + ")";
      case 5, 6 -> "drop " + one("", "column ") + maybe + column;
      case 7 -> "change " + maybe + column + " " + fresh("c") + " " + definition() + place(table);
      case 8 -> "modify " + column + " " + definition() + place(table);
      case 9 -> "rename column " + column + " to " + fresh("c");
      case 10 -> "alter " + column + one(" drop default", " set default null");
      case 11 ->
          "add "
              + one("index ", "key ", "unique ", "unique key ")
              + one("", fresh("i"))
              + " ("
              + parts(table)
              + ")";
      case 12 -> "drop index " + maybe + "`" + index(table) + "`";
      case 13 -> one("drop primary key, ", "") + "add primary key (" + column + ")";
      case 14, 15 ->
          "add %sforeign key (%s) references `%s` (id) %s"
              .formatted(
                  one("", "constraint " + fresh("f") + " "),
                  table.columns().stream()
                      .filter(c -> c.raw().name().equals("int"))
                      .map(c -> "`" + c.name() + "`")
                      .reduce((a, b) -> one(a, b))
                      .orElse(column),
                  other.name().name(),
                  one(
                      "",
                      "on delete cascade",
                      "on update cascade on delete set null",
                      "on delete restrict on update no action"));
      case 16 ->
          table.foreignKeys().isEmpty()
              ? "force"
              : "drop foreign key `" + pick(table.foreignKeys()).name() + "`";
      case 17 -> "rename index `" + index(table) + "` to " + fresh("i");
      case 18 ->
          one(
              "comment = 'changed'",
              "default charset utf8mb4",
              "engine = InnoDB",
              "algorithm = copy",
              "row_format = dynamic");
      default -> "rename to " + fresh("t");
    };
  }

  private String definition() {
    List<String> type = pick(types);
    String initial = random.nextBoolean() ? "" : " default " + pick(type.subList(1, type.size()));
    return type.get(0)
        + (initial.endsWith("null") ? "" : one("", " null", " not null"))
        + initial
        + one("", "", "", " comment 'a, b'");
  }

  private String place(Table table) {
    return one("", "", " first", " after " + column(table));
  }

  private String parts(Table table) {
    return column(table) + one("", "", "(2)", " desc", ", " + column(table));
  }

  private String column(Table table) {
    String name = pick(table.columnNames());
    return one(name, "`" + name + "`", name.toUpperCase(Locale.ROOT));
  }

  private String index(Table table) {
    return table.indexes().isEmpty() ? "none" : pick(table.indexes()).name();
  }

  private String fresh(String prefix) {
    return prefix + ++names;
  }

  private String one(String... choices) {
    return pick(List.of(choices));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
