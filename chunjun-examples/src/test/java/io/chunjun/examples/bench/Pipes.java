package io.chunjun.examples.bench;

import io.chunjun.connector.kit.TestDatabase;
import java.net.URI;
import java.nio.file.Path;

/** The databases' own clients, with one's output as the other's input. */
final class Pipes {
  static final String NAME = "Native pipe";

  private Pipes() {}

  /** {@code loading} has the clauses that LOAD DATA needs after its table. */
  static ProcessBuilder copy(
      TestDatabase source, TestDatabase target, String table, String loading) {
    String script;
    if (Sales.isMariaDb(source)) {
      script =
          mariaDb(source, "-NB --quick", "select * from " + table)
              + " | "
              + psql(target, "\\copy " + table + " from pstdin with (null 'NULL')");
    } else if (Sales.isMariaDb(target)) {
      script =
          psql(source, "copy " + table + " to stdout")
              + " | "
              + mariaDb(
                  target,
                  "--local-infile",
                  "load data local infile '/dev/stdin' into table "
                      + table
                      + " character set utf8mb4 "
                      + loading);
    } else {
      script =
          psql(source, "copy " + table + " to stdout (format binary)")
              + " | "
              + psql(target, "copy " + table + " from stdin (format binary)");
    }
    return shell(script);
  }

  static ProcessBuilder fromCsv(Path file, TestDatabase target, String table) {
    return shell(psql(target, "\\copy " + table + " from '" + file + "' csv header"));
  }

  private static ProcessBuilder shell(String script) {
    ProcessBuilder shell = new ProcessBuilder("bash", "-o", "pipefail", "-c", script);
    shell.environment().put("MYSQL_PWD", TestDatabase.PASSWORD);
    return shell;
  }

  private static String psql(TestDatabase database, String command) {
    return "psql -Xq -c " + quoted(command) + " " + quoted(database.url());
  }

  private static String mariaDb(TestDatabase database, String flags, String statement) {
    return "mariadb --no-defaults -h 127.0.0.1 -P %d -u %s --default-character-set=utf8mb4 --max-allowed-packet=64M %s -e %s %s"
        .formatted(
            URI.create(database.url()).getPort(),
            TestDatabase.USER,
            flags,
            quoted(statement),
            database.name());
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
