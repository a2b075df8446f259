package io.chunjun.examples.follow;

import io.chunjun.examples.Engine;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Sources and targets for parameterized tests. */
final class Routes {
  static final String ACROSS = "io.chunjun.examples.follow.Routes#across";
  static final String ALL = "io.chunjun.examples.follow.Routes#all";

  private Routes() {}

  static Stream<Arguments> across() {
    return Stream.of(
        Arguments.of(Engine.MARIADB, Engine.POSTGRESQL),
        Arguments.of(Engine.POSTGRESQL, Engine.MARIADB));
  }

  static Stream<Arguments> all() {
    return Stream.of(Engine.MARIADB, Engine.POSTGRESQL)
        .flatMap(from -> Stream.of(Engine.values()).map(to -> Arguments.of(from, to)));
  }

  /** The statement that gives a column another type. */
  static String retype(Engine engine, String table, String column, String type) {
    return "alter table "
        + table
        + (engine == Engine.MARIADB ? " modify " + column + " " : " alter " + column + " type ")
        + type
        + ";";
  }

  static String keyless(Engine engine, String table, String columns) {
    return "create table "
        + table
        + " ("
        + columns
        + ");"
        + (engine == Engine.POSTGRESQL ? "alter table " + table + " replica identity full;" : "");
  }
}
