package io.chunjun.examples.rdbms;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Engine;
import io.chunjun.examples.JobBuilder;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The databases that the rdbms connector is tested on, each through its own driver's jar. */
enum Generic {
  H2_FILE,
  POSTGRESQL,
  MARIADB;

  static final List<String> JARS =
      Stream.of(org.h2.Driver.class, org.postgresql.Driver.class, org.mariadb.jdbc.Driver.class)
          .map(Generic::jar)
          .toList();

  /** Names in double quotes work on all of them. */
  TestDatabase with(String sql) {
    return switch (this) {
      case H2_FILE -> H2File.with(sql);
      case POSTGRESQL -> Engine.POSTGRESQL.with(sql);
      case MARIADB -> Engine.MARIADB.with(sql.replace('"', '`'));
    };
  }

  static JobBuilder copy(TestDatabase database, String from, String to) {
    return JobBuilder.from(database, from)
        .readerNamed("rdbms")
        .reading("driverJar", JARS, "connection", connection(database, from), "connectTimeOut", 60)
        .to(database, to)
        .writerNamed("rdbms")
        .writing("driverJar", JARS, "connection", connection(database, to), "connectTimeOut", 60);
  }

  static String jar(Class<?> driver) {
    try {
      return Path.of(driver.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<Object> connection(TestDatabase database, String table) {
    String url = database.jdbcUrl().replace("jdbc:mysql:", "jdbc:mariadb:");
    return List.of(JobBuilder.object("jdbcUrl", url, "table", List.of(table)));
  }
}
