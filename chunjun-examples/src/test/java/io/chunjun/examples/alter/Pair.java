package io.chunjun.examples.alter;

import static org.assertj.core.api.Assertions.assertThat;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.connector.mysql.MySqlConnector;
import io.chunjun.connector.postgresql.PostgresConnector;
import io.chunjun.connector.rdbms.RdbmsConnector;
import io.chunjun.connector.sqlite.SqliteConnector;
import io.chunjun.core.catalog.Alterations;
import io.chunjun.core.catalog.Catalog;
import io.chunjun.core.catalog.NewTable;
import io.chunjun.core.catalog.Table;
import io.chunjun.core.connector.Database;
import io.chunjun.core.connector.DatabaseAccess;
import io.chunjun.core.connector.JobContext;
import io.chunjun.core.option.Findings;
import io.chunjun.examples.Engine;
import io.chunjun.examples.rdbms.H2File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** A source with a table {@code t}, and a target with its plain copy. */
final class Pair implements AutoCloseable {
  /** The kinds of target. */
  enum Target {
    MARIADB,
    POSTGRESQL,
    SQLITE,
    H2_FILE;

    TestDatabase empty() {
      return this == H2_FILE ? H2File.with("select 1") : Engine.valueOf(name()).empty();
    }
  }

  final List<String> omissions = new ArrayList<>();
  final Database database;
  final Catalog catalog;
  final Alterations alterations;

  private final TestDatabase from;
  private final TestDatabase to;

  /** Names in double quotes work on all of them. */
  Pair(Engine source, Target target, String sql) {
    from = source.empty();
    to = target.empty();
    source(sql);
    database = open(to, false);
    catalog = database.catalog();
    alterations = catalog.alterations();
  }

  static Pair copied(Engine source, Target target, String sql) {
    Pair pair = new Pair(source, target, sql);
    pair.create(pair.model().model());
    return pair;
  }

  static Stream<Arguments> all() {
    return Stream.of(Engine.MARIADB, Engine.POSTGRESQL)
        .flatMap(source -> Stream.of(Target.values()).map(target -> Arguments.of(source, target)));
  }

  void create(Table model) {
    catalog.create(List.of(new NewTable(model, Map.of())));
    model.indexes().forEach(index -> catalog.addIndex(model, index));
  }

  void source(String sql) {
    from.sql(quoted(from, sql));
  }

  String target(String sql) {
    return to().sql(quoted(to, sql));
  }

  void refuses(String sql, String pattern) {
    Programs.Result result = to().attempt(quoted(to, sql));
    assertThat(result.exit()).as(sql).isNotZero();
    assertThat(result.output()).containsPattern("(?i)" + pattern);
  }

  /** H2 opens a file for one driver at a time. The catalog connects again by itself. */
  TestDatabase to() {
    if (to instanceof H2File) {
      database.close();
    }
    return to;
  }

  Table described(String name) {
    try (Database source = open(from, true)) {
      return source.catalog().describe(name).orElseThrow();
    }
  }

  NewTable model() {
    return new NewTable(alterations.plain(described("t")), Map.of());
  }

  Table table() {
    return catalog.describe("t").orElseThrow();
  }

  void retype(String... columns) {
    NewTable model = model();
    Stream.of(columns).forEach(column -> alterations.retypeColumn(table(), model, column));
  }

  void add(String... columns) {
    NewTable model = model();
    Stream.of(columns).forEach(column -> alterations.addColumn(table(), model, column));
  }

  @Override
  public void close() {
    database.close();
  }

  Database openTarget(String url, String user, Map<String, Object> settings) {
    DatabaseAccess access = access(to);
    return access.openTarget(
        new DatabaseAccess.Address(url, user, TestDatabase.PASSWORD),
        access.targetOptions().parse(settings, "", new Findings()),
        context());
  }

  private Database open(TestDatabase place, boolean reading) {
    if (!reading) {
      return openTarget(
          place.jdbcUrl(),
          TestDatabase.USER,
          place instanceof H2File ? Map.of("driverJar", H2File.JAR) : Map.of());
    }
    DatabaseAccess access = access(place);
    return access.openSource(
        new DatabaseAccess.Address(place.jdbcUrl(), TestDatabase.USER, TestDatabase.PASSWORD),
        access.sourceOptions().parse(Map.of(), "", new Findings()),
        context());
  }

  private JobContext context() {
    return new JobContext(1, null, note -> {}, omissions::add);
  }

  private static DatabaseAccess access(TestDatabase place) {
    return switch (place.connector()) {
      case "mysql" -> new MySqlConnector();
      case "postgresql" -> new PostgresConnector();
      case "sqlite" -> new SqliteConnector();
      default -> new RdbmsConnector();
    };
  }

  private static String quoted(TestDatabase place, String sql) {
    return place.connector().equals("mysql")
        ? "set sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES'; " + sql
        : sql;
  }
}
