package io.chunjun.examples.follow;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * Seeded random changes of rows and tables, with foreign keys, cascades, unique keys and large
 * values.
 */
final class Workload {
  private static final int OWNERS = 300;
  private static final int CARTS = 3_000;
  private static final int LINES = 30_000;

  private final Engine engine;
  private final TestDatabase source;
  private final Random random;
  private final Map<String, List<String>> columns = new TreeMap<>();
  private final Set<String> rewritten = new HashSet<>();
  private final Set<String> altered = new HashSet<>();
  private int names;
  private int statements;

  /** Rows with the id 0 are never changed. */
  Workload(Engine engine, TestDatabase source, long seed) {
    this.engine = engine;
    this.source = source;
    this.random = new Random(seed);
    boolean isMariaDb = engine == Engine.MARIADB;
    source.sql(
        """
        create table owner (id int primary key, mail varchar(40) unique, n int, body text);
        create table cart (id int primary key, owner int, n int,
          foreign key (owner) references owner (id) on delete cascade on update cascade);
        create table line (id int primary key, cart int, n int, foreign key (cart) references cart (id) on delete cascade);
        create table note (id int primary key, owner int, n int,
          foreign key (owner) references owner (id) on delete set null on update set null);
        """
            + Routes.keyless(engine, "visit", "id int, n int")
            + (isMariaDb ? "" : "alter table owner alter body set storage external;")
            + fill("owner", "i, concat('m', i), 0, repeat(md5(concat(i)), 200)", OWNERS)
            + fill("cart", "i, case when i = 0 then 0 else 1 + i % " + OWNERS + " end, 0", CARTS)
            + fill("line", "i, case when i = 0 then 0 else 1 + i % " + CARTS + " end, 0", LINES)
            + fill("note", "i, i, 0", OWNERS)
            + fill("visit", "i % 500, 0", 499)
            + "insert into visit select * from visit where id > 0;"
            + (isMariaDb ? "analyze table owner, cart, line" : "analyze"));
    columns.put("owner", new ArrayList<>(List.of("id", "n", "mail", "body")));
    columns.put("cart", new ArrayList<>(List.of("id", "n", "owner")));
    columns.put("line", new ArrayList<>(List.of("id", "n", "cart")));
    columns.put("note", new ArrayList<>(List.of("id", "n", "owner")));
    columns.put("visit", new ArrayList<>(List.of("id", "n")));
  }

  /** Each table's columns, now. */
  synchronized Map<String, List<String>> columns() {
    return Map.copyOf(columns);
  }

  /** The tables that something has given a cause to copy again, since the last call. */
  synchronized Set<String> takeRewritten() {
    Set<String> taken = Set.copyOf(rewritten);
    rewritten.clear();
    return taken;
  }

  /** Whether a table has ever had a schema change, under this name or an earlier one. */
  synchronized boolean wasAltered(String table) {
    return altered.contains(table);
  }

  synchronized int statements() {
    return statements;
  }

  /**
   * A transaction can fail, as on a duplicate key. It is then rolled back, as any application's is.
   */
  synchronized void changeRows() {
    StringBuilder sql = new StringBuilder("begin;");
    for (int left = 1 + random.nextInt(6); left > 0; left--) {
      sql.append(rowChange()).append(';');
      statements++;
    }
    source.attempt(sql + (random.nextInt(12) == 0 ? "rollback" : "commit"));
  }

