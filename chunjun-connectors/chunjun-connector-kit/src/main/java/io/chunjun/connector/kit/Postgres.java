package io.chunjun.connector.kit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL server that asks for passwords, and whose own time zone is Tokyo's. */
public final class Postgres extends Server {
  private static @Nullable Postgres shared;

  /** Starts a server of its own, with more command-line options. */
  public Postgres(String... options) {
    String data = folder().resolve("data").toString();
    Path password = folder().resolve("password");
    try {
      Files.writeString(password, TestDatabase.PASSWORD);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (Programs.isRoot()) {
      Programs.run(new ProcessBuilder("chown", "-R", "nobody", folder().toString()), "").orThrow();
    }
    Programs.run(
            unprivileged(
                "initdb",
                "-D",
                data,
                "-U",
                TestDatabase.USER,
                "--pwfile=" + password,
                "-A",
                "scram-sha-256",
                "-E",
                "UTF8",
                "--locale=C.UTF-8",
                "--no-sync"),
            "")
        .orThrow();
    ProcessBuilder server =
        unprivileged(
            "postgres",
            "-D",
            data,
            "-p",
            "" + port(),
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-F",
            "-c",
            "wal_level=logical",
            "-c",
            "max_replication_slots=200",
            "-c",
            "max_wal_senders=40");
    server.command().addAll(List.of(options));
    start(server);
  }

  /** The server that tests in this JVM share. */
  public static synchronized Postgres shared() {
    if (shared == null) {
      shared = new Postgres();
    }
    return shared;
  }

  @Override
  String scheme() {
    return "postgresql";
  }

  @Override
  Programs.Result client(String database, String sql) {
    ProcessBuilder psql =
        new ProcessBuilder(
            Programs.find("psql", "postgresql").toString(),
            "-XqAt",
            "-P",
            "null=NULL",
            "-v",
            "ON_ERROR_STOP=1",
            "-h",
            "127.0.0.1",
            "-p",
            "" + port(),
            "-U",
            TestDatabase.USER,
            database);
    psql.environment()
        .putAll(
            Map.of(
                "PGPASSWORD",
                TestDatabase.PASSWORD,
                "PGTZ",
                "UTC",
                "PGCLIENTENCODING",
                "UTF8",
                "PGOPTIONS",
                "-c client_min_messages=error"));
    return Programs.run(psql, sql);
  }

  @Override
  Programs.Result administer(String sql) {
    return client("postgres", sql);
  }

  /** SIGQUIT is the shutdown that waits for no client and leaves no process behind. */
  @Override
  void stop(Process server) {
    Programs.run(new ProcessBuilder("sh", "-c", "kill -QUIT " + server.pid()), "");
  }

  /** PostgreSQL refuses to run as root. */
  private ProcessBuilder unprivileged(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (Programs.isRoot()) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.add(Programs.find(program, "postgresql").toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder().toFile());
    builder.environment().put("TZ", "Asia/Tokyo");
    return builder;
  }
}
