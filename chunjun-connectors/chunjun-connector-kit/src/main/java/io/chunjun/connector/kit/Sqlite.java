package io.chunjun.connector.kit;

import java.nio.file.Path;

/** An SQLite database in a file, which need not exist yet. */
public record Sqlite(Path file) implements TestDatabase {
  @Override
  public String connector() {
    return "sqlite";
  }

  @Override
  public String name() {
    return "main";
  }

  @Override
  public String jdbcUrl() {
    return "jdbc:" + url();
  }

  @Override
  public String url() {
    return "sqlite:" + file;
  }

  @Override
  public Programs.Result attempt(String sql) {
    String client = Programs.find("sqlite3", "sqlite3").toString();
    return Programs.run(
        new ProcessBuilder(
            client,
            "-init",
            "/dev/null",
            "-batch",
            "-bail",
            "-cmd",
            ".timeout 10000",
            "-nullvalue",
            "NULL",
            file.toString()),
        sql);
  }
}