  synchronized void changeSchema() {
    List<String> tables = List.copyOf(columns.keySet());
    String table = tables.get(random.nextInt(tables.size()));
    List<String> own = columns.get(table);
    String last = own.get(own.size() - 1);
    String fresh = "x" + ++names;
    int choice = random.nextInt(last.startsWith("x") ? 8 : 4);
    if (choice != 0) {
      altered.add(table);
    }
    if (choice == 0) {
      source.sql(
          "create table "
              + fresh
              + " (id int primary key, n int); insert into "
              + fresh
              + " values (1, 1), (2, 2)");
      columns.put(fresh, new ArrayList<>(List.of("id", "n")));
    } else if (choice == 1 && table.startsWith("x")) {
      source.sql("truncate " + table + "; insert into " + table + " (id, n) values (3, 3)");
    } else if (choice == 2 && table.startsWith("x")) {
      source.sql("alter table " + table + " rename to " + fresh);
      columns.put(fresh, columns.remove(table));
      altered.add(fresh);
    } else if (choice == 3 && table.startsWith("x") && random.nextBoolean()) {
      source.sql("drop table " + table);
      columns.remove(table);
    } else if (choice < 4) {
      source.sql("alter table " + table + " add " + fresh + " int default " + names);
      own.add(fresh);
    } else if (choice == 4) {
      source.sql("alter table " + table + " rename column " + last + " to " + fresh);
      own.set(own.size() - 1, fresh);
    } else if (choice == 5) {
      source.sql(
          Routes.retype(engine, table, last, "bigint")
              + "update "
              + table
              + " set "
              + last
              + " = 5000000000 where id = 7");
      if (engine == Engine.POSTGRESQL) {
        rewritten.add(table);
      }
    } else if (choice == 6) {
      source.sql("create index by_" + fresh + " on " + table + " (" + last + ")");
    } else {
      source.sql("alter table " + table + " drop " + last);
      own.remove(last);
    }
  }

  private String rowChange() {
    int owner = 1 + random.nextInt(OWNERS);
    int other = 1 + random.nextInt(OWNERS);
    int cart = 1 + random.nextInt(CARTS);
    int line = 1 + random.nextInt(LINES);
    int fresh = 100_000 + random.nextInt(1_000_000);
    List<String> tables = List.copyOf(columns.keySet());
    String table = tables.get(random.nextInt(tables.size()));
    List<String> own = columns.get(table);
    String added = own.get(own.size() - 1).startsWith("x") ? own.get(own.size() - 1) : "n";
    return switch (random.nextInt(14)) {
      case 0 ->
          "update owner set body = repeat(md5('%d'), 300) where id = %d".formatted(fresh, owner);
      case 1 ->
          "update owner set n = n + 1 where id between %d and %d".formatted(owner, owner + 20);
      case 2 -> "update owner set id = %d where id = %d".formatted(fresh, owner);
      case 3 ->
          "delete from owner where id = %d; insert into owner (id, mail, n) values (%1$d, 'f%d', 0)"
              .formatted(owner, fresh);
      case 4 ->
          "update owner set mail = 'f%d' where mail = 'm%d'; update owner set mail = 'm%2$d' where id = %d"
              .formatted(fresh, owner, other);
      case 5 -> "update cart set owner = %d where id = %d".formatted(owner, cart);
      case 6 -> "delete from cart where id = " + cart;
      case 7 ->
          "insert into cart (id, owner, n) values (%d, %d, 0); insert into line (id, cart, n) values (%1$d, %1$d, 0)"
              .formatted(fresh, owner);
      case 8 -> "update line set n = n + 1 where id between %d and %d".formatted(line, line + 150);
      case 9 -> "update line set id = %d, cart = %d where id = %d".formatted(fresh, cart, line);
      case 10 -> "insert into visit (id, n) values (%d, 0), (%1$d, 0)".formatted(owner);
      case 11 -> "delete from visit where id = " + owner;
      default -> "update %s set %s = %d where id in (1, %d)".formatted(table, added, fresh, owner);
    };
  }

  private String fill(String table, String values, int last) {
    String numbers =
        engine == Engine.MARIADB
            ? "(select cast(seq as signed) i from seq_0_to_%d) s"
            : "generate_series(0, %d) i";
    return "insert into " + table + " select " + values + " from " + numbers.formatted(last) + ";";
  }
}
