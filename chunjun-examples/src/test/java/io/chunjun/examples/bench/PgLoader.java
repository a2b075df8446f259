package io.chunjun.examples.bench;

import io.chunjun.connector.kit.Programs;
import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.Cli;

/** Debian's pgloader, tuned. */
final class PgLoader {
  static final String NAME = "pgloader";

  /** With its default prefetch, it runs out of heap at ten million rows. */
  private static final String TUNING =
      "workers = 4, concurrency = 2, multiple readers per thread, rows per range = 100000, prefetch"
          + " rows = 10000";

  private PgLoader() {}

  /** Into tables that are there. */
  static ProcessBuilder rows(TestDatabase source, TestDatabase target) {
    return load(source, target, "data only, " + TUNING);
  }

  static ProcessBuilder database(TestDatabase source, TestDatabase target) {
    return load(source, target, "create tables, create indexes, workers = 4");
  }

  private static ProcessBuilder load(TestDatabase source, TestDatabase target, String options) {
    String commands =
        "LOAD DATABASE FROM %s INTO %s WITH %s".formatted(source.url(), target.url(), options);
    if (Sales.isMariaDb(source)) {
      commands +=
          " CAST type datetime to timestamp drop typemod ALTER SCHEMA '"
              + source.name()
              + "' RENAME TO 'public'";
    }
    return new ProcessBuilder(
        Programs.find("pgloader", "pgloader").toString(),
        "--root-dir",
        Cli.newPath("") + "/",
        Cli.file(".load", commands + ";").toString());
  }
}
