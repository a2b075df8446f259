package io.chunjun.examples.pitfalls;

import io.chunjun.connector.kit.TestDatabase;
import io.chunjun.examples.JobBuilder;

/** Each way by which a job file reads a table. */
enum ReadPath {
  TABLE,
  SPLITS,
  QUERY_SQL,
  CUSTOM_SQL;

  JobBuilder of(TestDatabase database, String table) {
    JobBuilder job = JobBuilder.from(database, table);
    return switch (this) {
      case TABLE -> job;
      case SPLITS -> job.reading("splitSize", 50).channels(2);
      case QUERY_SQL -> job.reading("querySql", "select * from " + table);
      case CUSTOM_SQL -> job.reading("customSql", "select * from " + table);
    };
  }
}
