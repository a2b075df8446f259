package io.chunjun.connector.kit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A MariaDB server with unkind defaults: no strict mode, and New York time. What passes here does
 * not depend on a well-configured server.
 */
public final class MariaDb extends Server {
  private static @Nullable MariaDb shared;
  private static @Nullable MariaDb logging;

  /** Starts a server of its own, with more command-line options. */
  public MariaDb(String... options) {
    List<String> common =
        new ArrayList<>(
            List.of(
                "--no-defaults",
                "--datadir=" + folder().resolve("data"),
                "--tmpdir=" + folder(),
                "--innodb-log-file-size=64M"));
    if (Programs.isRoot()) {
      common.add("--user=root");
    }
    Programs.run(
            command(
                "mariadb-install-db",
                common,
                "--auth-root-authentication-method=normal",
                "--skip-test-db"),
            "")
        .orThrow();
    common.addAll(
        List.of(
            "--socket=" + folder().resolve("socket"),
            "--port=" + port(),
            "--bind-address=127.0.0.1",
            "--skip-name-resolve",
            "--character-set-server=utf8mb4",
            "--sql-mode=",
            "--max-allowed-packet=64M",
            "--innodb-flush-log-at-trx-commit=0",
            "--debug-no-sync"));
    ProcessBuilder server = command("mariadbd", common, options);
    server.environment().put("TZ", "America/New_York");
    start(server);
    administer(
            "grant all on *.* to "
                + TestDatabase.USER
                + "@'127.0.0.1' identified by '"
                + TestDatabase.PASSWORD
                + "'")
        .orThrow();
  }

  /** The shared server that keeps a binary log of rows. */
  public static synchronized MariaDb logging() {
    if (logging == null) {
      logging = withLog();
    }
    return logging;
  }

  /** Starts a server of its own that keeps a binary log of rows. */
  public static MariaDb withLog(String... options) {
    return new MariaDb(
        Stream.concat(
                Stream.of("--log-bin=binlog", "--binlog-format=ROW", "--server-id=1"),
                Stream.of(options))
            .toArray(String[]::new));
  }

  /** The server that tests in this JVM share. */
  public static synchronized MariaDb shared() {
    if (shared == null) {
      shared = new MariaDb();
    }
    return shared;
  }

  @Override
  String scheme() {
    return "mysql";
  }

  @Override
  Programs.Result client(String database, String sql) {
    return client(folder().resolve("socket"), database, sql);
  }

  static Programs.Result client(Path socket, String database, String sql) {
    List<String> options =
        List.of(
            "--no-defaults",
            "--socket=" + socket,
            "--user=root",
            "--default-character-set=utf8mb4",
            "--batch",
            "--raw",
            "--skip-column-names",
            "--init-command=set time_zone = '+00:00'");
    Programs.Result result = Programs.run(command("mariadb", options, database), sql);
    return new Programs.Result(result.exit(), result.output().replace('\t', '|'));
  }

  @Override
  Programs.Result administer(String sql) {
    return client("mysql", sql);
  }

  @Override
  void stop(Process server) {
    server.destroyForcibly();
  }

  private static ProcessBuilder command(String program, List<String> options, String... more) {
    ProcessBuilder command =
        new ProcessBuilder(Programs.find(program, "mariadb-server").toString());
    command.command().addAll(options);
    command.command().addAll(List.of(more));
    return command;
  }
}
